"""A partner's stores, filter, hidden fields and endpoint defaults, through the API."""

import json

import pytest
import yaml
from sqlalchemy import NullPool, create_engine

from app import callback
from tests.support.site import DELIVERIES, PARTNERS, path_of, unique
from tests.support.waiting import wait_for
from tests.workflows.test_partners import publish, replay, subscribe, verdict_on

ORDER = {"total": 7, "customer": {"name": "Ann", "phone": "+15550104242"}}
WITHOUT_PHONE = {"total": 7, "customer": {"name": "Ann"}}


def events_of(site, subscription):
    return {found["event_id"] for found in site.deliveries(subscription)}


def explained(site, event):
    """The partners' subscriptions that the event's explanation lists, but for those that other tests have deleted."""
    verdicts = site.get(f"/internal/events/{event}/explain")["data"]
    return {found["subscription_id"] for found in verdicts if found["partner_id"] and found["verdict"] != "deleted"}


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


def test_an_event_must_pass_both_filters_which_see_its_hidden_fields(site, receiver):
    partner = site.add_partner(filter="data.total > `5`", hidden_fields=["total"])
    franchise = partner["franchise_ids"][0]
    subscription = subscribe(site, partner, receiver, filter="data.total < `9`")
    small, passing, large = (publish(site, franchise, data={"total": total}) for total in (1, 7, 20))
    assert events_of(site, subscription) == {passing}
    verdicts = [verdict_on(site, event, subscription) for event in (small, large)]
    assert [found["verdict"] for found in verdicts] == ["not_granted", "filtered_out"]
    assert "data.total > `5`" in verdicts[0]["detail"]


def test_hidden_fields_are_removed_from_every_kind_of_send_and_from_its_record(site, receiver):
    partner = site.add_partner(hidden_fields=["customer.phone", "$ordering_key"])
    kinds = {
        "envelope": {},
        "raw": {"payload_format": "raw"},
        "transform": {"transform": "[data.customer, ordering_key]"},
        "mdp": {"protocol": "mdp", "protocol_options": {"app_key": "a", "encryption": 0}},
    }
    receiver.answer = (200, b'{"code": 0}')
    subscriptions = [subscribe(site, partner, f"{receiver.url}/{name}", **own) for name, own in kinds.items()]
    event = publish(site, partner["franchise_ids"][0], data=ORDER, ordering_key="ann@example.com")
    sent = {request.target.partition("?")[0].removeprefix("/hooks/"): request for request in receiver.wait(4)}
    assert (sent["envelope"].data, sent["envelope"].json["ordering_key"]) == (WITHOUT_PHONE, None)
    assert sent["raw"].json == json.loads(sent["mdp"].json["bizContent"]) == WITHOUT_PHONE
    assert sent["transform"].json == [{"name": "Ann"}, None]

    site.change(partner, hidden_fields=[])
    for subscription, name in zip(subscriptions, kinds, strict=True):
        (found,) = site.get(DELIVERIES, event_id=event, subscription_id=subscription["id"])["data"]
        (attempt,) = site.delivery(found, state="delivered")["attempts"]
        assert attempt["request"]["body"].encode() == sent[name].body


def test_a_callback_loses_the_hidden_fields_and_one_that_is_no_object_is_refused(site, receiver):
    subscription = subscribe(site, site.add_partner(hidden_fields=["customer.phone"]), receiver)
    fields = {"subscription_id": subscription["id"], "method": "order.sync"}
    assert site.post("/internal/callbacks", fields | {"data": [ORDER]}, expect=422)["field"] == "data"
    site.post("/internal/callbacks", fields | {"data": ORDER})
    assert receiver.wait()[0].data == WITHOUT_PHONE


def test_a_callback_from_a_transaction_that_is_no_object_is_withheld_and_explained(site, receiver):
    subscription = subscribe(site, site.add_partner(hidden_fields=["customer.phone"]), receiver)
    url = site.settings["DATABASE_URL"].replace("postgresql:", "postgresql+psycopg2:")
    with create_engine(url, poolclass=NullPool).begin() as transaction:
        withheld = callback(transaction, subscription["id"], "order.sync", [ORDER])
        sent = callback(transaction, subscription["id"], "order.sync", ORDER)
    receiver.wait()
    assert [delivery["event_id"] for delivery in site.deliveries(subscription)] == [sent]
    (verdict,) = site.get(f"/internal/events/{withheld}/explain", subscription_id=subscription["id"])["data"]
    assert "content_withheld" in verdict["detail_codes"]


def test_a_waiting_callback_that_is_no_object_is_ended_when_fields_become_hidden(site, new_receiver):
    partner = site.add_partner()
    subscription = subscribe(site, partner, new_receiver(500), retry_backoff=[3600])
    waiting = site.post("/internal/callbacks", {"subscription_id": subscription["id"], "method": "m", "data": [ORDER]})
    site.delivery(waiting, state="retrying")
    site.change(partner, hidden_fields=["customer.phone"])
    wait_for(lambda: site.counts(subscription).get("ended"), 10)
    site.post(f"{DELIVERIES}/{waiting['id']}/retry", expect=409)


def test_a_waiting_delivery_is_sent_with_the_current_hidden_fields(site, new_receiver):
    partner, receiver = site.add_partner(), new_receiver(500)
    subscription = subscribe(site, partner, receiver, retry_backoff=[3600])
    waiting = site.delivery(publish(site, partner["franchise_ids"][0], data=ORDER), state="retrying")
    for count, hidden in ((2, ["customer.phone"]), (3, [])):
        site.change(partner, hidden_fields=hidden)
        site.post(f"{DELIVERIES}/{waiting['id']}/retry")
        site.delivery(waiting, attempt_number=count)
    assert [request.data for request in receiver.requests] == [ORDER, WITHOUT_PHONE, ORDER]
    assert site.get(f"{path_of(subscription)}/changes")["data"][0]["action"] == "grant_changed"


