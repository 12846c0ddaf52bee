"""The troubles of `test_database_troubles`, played out in real time."""

import secrets
import time

import pytest

from tests.support.site import path_of
from tests.support.waiting import wait_for
from tests.workflows.aging import let_days_pass
from tests.workflows.obstacles import allow_obstacles, obstacle

pytestmark = pytest.mark.long


def test_receivers_that_failed_once_before_a_long_downtime_stay_on_and_get_everything(new_site, new_receiver):
    limit_seconds = 8
    site = new_site("web", WEBHOOK_DISABLE_AFTER_HOURS=str(limit_seconds / 3600), WEBHOOK_RETRY_BACKOFF_SECONDS="4")
    worker, beat = site.start("worker", "beat")
    receiver = new_receiver(500)
    subscriptions = [site.subscribe(receiver) for _ in range(20)]
    site.publish_many(map(site.event_for, subscriptions))
    receiver.wait(20)
    beat.stop()
    worker.stop()
    time.sleep(limit_seconds + 2)  # This is the downtime.

    # Each fails once more, long after its first failure.
    failures = len(receiver.requests)
    site.start("worker", "beat")
    receiver.wait(failures + 20)
    receiver.answer = 200
    site.publish_many(map(site.event_for, subscriptions[:10]))
    for subscription in subscriptions:
        site.wait_for_counts(subscription, delivered=2 if subscription in subscriptions[:10] else 1)
        assert site.get(path_of(subscription))["is_active"]


def test_large_old_events_all_arrive_while_the_cleanup_empties_their_partition_again_and_again(new_site, receiver):
    site = new_site("web")
    subscription = site.subscribe(receiver, rate_limit=50)
    site.publish_many(site.event_for(subscription, secrets.token_urlsafe(20_000)) for _ in range(400))
    site.sql("SELECT webhook_add_partition(current_date - 401, current_date - 398)")
    let_days_pass(site, 400)
    site.start("worker")
    receiver.wait()

    def clean_up():
        assert site.run("cleanup").returncode == 0
        return len(receiver.requests) >= 400

    wait_for(clean_up, 90)
    site.wait_for_counts(subscription, delivered=400)
    assert {delivery["attempt_number"] for delivery in site.deliveries(subscription)} == {1}


def test_two_workers_get_past_an_outbox_event_that_is_too_slow_to_store(new_site, receiver):
    site = new_site("web", DATABASE_TIMEOUT_SECONDS="2")
    allow_obstacles(site)
    site.start("worker", "worker")
    subscription = site.subscribe(receiver)
    publish = "SELECT webhook_publish('order.paid', '{}', %s, source_event_id => %s)"
    with obstacle(site, "SELECT pg_sleep(60)") as mark:
        for source_event_id in (mark, "next"):
            site.sql(publish, [subscription["franchise_id"], source_event_id])
        site.wait_for_counts(subscription, delivered=1)
    assert [row["source_event_id"] for row in site.sql("TABLE webhook_rejected_events")] == [mark]
