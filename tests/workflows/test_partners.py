"""Partners through the API: the grant, its narrowing, suspension and deletion."""

from contextlib import closing

import psycopg2
import pytest

from tests.support.site import DELIVERIES, PARTNERS, SUBSCRIPTIONS, number, path_of, unique
from tests.support.waiting import wait_for


def subscribe(site, partner, receiver, **fields):
    return site.subscribe(receiver, **{"partner_id": partner["id"], "franchise_id": "*"} | fields)


def publish(site, franchise, code="order.paid", **fields):
    return site.publish({"franchise_id": franchise}, type=code, **fields)


def verdict_on(site, event, subscription):
    verdicts = site.get(f"/internal/events/{event}/explain")["data"]
    return next(found for found in verdicts if found["subscription_id"] == subscription["id"])


def replay(site, subscription, *include):
    started = site.act(subscription, "replay", {"include": include})
    done = wait_for(lambda: (found := site.get(f"/internal/replays/{started['id']}"))["state"] == "done" and found)
    return done["created"] + done["reopened"]


def test_a_partner_is_read_as_typed_and_keeps_its_history(site):
    key = unique("key")
    partner = site.add_partner(external_id=f" {key} ", franchise_ids="a, b;a\n7", allowed_events="ORDER.PAID")
    assert (partner["franchise_ids"], partner["allowed_events"]) == (["a", "b", "7"], ["order.paid"])
    assert (partner["max_subscriptions"], partner["is_suspended"]) == (10, False)
    assert site.get(PARTNERS, external_id=key)["data"] == [partner]
    same = {"name": "Other", "external_id": key, "franchise_ids": [], "allowed_events": ["*"]}
    assert site.post(PARTNERS, same, expect=409)["field"] == "external_id"
    for field, value in (("franchise_ids", ["*", "a"]), ("franchise_ids", [*range(10_001)]), ("allowed_events", ["x"])):
        assert site.call("PATCH", path_of(partner), {field: value}, expect=422)["field"] == field

    site.change(partner, franchise_ids=["a"], name="Partner")
    changed, created = site.get(f"{path_of(partner)}/changes")["data"]
    assert changed["changes"] == {"franchise_ids": {"old": ["a", "b", "7"], "new": ["a"]}}
    assert (created["action"], created["actor"]) == ("created", "api")


def test_a_subscription_joins_one_partner_for_good_and_is_unique_within_it(site, receiver):
    first, second, key = site.add_partner(), site.add_partner(), unique("key")
    alone = site.subscribe(receiver, external_id=key)
    same = {name: alone[name] for name in ("franchise_id", "subscriber_name", "webhook_url", "events")}
    joined = site.post(SUBSCRIPTIONS, same | {"partner_id": first["id"]})
    site.post(SUBSCRIPTIONS, same | {"partner_id": first["id"]}, expect=409)
    site.call("PATCH", path_of(alone), {"partner_id": first["id"]}, expect=409)
    assert site.change(alone, partner_id=second["id"])["partner_id"] == second["id"]
    for other in (None, first["id"], "ptn_1"):
        assert site.call("PATCH", path_of(alone), {"partner_id": other}, expect=422)["field"] == "partner_id"
    assert site.call("PATCH", path_of(joined), {"external_id": key}, expect=409)["field"] == "external_id"
    for query in ({"external_id": key}, {"partner_id": second["id"]}):
        assert [found["id"] for found in site.get(SUBSCRIPTIONS, **query)["data"]] == [alone["id"]]
    site.call("DELETE", path_of(alone))
    assert site.change(joined, external_id=key)["external_id"] == key


def test_the_grant_caps_what_matches_from_the_very_next_event_and_is_explained_as_it_stood(site, receiver):
    partner = site.add_partner(allowed_events=["order.paid"])
    (first, second), third = partner["franchise_ids"], unique("f")
    every, of_store = subscribe(site, partner, receiver), subscribe(site, partner, receiver, store_id="s-1")
    beyond = subscribe(site, partner, receiver, franchise_id=third)
    granted = {publish(site, first, store_id="s-2"), at_store := publish(site, second, store_id="s-1")}
    other_franchise, other_type = publish(site, third), publish(site, first, "order.ready")
    site.change(partner, franchise_ids=[second, third], allowed_events=["order.*"])
    granted |= {later := publish(site, third, "order.ready")}
    publish(site, first)

    for subscription, events in ((every, granted), (of_store, {at_store}), (beyond, {later})):
        assert {found["event_id"] for found in site.deliveries(subscription)} == events
    page = site.get(DELIVERIES, partner_id=partner["id"], limit=3)
    rest = site.get(DELIVERIES, partner_id=partner["id"], cursor=page["next_cursor"])["data"]
    assert len({found["id"] for found in page["data"] + rest}) == 5
    for event, words, action in ((other_franchise, third, "replay"), (other_type, "order.ready", "edit_partner")):
        verdict = verdict_on(site, event, every)
        assert (verdict["verdict"], verdict["action"]) == ("not_granted", action)
        assert words in verdict["detail"]
    assert replay(site, every, "missing") == 1