@pytest.mark.parametrize("tightened", ["stores", "filter", "hidden_fields"])
def test_tightening_a_limit_ends_what_waits_outside_of_it(site, new_receiver, tightened):
    partner, receiver = site.add_partner(), new_receiver(500)
    franchise = partner["franchise_ids"][0]
    subscription = subscribe(site, partner, receiver, retry_backoff=[3600])
    large = {"total": 7, "padding": [unique("x") for _ in range(2000)]}
    inside, outside = {"store_id": "s-1", "data": large}, {"store_id": "s-2", "data": [1]}
    staying, going = (site.delivery(publish(site, franchise, **of), state="retrying") for of in (inside, outside))

    limits = {"stores": {franchise: ["s-1"]}, "filter": "data.total > `5`", "hidden_fields": ["card"]}
    site.change(partner, **{tightened: limits[tightened]})
    assert verdict_on(site, publish(site, franchise, **outside), subscription)["verdict"] == "not_granted"
    site.delivery(going, state="ended")
    assert replay(site, subscription, "ended", "missing") == 0
    receiver.answer = 200
    site.act(subscription, "retarget")
    site.delivery(staying, state="delivered")
    assert len(receiver.requests) == 3


@pytest.mark.parametrize("lost", ["franchise_ids", "stores", "allowed_events"])
def test_an_endpoint_that_has_left_the_grant_receives_nothing_and_takes_no_test_event(site, receiver, lost):
    partner = site.add_partner()
    own, other = partner["franchise_ids"]
    subscription = subscribe(site, partner, receiver, franchise_id=own, store_id="s-1", events=["order.paid"])
    assert subscription["status"] == "untried"
    narrower = {"franchise_ids": [other], "stores": {own: ["s-2"]}, "allowed_events": ["order.ready"]}
    assert site.change(partner, **{lost: narrower[lost]})["health"]["receiving_nothing"] == 1
    assert site.get(path_of(subscription))["status"] == "receives_nothing"
    assert "receives nothing" in site.act(subscription, "test", expect=409)["detail"]
    site.change(partner, **{lost: partner[lost]})
    site.delivery(site.act(subscription, "test"), state="delivered")


def test_an_explanation_lists_only_the_subscriptions_that_could_have_been_meant(site, receiver):
    franchise = unique("f")
    meant, former = (site.add_partner(franchise_ids=[franchise], allowed_events=["order.ready"]) for _ in range(2))
    site.change(former, franchise_ids=[unique("f")])
    stranger = site.add_partner()
    expected = [subscribe(site, partner, receiver) for partner in (meant, former)]
    expected.append(subscribe(site, stranger, receiver, franchise_id=franchise))
    subscribe(site, stranger, receiver)
    assert explained(site, publish(site, franchise)) == {row["id"] for row in expected}


def test_an_explanation_leaves_out_the_many_partners_that_have_other_stores_of_the_franchise(site, receiver):
    franchise = unique("f")
    partners = [site.add_partner(franchise_ids=[franchise], stores={franchise: [f"s-{n}"]}) for n in range(7)]
    first, *_ = [subscribe(site, partner, receiver, events=["order.ready"]) for partner in partners]
    assert explained(site, publish(site, franchise, store_id="s-0")) == {first["id"]}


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


def test_the_grant_is_applied_exported_and_kept_in_the_history(site):
    key, named, left = unique("key"), unique("f"), unique("f")
    grant = {
        "stores": {named: ["007"], left: ["s-1"]},
        "filter": "data.total > `5`",
        "hidden_fields": ["items[].cost", "$ordering_key"],
        "endpoint_defaults": {
            "protocol": "mdp",
            "protocol_options": {"app_key": "1", "encryption": 1},
            "rate_limit": 2,
        },
    }

    def apply(entry):
        (site.folder / f"{key}.yaml").write_text(yaml.safe_dump({"partners": [entry]}))
        applied = site.run("apply", f"{key}.yaml")
        assert applied.returncode == 0, applied.stderr

    apply({"external_id": key, "name": "Partner", "franchise_ids": [named, left], "allowed_events": ["*"]} | grant)
    (partner,) = site.get(PARTNERS, external_id=key)["data"]
    assert grant.items() <= partner.items()
    site.change(partner, franchise_ids=[named], hidden_fields=["card"])
    exported = yaml.safe_load(site.run("export", "--only", "partners").stdout)
    (entry,) = (entry for entry in exported["partners"] if entry["external_id"] == key)
    apply(entry)
    apply(entry | {"external_id": unique("copy")})
    changed, created = site.get(f"{path_of(partner)}/changes")["data"]
    assert changed["changes"]["hidden_fields"] == {"old": grant["hidden_fields"], "new": ["card"]}
    assert {name: created["changes"][name]["new"] for name in grant} == grant


def test_a_preview_applies_the_partners_filter_and_hidden_fields(site, receiver):
    partner = site.add_partner(filter="data.total > `9`", hidden_fields=["customer.phone"])
    subscription = subscribe(site, partner, receiver, payload_format="raw")
    event = publish(site, partner["franchise_ids"][0], data=ORDER)
    preview = site.post("/internal/preview", {"event_id": event, "subscription_id": subscription["id"]})
    assert (preview["matches"], preview["body"], preview["envelope"]["data"]) == (False, WITHOUT_PHONE, ORDER)
