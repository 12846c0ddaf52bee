"""Setting up a Kafka source in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.edges.pages.test_journeys import follow, press
from tests.edges.pages.visitor import error_beside, value_of
from tests.support.site import unique
from tests.support.waiting import wait_for

pytestmark = pytest.mark.kafka

SOURCES = "/internal/kafka-sources"


def test_an_operator_previews_an_unread_topic_until_it_fits_and_then_sees_it_read(site, console, receiver):
    # A page lists only the first topics, and other tests make many.
    topic, subscription = unique("a-shop") + ".orders", site.subscribe(receiver)
    site.create_topics(topic)
    for kind in (b"OrderPaid", b"OrderViewed", b"OrderLost"):
        value = {"tenant": subscription["franchise_id"], "total": 12}
        site.produce(topic, value, key=b"o-" + kind, headers=[("type", kind)])
    paid, viewed, lost = (console.get_by_role("article", name=f"offset {offset}") for offset in range(3))

    console.goto(f"/console/search?q={unique('lost')}")
    expect(console.locator("dt:text-is('Read') + dd")).to_contain_text("order.paid")
    follow(console, topic)
    press(console, "Preview")
    expect(paid).to_contain_text("type: OrderPaid")
    expect(paid.locator(".badge")).to_have_text(["rejected", "unregistered type"])

    console.get_by_label("Type path").fill("type")
    console.keyboard.press("Enter")
    expect(console.locator("#type_path-error")).to_contain_text("a record has no field type")
    console.get_by_label("Type path").fill("headers.type")
    console.get_by_label("Franchise path").fill("value.tenant")
    console.get_by_label("Type map").fill("OrderPaid = order.paid")
    console.get_by_label("Filter").fill("headers.type != 'OrderViewed'")
    console.get_by_label("Start at").fill("earliest")
    press(console, "Preview")
    expect(paid.get_by_role("heading").last).to_have_text("accepted order.paid")
    expect(viewed.locator(".badge")).to_have_text("skipped")
    expect(lost).to_contain_text("The event type OrderLost is not registered.")
    assert topic not in [source["name"] for source in site.get(SOURCES)["data"]]

    press(console, "Create source")
    assert receiver.wait()[0].json["data"]["total"] == 12
    wanted = {"name": topic, "lag": 0, "accepted": 1, "skipped": 1, "rejected": 1}.items()
    wait_for(lambda: any(wanted <= row.items() for row in site.get(f"{SOURCES}/topics")["data"]))
    console.reload()
    section = console.get_by_role("region", name=topic)
    expect(section.get_by_role("cell")).to_contain_text([topic, "0", "1", "1", "1"])
    console.goto(f"/console/search?q={unique('lost')}")
    expect(console.locator("dt:text-is('Records skipped') + dd")).to_contain_text(f"1 in {topic}")

    (rejected,) = site.get("/internal/rejected-events", ordering_key="o-OrderLost")["data"]
    console.goto(f"/console/rejected/{rejected['id']}")
    expect(console.locator("pre")).to_contain_text(["o-OrderLost", "type: OrderLost", "total"])

    follow(console, "Kafka")
    follow(console, topic)
    press(console, "Preview")
    expect(paid).to_contain_text("It has been read already")
    console.get_by_label("Active").uncheck()
    press(console, "Save")
    expect(section.locator(".badge")).to_have_text(["off", "waiting"])
    follow(console, topic)
    press(console, "Delete")
    console.locator("#confirm-yes").click()
    expect(console.get_by_role("status")).to_have_text("The source is deleted.")
    expect(section).to_have_count(0)


def test_an_edit_of_a_source_changes_only_what_was_touched(site, operator):
    name = unique("Edited")
    source = site.post(SOURCES, {"name": name, "topic_pattern": name, "type_map": {"a=b": "order.paid"}})
    page, own = f"/kafka-sources/{source['id']}", f"{SOURCES}/{source['id']}"
    shown = value_of(operator.get(page), "shown")
    site.call("PATCH", own, {"filter": "key"})
    assert "Line 2" in error_beside(operator.post(page, shown=shown, type_map="\r\nPaid order.paid"), "type_map")
    for typed, words in (
        ("A = order.paid\nB = paid?", "B = paid?"),
        ("A = order.paid\nA = order.ready", "Line 2 maps A"),
    ):
        assert words in error_beside(operator.post(page, shown=shown, type_map=typed), "type_map")
    assert operator.post(page, shown=shown, type_map="a=b = order.paid\r\n\r\nReady=ORDER.READY").ok
    changed = site.get(own)
    type_map = {"a=b": "order.paid", "Ready": "order.ready"}
    assert changed == source | {"filter": "key", "type_map": type_map, "updated_at": changed["updated_at"]}