@pytest.mark.parametrize("narrowed", ["franchise_ids", "allowed_events", "own allowed_events", "partner_id"])
def test_narrowing_ends_what_waits_and_no_replay_sends_it(site, new_receiver, narrowed):
    partner, receiver = site.add_partner(), new_receiver(500)
    kept, other = partner["franchise_ids"]
    fields = {"franchise_id": kept} if narrowed == "partner_id" else {"partner_id": partner["id"], "franchise_id": "*"}
    subscription = site.subscribe(receiver, retry_backoff=[3600], **fields)
    lost = (other, "order.paid") if narrowed == "franchise_ids" else (kept, "order.ready")
    staying, going = (site.delivery(publish(site, *of), state="retrying") for of in ((kept, "order.paid"), lost))

    if narrowed == "own allowed_events":
        site.change(subscription, allowed_events=["order.paid"])
    else:
        site.change(partner, **{"franchise_ids": [kept]} if lost[0] == other else {"allowed_events": ["order.paid"]})
        site.change(subscription, partner_id=partner["id"])
    missed = publish(site, *lost)
    assert "no longer allows" in site.delivery(going, state="ended")["error"]
    assert verdict_on(site, missed, subscription)["verdict"] == ("not_allowed" if "own" in narrowed else "not_granted")
    assert replay(site, subscription, "ended", "missing") == 0
    receiver.answer = 200
    site.act(subscription, "retarget")
    site.delivery(staying, state="delivered")
    assert len(receiver.requests) == 3


def test_events_that_the_operator_set_beyond_allowed_events_still_match(site, receiver):
    subscription = site.subscribe(receiver, events=["order.paid"], allowed_events=["order.ready"])
    site.change(subscription, allowed_events=["order.closed"])
    site.delivery(site.publish(subscription), state="delivered")


def test_nothing_withdrawn_is_sent_from_a_long_queue_or_by_an_intake_that_commits_late(site, receiver):
    partner = site.add_partner()
    kept, lost = partner["franchise_ids"]
    subscription = subscribe(site, partner, receiver)
    site.sql(
        "UPDATE webhook_lanes SET held_until = now() + '1h' WHERE subscription_id = %s", [number(subscription["id"])]
    )
    site.publish_many(site.event_for({"franchise_id": lost if n % 500 else kept}) for n in range(1500))
    late = """
        INSERT INTO webhook_queue (event_id, subscription_id, version_id, accepted_at, event_type, next_attempt_at)
        SELECT event_id, subscription_id, version_id, accepted_at, event_type, now() FROM webhook_queue q
        JOIN webhook_events e ON e.id = event_id WHERE franchise_id = %s ORDER BY accepted_at LIMIT 1"""
    with closing(psycopg2.connect(site.settings["DATABASE_URL"], application_name="hooklane")) as intake:
        intake.cursor().execute(late, [lost])
        site.change(partner, franchise_ids=[kept])
        site.act(subscription, "retarget")
        site.let_workers_catch_up()
        intake.commit()
    site.wait_for_counts(subscription, delivered=3, ended=1498)
    assert {request.json["franchise_id"] for request in receiver.requests} == {kept}


def test_a_partners_suspension_holds_all_its_subscriptions_and_its_deletion_deletes_them(site, new_receiver):
    partner, receiver = site.add_partner(), new_receiver(500)
    franchise = partner["franchise_ids"][0]
    subscription = subscribe(site, partner, receiver, retry_backoff=[3600])
    waiting = site.delivery(publish(site, franchise), state="retrying")
    health = site.change(partner, is_suspended=True)["health"]
    assert health == {"subscriptions": 1, "switched_off": 1, "failing": 0, "receiving_nothing": 0}
    later = subscribe(site, partner, receiver.url + "/later")
    withheld = publish(site, franchise)
    site.act(later, "test", expect=409)
    site.act(subscription, "retarget")
    site.let_workers_catch_up()
    assert len(receiver.requests) == 1
    assert "the partner is suspended" in verdict_on(site, waiting["event_id"], subscription)["detail"]

    site.change(partner, is_suspended=False)
    site.delivery(waiting, attempt_number=2)
    assert "had suspended the partner" in verdict_on(site, withheld, later)["detail"]

    site.call("DELETE", path_of(partner), expect=204)
    for gone in (partner, subscription, later):
        site.call("GET", path_of(gone), expect=404)
    site.delivery(waiting, state="ended")
