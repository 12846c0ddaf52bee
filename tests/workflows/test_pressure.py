"""Rate, concurrency and back-pressure, as the receiver counts them, with two workers."""

import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.workflows.lanes.scheduling.pacing import Pacer
from tests.support.receivers import serving
from tests.support.site import DELIVERIES, SUBSCRIPTIONS
from tests.support.waiting import wait_for


def most_in_a_second(times):
    return max(sum(start <= time < start + 1 for time in times) for start in times)


def wait_of(attempt):
    start, due = (datetime.fromisoformat(attempt[name]) for name in ("created_at", "next_attempt_at"))
    return (due - start).total_seconds() - attempt["duration_ms"] / 1000


@pytest.mark.parametrize("uses_tls", [False, True])
def test_max_concurrency_is_reached_and_never_passed(site, new_receiver, authority, uses_tls):
    tls = serving(authority.issue_cert("127.0.0.1")) if uses_tls else None
    receiver = new_receiver(lambda _: time.sleep(0.1) or 200, tls=tls)
    subscription = site.subscribe(receiver, max_concurrency=5)
    for _ in range(10):
        site.publish_many(site.event_for(subscription) for _ in range(6))
    assert max(request.in_flight for request in receiver.wait(60)) == 5


def test_a_free_slot_is_used_while_another_send_hangs(site, new_receiver):
    receiver = new_receiver(lambda request: receiver.hang(request) if request.data == "slow" else 200)
    subscription = site.subscribe(receiver, max_concurrency=2, timeout_ms=60_000, max_attempts=1)
    site.publish(subscription, "slow")
    for count in range(1, 7):
        site.publish(subscription)
        site.wait_for_counts(subscription, pending=1, delivered=count)


def test_the_rate_limit_is_never_passed_and_waiting_uses_no_attempt(site, receiver):
    subscription = site.subscribe(receiver, rate_limit=10)
    site.publish_many(site.event_for(subscription) for _ in range(15))
    # One by one, the lane is let go and taken up again, by either worker.
    for count in range(16, 26):
        receiver.wait(count - 1)
        site.publish(subscription)
    site.wait_for_counts(subscription, delivered=25)
    assert most_in_a_second([request.at for request in receiver.requests]) <= 10
    assert {delivery["attempt_number"] for delivery in site.deliveries(subscription)} == {1}


@given(st.sampled_from([0.5, 1, 3, 20, 200]), st.randoms(use_true_random=False))
def test_the_pacer_uses_nine_tenths_of_the_rate_and_no_more_than_all_of_it(rate, chance):
    pacer, now, arrivals = Pacer(rate, []), 100.0, []
    late, slow_handshakes = chance.uniform(0, 0.01), {chance.randrange(400) for _ in range(2)}
    for n in range(int(10 * rate) + 40):
        if (wait := pacer.wait(now)) > 0:
            now += wait + late
        arrivals.append(now + (0.05 if n in slow_handshakes else 0))
        pacer.start(now, [arrivals[-1]])
    assert most_in_a_second(arrivals[:450]) <= max(rate, 1)
    assert (len(arrivals) - 1) / (now - 100) >= 0.9 * rate


@pytest.mark.parametrize(
    ("form", "expected"), [("7200", 7200), ("date", 7200), ("9999999", 86_400), ("1", 60), ("soon", 60)]
)
def test_retry_after_can_lengthen_a_wait_up_to_a_day(site, new_receiver, form, expected):
    value = format_datetime(datetime.now(UTC) + timedelta(hours=2), usegmt=True) if form == "date" else form
    subscription = site.subscribe(new_receiver((500, b"", {"retry-after": value})), retry_backoff=[60])
    delivery = site.delivery(site.publish(subscription), state="retrying")
    assert wait_of(delivery["attempts"][0]) == pytest.approx(expected, rel=0.01)
    assert site.get(f"{SUBSCRIPTIONS}/{subscription['id']}")["health"]["held_until"] is None


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_on_a_429_or_503_holds_the_whole_lane(site, new_receiver, status):
    receiver = new_receiver(lambda _: (status, b"", {"Retry-After": "2"}) if len(receiver.requests) == 1 else 200)
    subscription = site.subscribe(receiver, max_concurrency=1)
    site.publish_many(site.event_for(subscription) for _ in range(4))
    site.wait_for_counts(subscription, delivered=4)
    assert (len(receiver.requests), receiver.requests[1].at - receiver.requests[0].at >= 2) == (5, True)


