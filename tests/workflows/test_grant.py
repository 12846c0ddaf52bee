"""A partner's stores, filter, hidden fields and endpoint defaults, through the API."""

import pytest

from tests.support.site import PARTNERS, path_of, unique
from tests.workflows.test_partners import publish, replay, subscribe, verdict_on

ORDER = {"total": 7, "customer": {"name": "Ann", "phone": "+15550104242"}}
WITHOUT_PHONE = {"total": 7, "customer": {"name": "Ann"}}


def events_of(site, subscription):
    return {found["event_id"] for found in site.deliveries(subscription)}


def explained(site, event):
    """The partners' subscriptions that the event's explanation lists."""
    verdicts = site.get(f"/internal/events/{event}/explain")["data"]
    return {found["subscription_id"] for found in verdicts if found["partner_id"]}


def test_stores_limit_every_subscription_to_a_franchise_that_they_name(site, receiver):
    named, other = unique("f"), unique("f")
    partner = site.add_partner(franchise_ids=[named, other], stores={named: ["s-1", "s-3"]})
    every, one = subscribe(site, partner, receiver), subscribe(site, partner, receiver, franchise_id=named)
    granted = publish(site, named, store_id="s-3")
    outside = [publish(site, named, store_id="s-2"), publish(site, named)]
    of_other = {publish(site, other, store_id="s-2"), publish(site, other)}

    assert (events_of(site, every), events_of(site, one)) == ({granted, *of_other}, {granted})
    for event, words in zip(outside, ("the store s-2", "no store"), strict=True):
        verdict = verdict_on(site, event, every)
        assert (verdict["verdict"], verdict["action"]) == ("not_granted", "edit_partner")
        assert words in verdict["detail"]
    site.change(partner, stores={named: ["s-2"]})
    assert replay(site, one, "missing", "delivered") == 1


def test_stores_limit_a_partner_that_is_granted_every_franchise(site, receiver):
    named, code = unique("f"), unique("stock")
    site.post("/internal/event-types", {"code": code})
    partner = site.add_partner(franchise_ids=["*"], allowed_events=[code], stores={named: ["s-1"]})
    subscriptions = [subscribe(site, partner, receiver, events=[code], franchise_id=of) for of in ("*", named)]
    granted = publish(site, named, code, store_id="s-1")
    publish(site, named, code, store_id="s-2")
    assert [events_of(site, each) for each in subscriptions] == [{granted}] * 2
    site.call("DELETE", path_of(partner))


def test_a_franchise_that_is_granted_again_has_only_the_stores_that_it_had(site, receiver):
    partner = site.add_partner()
    first, second = partner["franchise_ids"]
    assert site.call("PATCH", path_of(partner), {"stores": {"typo": ["s-1"]}}, expect=422)["field"] == "stores"
    site.change(partner, stores={first: ["s-1"]})
    site.change(partner, franchise_ids=[second])
    assert site.change(partner, franchise_ids=[first, second])["stores"] == {first: ["s-1"]}


@pytest.mark.parametrize("lost", ["franchise_ids", "stores", "allowed_events"])
def test_an_endpoint_that_has_left_the_grant_receives_nothing_and_takes_no_test_event(site, receiver, lost):
    partner = site.add_partner()
    own, other = partner["franchise_ids"]
    subscription = subscribe(site, partner, receiver, franchise_id=own, store_id="s-1", events=["order.paid"])
    assert subscription["status"] == "healthy"
    narrower = {"franchise_ids": [other], "stores": {own: ["s-2"]}, "allowed_events": ["order.ready"]}
    assert site.change(partner, **{lost: narrower[lost]})["health"]["receiving_nothing"] == 1
    assert site.get(path_of(subscription))["status"] == "receives_nothing"
    assert "receives nothing" in site.act(subscription, "test", expect=409)["detail"]
    site.change(partner, **{lost: partner[lost]})
    site.delivery(site.act(subscription, "test"), state="delivered")


@pytest.mark.parametrize(
    ("defaults", "field"),
    [
        ({"secret": "a-secret-of-mine"}, "secret"),
        ({"webhook_url": "https://example.com"}, "webhook_url"),
        ({"rate_limit": -1}, "rate_limit"),
        ({"protocol": "mdp"}, "protocol_options.app_key"),
        ({"protocol": "mdp", "protocol_options": {"app_key": "a", "token": "t"}}, "protocol_options.token"),
    ],
)
def test_endpoint_defaults_hold_no_secret_and_nothing_that_an_endpoint_could_not_have(site, defaults, field):
    body = {"name": "Partner", "franchise_ids": [], "allowed_events": ["*"], "endpoint_defaults": defaults}
    assert site.post(PARTNERS, body, expect=422)["field"] == f"endpoint_defaults.{field}"
