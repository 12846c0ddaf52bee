"""Replaying a period."""

import pytest

from tests.support.site import DELIVERIES, SUBSCRIPTIONS, order
from tests.support.waiting import wait_for
from tests.workflows.obstacles import CLOSE_GATE, PASS_GATE, waiting_on_locks

pytestmark = pytest.mark.kafka

_GATE_AFTER_THE_FIRST_BATCH = f"""
    CREATE FUNCTION pass_gate() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN EXECUTE '{PASS_GATE}'; RETURN NEW; END $$;
    CREATE TRIGGER gate BEFORE UPDATE ON webhook_replays
        FOR EACH ROW WHEN (OLD.scanned > 0 AND NEW.scanned > OLD.scanned) EXECUTE FUNCTION pass_gate()"""


def finished(site, replay):
    return wait_for(lambda: (now := site.get(f"/internal/replays/{replay['id']}"))["state"] != "running" and now, 90)


def test_each_kind_is_replayed_on_the_current_settings_with_its_id_and_fresh_attempts(site, new_receiver):
    old = new_receiver(lambda request: 200 if request.data == "delivered" else 500)
    subscription = site.subscribe(old, max_attempts=2)
    kinds = {kind: site.delivery(site.publish(subscription, kind), state=kind) for kind in ("dead", "delivered")}
    site.change(subscription, retry_backoff=["1h"])
    kinds["ended"] = site.post(
        f"{DELIVERIES}/{site.delivery(site.publish(subscription, 'ended'), state='retrying')['id']}/end"
    )
    site.change(subscription, is_active=False)
    site.publish(subscription, "missing")
    site.publish(subscription, "unwanted", type="org:add")
    site.act(subscription, "replay", {}, expect=409)
    new = new_receiver(
        lambda request: 500 if (request.data, request.headers["webhook-attempt"]) == ("dead", "3") else 200
    )
    site.change(subscription, is_active=True, webhook_url=new.url, retry_backoff=None)

    for kind, sends in (("delivered", 1), ("dead", 2), ("ended", 1), ("missing", 1)):
        before = len(new.requests)
        replay = finished(site, site.act(subscription, "replay", {"include": [kind]}, expect=202))
        assert (replay["reopened"], replay["created"]) == ((0, 1) if kind == "missing" else (1, 0))
        sent = new.wait(before + sends)[before:]
        assert {request.data for request in sent} == {kind}
        assert kind == "missing" or sent[0].headers["webhook-id"] == kinds[kind]["id"]
    site.wait_for_counts(subscription, delivered=4)
    assert site.delivery(kinds["dead"])["actions"][0]["action"] == "replayed"


def test_only_the_period_is_replayed(site, receiver):
    subscription = site.subscribe(receiver, is_active=False)
    times = [site.get(f"/internal/events/{site.publish(subscription, n)}")["created_at"] for n in range(4)]
    site.change(subscription, is_active=True)
    finished(site, site.act(subscription, "replay", {"since": times[1], "until": times[3], "include": "Missing"}))
    site.wait_for_counts(subscription, delivered=2)
    assert sorted(request.data for request in receiver.requests) == [1, 2]


def test_a_long_replay_shows_progress_survives_a_kill_creates_nothing_twice_and_lets_live_events_by(new_site, receiver):
    site, count = new_site("web", "worker", "beat", WEBHOOK_LEASE_SECONDS="2"), 8000
    site.publish_many({"type": "order.paid", "data": "old", "franchise_id": "f-1"} for _ in range(count))
    subscription = site.subscribe(receiver, franchise_id="f-1", rate_limit=20)
    site.sql(_GATE_AFTER_THE_FIRST_BATCH)
    with site.holding(CLOSE_GATE):
        replay = site.act(subscription, "replay", {"include": ["missing"]})
        wait_for(lambda: site.get(f"/internal/replays/{replay['id']}")["scanned"] and waiting_on_locks(site))
        site.parts["worker"].kill()
        cut_off = site.get(f"/internal/replays/{replay['id']}")
    assert 0 < cut_off["scanned"] < cut_off["total"] == count
    twin, cancelled = (site.act(subscription, "replay", {"include": ["missing"]}) for _ in range(2))
    site.post(f"/internal/replays/{cancelled['id']}/cancel")
    site.start("worker")
    assert finished(site, replay)["created"] + finished(site, twin)["created"] == count
    assert (finished(site, cancelled)["state"], finished(site, cancelled)["scanned"]) == ("cancelled", 0)

    site.delivery(site.publish(subscription, "live"), state="delivered")
    assert site.counts(subscription)["pending"] > count / 2
    site.call("DELETE", f"{SUBSCRIPTIONS}/{subscription['id']}")
    wait_for(lambda: "pending" not in site.counts(subscription))
    assert sum(site.counts(subscription).values()) == count + 1


def test_events_that_came_by_kafka_are_replayed_with_their_ids_and_bytes(site, new_receiver):
    receiver = new_receiver(500)
    subscription = site.subscribe(receiver, max_attempts=1)
    site.produce("order.paid", order(subscription, total=1.50))
    site.wait_for_counts(subscription, dead=1)
    site.change(subscription, is_active=False)
    missed = order(subscription)
    site.produce("order.ready", missed)
    wait_for(lambda: site.get("/internal/explain", q=missed["order_id"])["events"])
    site.change(subscription, is_active=True)
    receiver.answer = 200
    site.act(subscription, "replay", {"include": ["dead", "missing"]})
    site.wait_for_counts(subscription, delivered=2)
    first, *replayed = ((request.headers["webhook-id"], request.body) for request in receiver.requests)
    assert first in replayed
    assert missed in [request.data for request in receiver.requests]
