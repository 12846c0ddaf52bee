"""Event types whose codes hold a slash, as Shopify's `orders/create` does."""

from urllib.parse import quote

import psycopg2
import pytest
import yaml
from playwright.sync_api import expect

from tests.support.site import order, unique

pytestmark = pytest.mark.kafka

TYPES = "/internal/event-types"


@pytest.fixture
def noun():
    return unique("orders")


@pytest.mark.parametrize("safe", ["/", ""], ids=["as typed", "percent-encoded"])
def test_a_code_with_slashes_is_read_changed_and_deleted_by_its_path(site, noun, safe):
    code = f"{noun}/lines/create"
    site.post(TYPES, {"code": code}, expect=201)
    path = f"{TYPES}/{quote(code.upper(), safe=safe)}"
    site.call("PATCH", path, {"description": "Changed"})
    assert (site.get(path)["code"], site.get(path)["description"]) == (code, "Changed")
    site.call("DELETE", path, expect=204)
    site.call("GET", path, expect=404)


@pytest.mark.parametrize("code", ["/orders", "orders/", "orders//create", "orders/../create"])
def test_a_slash_must_stand_between_two_words(site, code):
    assert "slashes" in site.post(TYPES, {"code": code}, expect=422)["detail"]


def test_a_pattern_with_a_slash_gets_the_events_from_http_sql_and_kafka(site, receiver, noun):
    code, topic = f"{noun}/create", unique("shop")
    site.create_topics(topic)
    source = {"name": topic, "topic_pattern": topic, "type_path": "value.kind", "start_at": "earliest"}
    file = {
        "event_types": [{"code": code}, {"code": f"{noun}.create"}],
        "kafka_sources": [source | {"type_map": {"Created": code}}],
    }
    (site.folder / f"{noun}.yaml").write_text(yaml.safe_dump(file))
    applied = site.run("apply", f"{noun}.yaml")
    assert applied.returncode == 0, applied.stderr

    subscription = site.subscribe(receiver, events=[f"{noun}/*"])
    site.publish(subscription, type=f"{noun}.create")
    site.publish(subscription, type=code)
    site.sql("SELECT webhook_publish(%s, '{}', %s)", [code, subscription["franchise_id"]])
    site.produce(topic, order(subscription, kind="Created"))
    site.wait_for_counts(subscription, delivered=3)
    assert {request.headers["webhook-event-type"] for request in receiver.requests} == {code}


def test_a_code_with_the_wrong_separator_is_told_the_registered_one(site, noun):
    for code in (f"{noun}/create", f"{noun}.created"):
        site.post(TYPES, {"code": code})
    assert f"is {noun}/create." in site.call("GET", f"{TYPES}/{noun}.create", expect=404)["detail"]
    with pytest.raises(psycopg2.Error, match=f"nearest registered code is {noun}"):
        site.sql("SELECT webhook_publish(%s, '{}')", [f"{noun}/creat"])


def test_saving_a_type_that_ends_in_delete_does_not_delete_another(site, console, noun):
    for code in (noun, f"{noun}/delete"):
        site.post(TYPES, {"code": code})
    console.goto("/console/event-types")
    console.get_by_role("link", name=f"{noun}/delete").click()
    console.get_by_label("Description").fill("An order was deleted")
    console.get_by_role("button", name="Save").click()
    expect(console.get_by_text("Saved.")).to_be_visible()
    assert site.get(f"{TYPES}/{noun}/delete")["description"] == "An order was deleted"

    console.get_by_role("button", name="Delete").click()
    console.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(console.get_by_text(f"Deleted {noun}/delete.")).to_be_visible()
    assert site.get(f"{TYPES}/{noun}")["code"] == noun


def test_the_form_offers_a_pattern_for_a_family_of_codes_with_slashes(site, operator, noun):
    site.post(TYPES, {"code": f"{noun}/create"})
    assert f'value="{noun}/*"' in operator.read("/subscriptions/new")
