"""When the cleanup runs, the space that it gives back, and what a replay makes of the gaps that it leaves."""

import secrets
from contextlib import closing
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.conftest import QUICK
from tests.support.site import DELIVERIES
from tests.support.waiting import wait_for

# One in which 03:00 is hours away.
ZONE = "Asia/Shanghai" if datetime.now(UTC).hour < 12 else "America/Lima"

_SIZE = """
    SELECT sum(pg_total_relation_size(oid))::bigint AS bytes FROM pg_class
    WHERE relkind = 'r' AND relnamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema')"""


@pytest.fixture(scope="module")
def site(servers):
    with closing(servers.new_site(**QUICK | {"WEBHOOK_RETRY_BACKOFF_SECONDS": "1h"}, WEBHOOK_TIMEZONE=ZONE)) as site:
        site.start("web", "worker", "beat")
        yield site


def remove_all_history(site):
    cleanup = site.run("cleanup", WEBHOOK_ATTEMPTS_RETENTION_DAYS="0.0000001")
    assert cleanup.returncode == 0, cleanup.stderr


def test_a_cleanup_whose_time_has_passed_runs_at_the_next_sweep_and_only_once(site):
    def due_at():
        return next((row["due_at"] for row in site.sql("SELECT * FROM webhook_schedule WHERE name = 'cleanup'")), None)

    now = datetime.now(ZoneInfo(ZONE))
    next_three = datetime.combine(now.date() + timedelta(days=now.hour >= 3), time(3), now.tzinfo)
    assert wait_for(due_at) == next_three
    assert "The cleanup removed" not in site.logs()

    site.sql("UPDATE webhook_schedule SET due_at = due_at - interval '3 days' WHERE name = 'cleanup'")
    wait_for(lambda: "The cleanup removed" in site.logs())
    wait_for(lambda: due_at() == next_three)
    site.let_workers_catch_up()
    site.sweep()
    assert site.logs().count("The cleanup removed") == 1


def test_a_replay_does_not_take_a_delivery_that_the_cleanup_removed_for_missing(site, new_receiver):
    receiver = new_receiver(lambda request: 500 if request.data == "ended" else 200)
    subscription = site.subscribe(receiver)
    # Its unfinished deliveries keep the events.
    keeper = site.subscribe(new_receiver(500), franchise_id=subscription["franchise_id"])
    site.publish_many(site.event_for(subscription, data) for data in ("delivered", "ended"))
    site.wait_for_counts(subscription, delivered=1, retrying=1)
    site.post(f"{DELIVERIES}/{site.deliveries(subscription, state='retrying')[0]['id']}/end")
    site.change(subscription, is_active=False)
    missed = site.publish(subscription, "missed")
    site.change(subscription, is_active=True)
    site.wait_for_counts(keeper, retrying=3)
    remove_all_history(site)
    assert (site.counts(subscription), site.counts(keeper)) == ({}, {"retrying": 3})

    replay = site.act(subscription, "replay", {})
    wait_for(lambda: site.get(f"/internal/replays/{replay['id']}")["state"] == "done")
    assert [delivery["event_id"] for delivery in site.deliveries(subscription)] == [missed]
    assert receiver.wait(3)[2].data == "missed"


def test_the_cleanup_gives_space_back_and_keeps_what_an_unfinished_delivery_needs(site, new_receiver):
    def size():
        return site.sql(_SIZE)[0]["bytes"]

    receiver, empty = new_receiver(500), size()
    busy, failing, unfinished = site.subscribe(new_receiver()), site.subscribe(receiver), []
    # Unfinished deliveries lie all through the history, so no file can simply be cut short.
    for n in range(3):
        site.publish_many(site.event_for(busy, secrets.token_urlsafe(1500)) for _ in range(1500))
        site.wait_for_counts(busy, delivered=1500 * (n + 1))
        unfinished.append(site.delivery(site.publish(failing, {"needed": n}), state="retrying"))
    events = [site.get(f"/internal/events/{delivery['event_id']}") for delivery in unfinished]
    grown = size() - empty

    remove_all_history(site)
    assert site.counts(busy) == {}
    assert [site.delivery(delivery) for delivery in unfinished] == unfinished
    assert [site.get(f"/internal/events/{event['id']}") for event in events] == events
    assert size() - empty < grown / 4

    receiver.answer = 200
    for delivery in unfinished:
        site.post(f"{DELIVERIES}/{delivery['id']}/retry")
        site.delivery(delivery, state="delivered")
    sent = [(request.headers["webhook-id"], request.data) for request in receiver.requests[3:]]
    assert sent == [(delivery["id"], {"needed": n}) for n, delivery in enumerate(unfinished)]
