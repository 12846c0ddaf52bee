"""Partners, subscribers and event types are found by what people call them."""

import pytest
from playwright.sync_api import expect

from tests.edges.pages.browsing import fill_in_subscription, follow, open_subscription, press, said, search
from tests.edges.pages.visitor import error_beside
from tests.support.site import SUBSCRIPTIONS, number, unique

pytestmark = pytest.mark.in_process

URL = "http://127.0.0.1:9/hooks"


def test_a_partner_is_chosen_by_name_and_events_by_their_description(site, console, receiver):
    word, code = unique("Север"), f"{unique('kind')}.made"
    partner = site.add_partner(name=f"Фирма {word}", allowed_events=["*"])
    site.post("/internal/event-types", {"code": code, "description": f"A parcel left for {word}"})
    fill_in_subscription(console, receiver, word, "*")

    console.get_by_label("Partner", exact=True).fill(word.lower())
    option = console.locator("#partner_id-suggestions option")
    expect(option).to_have_count(1)
    console.get_by_label("Partner", exact=True).fill(option.get_attribute("value"))
    console.get_by_label("Search the list").fill(f"{word.upper()} parcel")
    console.keyboard.press("Enter")
    expect(console.locator(".picker-choice:visible label")).to_have_text([code])
    console.get_by_label(code).check()
    press(console, "Create subscription")
    follow(console, "Continue")
    expect(console.get_by_role("link", name=partner["name"])).to_be_visible()
    (made,) = site.get(SUBSCRIPTIONS, partner_id=partner["id"])["data"]
    assert sorted(made["events"]) == [code, "order.paid"]

    follow(console, "Edit")
    expect(console.get_by_label("Partner", exact=True)).to_have_value(f"{partner['name']} ({partner['id']})")
    press(console, "Save")
    expect(said(console)).to_contain_text("Saved.")

    search(console, word.lower())
    expect(console.locator("main table a")).to_have_text([partner["name"], word])
    search(console, partner["id"])
    expect(console.get_by_role("heading", name=partner["name"])).to_be_visible()


def test_a_typed_name_must_belong_to_exactly_one_partner(site, operator):
    name = unique("Twin")
    first = site.add_partner(name=name, external_id=unique("ext"))
    subscription = site.subscribe(URL, partner_id=first["id"], franchise_id="*")
    assert subscription["id"] in operator.read("/subscriptions", partner_id=f" {name.upper()} ")
    site.add_partner(name=name)
    assert "Several" in error_beside(operator.get("/subscriptions", partner_id=name), "partner_id")
    assert "None has" in error_beside(operator.get("/deliveries", partner_id=name[:-1]), "partner_id")
    assert subscription["id"] in operator.read("/subscriptions", partner_id=first["external_id"])


def test_the_status_filter_lists_exactly_the_subscriptions_that_show_that_status(site, operator):
    name = unique("Status")

    def add(lane=None, **fields):
        made = site.subscribe(URL, subscriber_name=name, **fields)
        if lane:
            site.sql(f"UPDATE webhook_lanes SET {lane} WHERE subscription_id = %s", [number(made["id"])])
        return made["id"]

    partner = site.add_partner()
    kept, lost = partner["franchise_ids"]
    expected = {
        "untried": add(),
        "healthy": add("progress_at = now()", partner_id=partner["id"], franchise_id=kept),
        "receives_nothing": add("progress_at = now()", partner_id=partner["id"], franchise_id=lost),
        "failing": add("failure_streak = 1"),
        "held": add("failure_streak = 9, held_until = now() + interval '1 hour'"),
        "paused": add("failure_streak = 1", is_active=False),
        "suspended": add(is_active=False, is_suspended=True),
    }
    site.change(partner, franchise_ids=[kept])
    for status, id in expected.items():
        found = site.get(SUBSCRIPTIONS, q=name, status=status)["data"]
        assert [(row["id"], row["status"]) for row in found] == [(id, status)]
    page = operator.read("/subscriptions", q=name, status="held")
    assert [status for status, id in expected.items() if id in page] == ["held"]


def test_a_question_and_its_outcome_name_the_subscriber_and_an_id_is_copied(site, console):
    console.context.grant_permissions(["clipboard-read", "clipboard-write"])
    scope, key = {"franchise_id": unique("f")}, unique("o")
    first, _ = (
        site.subscribe(f"{URL}/{name}", subscriber_name=name, is_suspended=True, **scope) for name in ("One", "Two")
    )
    site.publish(scope, ordering_key=key)
    console.goto(f"/console/search?q={key}")
    console.locator("[data-subject=Two]").get_by_role("button", name="Switch on and send it").click()
    console.get_by_role("dialog", name="Two").get_by_role("button", name="Switch on and send it").click()
    expect(said(console)).to_contain_text("Two is switched on")

    open_subscription(console, first)
    press(console, "Copy the id")
    expect(console.get_by_role("button", name="Copied")).to_be_visible()
    assert console.evaluate("navigator.clipboard.readText()") == first["id"]
    press(console, "Delete")
    expect(console.get_by_role("dialog", name="One")).to_be_visible()
