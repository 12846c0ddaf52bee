"""Locks, cancelled statements, downtime and a clock that goes back, in a database that others use too."""

import secrets
from contextlib import closing, contextmanager

import psycopg2
import pytest

from tests.conftest import QUICK
from tests.support.site import DELIVERIES, number, path_of
from tests.support.waiting import wait_for
from tests.workflows.aging import STEP_THE_CLOCK_BACK
from tests.workflows.obstacles import CLOSE_GATE, PASS_GATE, allow_obstacles, obstacle

SETTINGS = QUICK | {
    "KAFKA_BOOTSTRAP_SERVERS": "",
    "DATABASE_TIMEOUT_SECONDS": "2",
    "WEBHOOK_STALL_SECONDS": "2",
    "WEBHOOK_RETRY_BACKOFF_SECONDS": "1h",
    "WEBHOOK_DISABLE_AFTER_HOURS": "1",
    "WEBHOOK_SWEEP_SECONDS": "0.5",
}


@pytest.fixture(scope="module")
def site(servers):
    with closing(servers.new_site(**SETTINGS)) as site:
        allow_obstacles(site)
        site.start("web", "worker", "beat")
        yield site


@contextmanager
def another_program(site, statement, parameters=None):
    """Keeps a transaction open that has run `statement`, and gives its cursor."""
    with closing(psycopg2.connect(site.settings["DATABASE_URL"], application_name="reporting")) as connection:
        cursor = connection.cursor()
        cursor.execute(statement, parameters)
        yield cursor


def stall_cause(site):
    return next((stall["cause"] for stall in site.get("/internal/status")["stalls"]), "")


@pytest.mark.parametrize("table", ["webhook_lanes", pytest.param("webhook_queue", marks=pytest.mark.long)])
def test_a_locked_row_holds_up_only_its_own_lane_and_the_status_names_the_connection(site, new_receiver, table):
    slow, free_receiver = new_receiver(), new_receiver()
    locked, free = site.subscribe(slow, rate_limit=5), site.subscribe(free_receiver)
    site.publish_many(site.event_for(locked, n) for n in range(8))
    slow.wait()
    lock = f"SELECT FROM {table} WHERE subscription_id = %s FOR UPDATE"
    with another_program(site, lock, [number(locked["id"])]) as cursor:
        published, pid = [], cursor.connection.info.backend_pid

        def is_named_while_the_other_is_served():
            published.append(site.publish(free))
            site.wait_for_counts(free, seconds=10, delivered=len(published))
            return f"{pid} " in (cause := stall_cause(site)) and cause

        cause = wait_for(is_named_while_the_other_is_served)
        assert (locked["id"] in cause, "reporting" in cause, "Redis" in cause) == (True, True, False)
    site.wait_for_counts(locked, delivered=8)
    assert sorted(request.data for request in slow.requests) == list(range(8))


def test_a_request_that_meets_a_lock_is_told_so_and_not_of_an_outage(site, receiver):
    subscription = site.subscribe(receiver)
    lock = "SELECT FROM webhook_lanes WHERE subscription_id = %s FOR UPDATE"
    with another_program(site, lock, [number(subscription["id"])]):
        answer = site.call("PATCH", path_of(subscription), {"subscriber_name": "Renamed"}, expect=503)
    assert "holds a lock" in answer["detail"]


def test_a_narrowed_partner_is_served_while_another_program_has_written_to_the_queue(site, receiver):
    partner = site.add_partner()
    kept = partner["franchise_ids"][0]
    subscription = site.subscribe(receiver, partner_id=partner["id"], franchise_id="*")
    with another_program(site, "DELETE FROM webhook_queue WHERE false"):
        site.change(partner, franchise_ids=[kept])
        site.publish(subscription, franchise_id=kept)
        receiver.wait(seconds=10)


@pytest.mark.long
def test_a_narrowing_that_cannot_finish_is_a_stall_that_names_the_connection(site, new_receiver):
    partner = site.add_partner()
    kept, withdrawn = partner["franchise_ids"]
    subscription = site.subscribe(new_receiver(500), partner_id=partner["id"], franchise_id="*")
    delivery = site.delivery(site.publish(subscription, franchise_id=withdrawn), state="retrying")
    with another_program(
        site, "SELECT FROM webhook_queue WHERE id = %s FOR UPDATE", [number(delivery["id"])]
    ) as cursor:
        site.request("PATCH", path_of(partner), {"franchise_ids": [kept]})
        wait_for(lambda: f"{cursor.connection.info.backend_pid} " in stall_cause(site))
    site.delivery(delivery, state="ended")


def publish_by_sql(site, subscription, source_event_id):
    publish = "SELECT webhook_publish('order.paid', '{}', %s, source_event_id => %s)"
    site.sql(publish, [subscription["franchise_id"], source_event_id])


def rejected(site, source_event_id):
    return site.sql("SELECT reason FROM webhook_rejected_events WHERE source_event_id = %s", [source_event_id])


