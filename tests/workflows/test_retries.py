"""Failing receivers: the table, the dead letter, and retrying or ending by hand."""

import threading
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
import redis

from tests.support.site import DELIVERIES, number
from tests.support.waiting import wait_for

DEFAULTS = {"WEBHOOK_RETRY_BACKOFF_SECONDS": "", "WEBHOOK_RETRY_MAX_ATTEMPTS": ""}


def attempt_rows(site, delivery):
    query = """
        SELECT *, extract(epoch FROM next_attempt_at - created_at)::float8 - duration_ms / 1000.0::float8 AS wait
        FROM webhook_delivery_attempts WHERE delivery_id = %s ORDER BY created_at"""
    return site.sql(query, [number(delivery["id"])])


def assert_followed(site, delivery, waits):
    rows = attempt_rows(site, delivery)
    assert [row["attempt_number"] for row in rows] == list(range(1, len(waits) + 2))
    assert [row["wait"] for row in rows] == [*(pytest.approx(wait, abs=0.002) for wait in waits), None]
    assert {(row["error"], row["response_status"], row["delivered_at"]) for row in rows} == {("HTTP 500", 500, None)}
    assert (delivery["next_attempt_at"], delivery["delivered_at"], delivery["exec_status"]) == (None, None, 3)
    return rows


def test_the_default_table_is_followed_to_a_dead_letter_which_a_retry_delivers_though_redis_is_emptied(
    new_site, new_receiver
):
    site, receiver = new_site("web", "worker", "beat", **DEFAULTS), new_receiver(500)
    delivery = site.delivery(site.publish(site.subscribe(receiver)), attempt_number=1)
    broker = redis.Redis.from_url(site.settings["REDIS_URL"])
    for attempts in range(2, 8):
        # Time passes, and the countdown is lost: only the sweep can bring the next attempt.
        broker.flushdb()
        site.sql("UPDATE webhook_queue SET next_attempt_at = now()")
        delivery = site.delivery(delivery, attempt_number=attempts)
    assert_followed(site, delivery, [10, 30, 120, 600, 3600, 21600])

    receiver.answer = 200
    site.parts["worker"].stop()
    site.post(f"{DELIVERIES}/{delivery['id']}/retry", expect=202)
    broker.flushdb()
    site.start("worker")
    delivered = site.delivery(delivery, state="delivered")
    assert (delivered["attempt_number"], delivered["next_attempt_at"], delivered["error"]) == (8, None, None)
    assert [(action["action"], action["actor"]) for action in delivered["actions"]] == [("retried", "api")]
    assert len(receiver.requests) == 8


def test_countdowns_alone_follow_the_table_and_chain_a_long_wait(new_site, new_receiver):
    table = {"WEBHOOK_RETRY_BACKOFF_SECONDS": "[0.2, 0.4, 4, 0.1]", "WEBHOOK_RETRY_MAX_ATTEMPTS": "7"}
    site = new_site("web", "worker", WEBHOOK_MAX_COUNTDOWN_SECONDS="1.5", **table)
    receiver = new_receiver(500)
    delivery = site.delivery(site.publish(site.subscribe(receiver)), state="dead")
    rows = assert_followed(site, delivery, [0.2, 0.4, 4, 0.1, 0.1, 0.1])
    assert all(earlier["next_attempt_at"] <= later["created_at"] for earlier, later in pairwise(rows))
    assert [request.headers["webhook-attempt"] for request in receiver.requests] == list("1234567")
    # A lease for each attempt, and for each link of the chain.
    assert site.sql("SELECT lease_epoch FROM webhook_lanes")[0]["lease_epoch"] >= 7


def test_the_sweep_alone_follows_the_table_while_every_countdown_is_lost(new_site, new_receiver):
    site = new_site("web", "beat", WEBHOOK_SWEEP_SECONDS="0.5")
    delivery = site.delivery(site.publish(site.subscribe(new_receiver(500), retry_backoff=[1.5])))
    for attempts in (1, 2, 3):
        # A countdown waits in its worker's memory as well as in Redis.
        redis.Redis.from_url(site.settings["REDIS_URL"]).flushdb()
        (worker,) = site.start("worker")
        delivery = site.delivery(delivery, attempt_number=attempts)
        wait_for(lambda: site.sql("SELECT 1 FROM webhook_lanes WHERE lease_owner IS NULL"))
        worker.kill()
    assert_followed(site, delivery, [1.5, 1.5])