def test_a_410_disables_with_its_reason_and_an_alert_and_switching_on_resumes(site, new_receiver):
    receiver = new_receiver(410)
    subscription = site.subscribe(receiver, max_concurrency=1)
    site.publish_many(site.event_for(subscription) for _ in range(3))
    reason = wait_for(lambda: site.get(f"{SUBSCRIPTIONS}/{subscription['id']}")["disabled_reason"])
    site.let_workers_catch_up()
    assert ("410" in reason, len(receiver.requests)) == (True, 1)
    assert [alert["kind"] for alert in site.get("/internal/alerts", subscription_id=subscription["id"])["data"]] == [
        "subscription_disabled"
    ]
    assert site.get(f"{SUBSCRIPTIONS}/{subscription['id']}/changes")["data"][0]["actor"] == "system"
    receiver.answer = 200
    site.change(subscription, is_active=True)
    site.wait_for_counts(subscription, delivered=3)


def test_a_410_from_an_old_url_disables_nothing(site, new_receiver):
    old = new_receiver(500)
    subscription = site.subscribe(old, retry_backoff=["1h"])
    delivery = site.delivery(site.publish(subscription), state="retrying")
    site.change(subscription, webhook_url=new_receiver().url)
    old.answer = 410
    site.post(f"{DELIVERIES}/{delivery['id']}/retry")
    site.delivery(delivery, attempt_number=2)
    site.delivery(site.publish(subscription), state="delivered")


def test_the_breaker_opens_after_20_failures_probes_one_at_a_time_and_spares_the_rest(site, new_receiver):
    receiver = new_receiver(500)
    subscription = site.subscribe(receiver, circuit_breaker=True, max_concurrency=1, max_attempts=1)
    site.publish_many(site.event_for(subscription) for _ in range(60))
    wait_for(lambda: site.counts(subscription).get("dead", 0) >= 20)  # A change keeps only the recorded failures.
    site.change(subscription, max_concurrency=16)
    times = [request.at for request in receiver.wait(22)]
    receiver.answer = 200
    assert min(times[20] - times[19], times[21] - times[20]) >= 1
    wait_for(lambda: "pending" not in site.counts(subscription))
    assert site.counts(subscription)["delivered"] >= 36
    assert len(receiver.requests) == 60


def test_order_rate_and_concurrency_hold_across_a_workers_death(new_site, new_receiver):
    site = new_site("web", "beat", WEBHOOK_LEASE_SECONDS="3")
    workers = site.start("worker", "worker")
    receiver = new_receiver(lambda _: time.sleep(0.1) or 200)
    subscription = site.subscribe(receiver, ordered=True, rate_limit=20, max_concurrency=3)
    site.publish_many(site.event_for(subscription, n, ordering_key=n % 5) for n in range(70))
    receiver.wait(25)
    owner = site.sql("SELECT lease_owner FROM webhook_lanes")[0]["lease_owner"]
    next(worker for worker in workers if f":{worker.pid}:" in owner).kill()
    site.wait_for_counts(subscription, delivered=70)
    requests = receiver.requests
    assert most_in_a_second([request.at for request in requests]) <= 20
    assert max(request.in_flight for request in requests) <= 3
    for key in range(5):
        assert [n for n, _ in groupby(r.data for r in requests if r.data % 5 == key)] == list(range(key, 70, 5))