def test_an_outbox_event_whose_statement_is_cancelled_is_stored_afterwards(site, receiver):
    subscription = site.subscribe(receiver)
    cancel = """
        SELECT pg_cancel_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event = 'advisory'"""
    with obstacle(site, PASS_GATE) as mark, site.holding(CLOSE_GATE):
        publish_by_sql(site, subscription, mark)
        wait_for(lambda: site.sql(cancel))
        wait_for(lambda: "Could not drain" in site.logs() or rejected(site, mark))
    assert rejected(site, mark) == []
    site.wait_for_counts(subscription, delivered=1)


def test_an_outbox_event_that_waits_for_two_locks_in_turn_is_stored_afterwards(site, receiver):
    subscription = site.subscribe(receiver)
    both_gates = "SELECT pg_advisory_xact_lock_shared(78), pg_advisory_xact_lock_shared(77)"
    # Each wait is shorter than the limit for one lock, 1.2 s, and together they pass the statement's limit, 1.8 s.
    has_waited = "SELECT 1 FROM pg_locks WHERE objid = 78 AND waitstart < now() - interval '0.75 s'"
    failures_before = site.logs().count("Could not drain")
    with obstacle(site, both_gates) as mark, site.holding(CLOSE_GATE):
        with site.holding("SELECT pg_advisory_xact_lock(78)"):
            publish_by_sql(site, subscription, mark)
            wait_for(lambda: site.sql(has_waited))
        wait_for(lambda: site.logs().count("Could not drain") > failures_before or rejected(site, mark))
    assert rejected(site, mark) == []
    site.wait_for_counts(subscription, delivered=1)


def test_a_large_event_arrives_although_its_partition_is_emptied_and_refilled_as_it_is_read(site, receiver):
    subscription = site.subscribe(receiver, rate_limit=2)
    contents = [secrets.token_urlsafe(9000) for _ in range(3)]
    site.publish_many(site.event_for(subscription, content) for content in contents)
    receiver.wait()
    (partition,) = site.sql("SELECT tableoid::regclass::text AS name FROM webhook_events ORDER BY id DESC LIMIT 1")
    # As the cleanup does, held open until a read waits for it.
    emptying = """
        SELECT pg_advisory_xact_lock(hashtext('webhook_cleanup'));
        CREATE TEMPORARY TABLE kept AS TABLE {name}; TRUNCATE {name}; INSERT INTO {name} TABLE kept"""
    content_is_being_read = """
        SELECT 1 FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event = 'relation' AND query ~ 'EXECUTE .*accepted_at' """
    with another_program(site, emptying.format(**partition)) as cursor:
        wait_for(lambda: site.sql(content_is_being_read))
        cursor.connection.commit()
    site.wait_for_counts(subscription, seconds=10, delivered=3)
    assert sorted(request.data for request in receiver.requests) == sorted(contents)


def test_only_the_time_in_which_hooklane_ran_counts_towards_disabling(site, new_receiver):
    unlucky, broken = site.subscribe(new_receiver(500)), site.subscribe(new_receiver(500))
    deliveries = [site.delivery(site.publish(each), state="retrying") for each in (unlucky, broken)]
    # Hooklane has been down for two hours. Both receivers had failed just before.
    downtime = """
        UPDATE webhook_schedule SET due_at = due_at - interval '2 hours' WHERE name = 'last sweep';
        UPDATE webhook_lanes SET last_failure_at = now() - interval '2 hours',
            failing_since = now() - interval '2 hours'
        WHERE subscription_id IN (%s, %s)"""
    site.sql(downtime, [number(unlucky["id"]), number(broken["id"])])
    for delivery in deliveries:
        site.post(f"{DELIVERIES}/{delivery['id']}/retry")
        site.delivery(delivery, attempt_number=2)
    an_hour_earlier = (
        "UPDATE webhook_lanes SET failing_since = failing_since - interval '61 minutes' WHERE subscription_id = %s"
    )
    site.sql(an_hour_earlier, [number(broken["id"])])
    wait_for(lambda: site.get(path_of(broken))["disabled_reason"])
    assert site.get(path_of(unlucky))["is_active"]


def test_lanes_keep_their_rates_and_holds_after_the_clock_steps_back_ten_minutes(site, new_receiver):
    paced_receiver = new_receiver()
    held_receiver = new_receiver((429, b"", {"Retry-After": "2"}))
    paced = site.subscribe(paced_receiver, rate_limit=10)
    held = site.subscribe(held_receiver, retry_backoff=[2])
    site.publish_many(site.event_for(paced, n) for n in range(20))
    site.delivery(site.publish(held), state="retrying")
    held_receiver.answer = 200
    site.sql(STEP_THE_CLOCK_BACK)
    site.wait_for_counts(paced, seconds=15, delivered=20)
    site.wait_for_counts(held, seconds=15, delivered=1)


def test_a_rate_limited_lane_whose_last_send_seems_to_lie_in_the_future_keeps_its_rate(site, receiver):
    subscription = site.subscribe(receiver, rate_limit=5)
    in_ten_minutes = (
        "UPDATE webhook_lanes SET recent_sends = ARRAY[date_part('epoch', now()) + 600] WHERE subscription_id = %s"
    )
    wait_for(lambda: site.sql(f"{in_ten_minutes} AND lease_owner IS NULL RETURNING 1", [number(subscription["id"])]))
    site.publish(subscription)
    receiver.wait(seconds=10)