def test_sweeps_and_countdowns_that_fire_together_make_one_post(site, new_receiver):
    receiver = new_receiver(lambda request: 200 if request.headers["webhook-attempt"] == "3" else 500)
    subscription = site.subscribe(receiver, retry_backoff=[1])
    site.publish_many(site.event_for(subscription) for _ in range(100))
    sweeps = site.celery()
    wait_for(
        lambda: (
            sweeps.send_task("hooklane.sweep", queue="hooklane.maintenance")
            and site.counts(subscription) == {"delivered": 100}
        )
    )
    sent = [(request.headers["webhook-id"], request.headers["webhook-attempt"]) for request in receiver.requests]
    assert len(sent) == len(set(sent)) == 300


def test_hundreds_of_countdowns_that_end_together_all_give_their_slots_back(new_site):
    site = new_site("worker")
    celery, due = site.celery(), datetime.now(UTC) + timedelta(seconds=3)
    for _ in range(400):
        celery.send_task("hooklane.deliver", queue="hooklane.delivery", eta=due)
    broker = redis.Redis.from_url(site.settings["REDIS_URL"])
    wait_for(lambda: datetime.now(UTC) > due and not broker.exists("hooklane.delivery", "unacked"))
    assert "Traceback" not in site.logs()


def test_a_failed_retry_leaves_a_finished_delivery_as_it_was(site, receiver):
    delivery = site.delivery(site.publish(site.subscribe(receiver)), state="delivered")
    receiver.answer = 500
    site.post("/admin/eventPush/executeImmediately", params={"id": delivery["id"]})
    after = site.delivery(delivery, attempt_number=2)
    assert [after[name] for name in ("state", "delivered_at", "next_attempt_at")] == [
        "delivered",
        delivery["delivered_at"],
        None,
    ]
    assert after["attempts"][1]["error_kind"] == "http_status"
    assert site.post(f"{DELIVERIES}/{delivery['id']}/end", expect=200)["state"] == "delivered"


@pytest.mark.parametrize("status", [200, 500])
def test_an_end_holds_against_a_send_in_flight_which_is_still_logged(site, new_receiver, status):
    ended = threading.Event()
    receiver = new_receiver(lambda _: ended.wait(30) and status)
    subscription = site.subscribe(receiver, max_concurrency=1, timeout_ms=30_000)
    site.publish_many(site.event_for(subscription) for _ in range(2))
    receiver.wait()
    for delivery in site.deliveries(subscription):
        answer = site.post("/admin/eventPush/end", params={"id": delivery["id"]})
        assert (answer["code"], answer["msg"], answer["data"]["exec_status"]) == (0, "ok", 4)
    ended.set()
    after = site.delivery(receiver.requests[0].headers["webhook-id"], attempt_number=1)
    site.let_workers_catch_up()
    assert (after["state"], after["next_attempt_at"], after["attempts"][0]["response_status"]) == (
        "ended",
        None,
        status,
    )
    assert len(receiver.requests) == 1


def test_a_retry_during_a_send_makes_one_more_attempt_after_it(site, new_receiver):
    asked = threading.Event()
    receiver = new_receiver(lambda _: asked.wait(30) and 500)
    delivery = site.delivery(site.publish(site.subscribe(receiver, retry_backoff=["1h"], timeout_ms=30_000)))
    receiver.wait()
    site.post(f"{DELIVERIES}/{delivery['id']}/retry", expect=202)
    site.let_workers_catch_up()
    asked.set()
    after = site.delivery(delivery, attempt_number=2, retry_requested_at=None)
    assert [request.in_flight for request in receiver.requests] == [1, 1]
    assert (
        datetime.fromisoformat(after["next_attempt_at"]) - datetime.fromisoformat(after["created_at"])
    ).seconds >= 3600


def test_mdp_routes_fail_in_their_own_form(site):
    answer = site.post("/admin/eventPush/end", params={"id": "dlv_1"}, expect=404)
    assert (answer["code"], answer["data"], "no delivery" in answer["msg"]) == (404, None, True)


def test_a_lease_that_a_crash_took_back_is_given_up_and_does_not_repeat_for_ever(new_site, receiver):
    site = new_site("web", "worker")
    subscription = site.subscribe(receiver)
    site.delivery(site.publish(subscription), state="delivered")
    assert site.sql("UPDATE webhook_lanes SET lease_epoch = lease_epoch - 1 WHERE lease_owner IS NOT NULL RETURNING 1")
    site.delivery(site.publish(subscription), state="delivered")
