"""`ordered`, judged from the receiver's side, with two workers."""

import json
import random
import threading
import time
from collections import defaultdict
from itertools import groupby

import pytest

from tests.support.site import DELIVERIES, number, order
from tests.support.waiting import wait_for

pytestmark = pytest.mark.kafka


def by_key(requests):
    found = defaultdict(list)
    for request in requests:
        found[request.json["ordering_key"]].append(request.data["n"])
    return found


def test_a_failing_delivery_holds_back_only_its_own_key(site, new_receiver):
    receiver = new_receiver(
        lambda request: 500 if request.json["ordering_key"] == "bad" and request.data["n"] == 0 else 200
    )
    subscription = site.subscribe(receiver, ordered=True, retry_backoff=["1h"])
    site.publish_many(
        site.event_for(subscription, {"n": n}, ordering_key=key) for n in range(5) for key in ("bad", "a", "b")
    )
    site.wait_for_counts(subscription, delivered=10, retrying=1, pending=4)
    assert by_key(receiver.requests) == {"bad": [0], "a": [0, 1, 2, 3, 4], "b": [0, 1, 2, 3, 4]}
    site.post(f"{DELIVERIES}/{site.deliveries(subscription, state='retrying')[0]['id']}/end")
    site.wait_for_counts(subscription, delivered=14, ended=1)
    assert by_key(receiver.requests)["bad"] == [0, 1, 2, 3, 4]


def test_keys_run_in_parallel(site, new_receiver):
    together = threading.Barrier(4)
    subscription = site.subscribe(
        new_receiver(lambda _: 200 if together.wait(20) >= 0 else 500), ordered=True, max_attempts=1, timeout_ms=30_000
    )
    site.publish_many(site.event_for(subscription, ordering_key=key) for key in "abcd")
    site.wait_for_counts(subscription, delivered=4)


def test_a_partition_keeps_its_order_and_between_topics_what_happened_first_goes_first(site, new_receiver):
    receiver = new_receiver(500)
    subscription = site.subscribe(receiver, ordered=True, retry_backoff=["1h"])
    # On order.paid, the clock of the producer steps back.
    records = [
        ("order.created", 0, 0),
        ("order.closed", 4, 9),
        ("order.paid", 2, 5),
        ("order.paid", 3, 4),
        ("order.ready", 1, 2),
    ]
    for count, (topic, n, minute) in enumerate(records):
        site.produce(topic, order(subscription, order_id="o-1", n=n, occurred_at=f"2026-01-01T00:0{minute}:00Z"))
        site.wait_for_counts(subscription, retrying=1, **({"pending": count} if count else {}))
    receiver.answer = 200
    site.act(subscription, "retarget")
    site.wait_for_counts(subscription, delivered=5)
    assert by_key(receiver.requests) == {"o-1": [0, 0, 1, 2, 3, 4]}


def test_http_calls_keep_their_order_whatever_times_they_claim_and_a_replay_joins_the_back(site, new_receiver):
    receiver = new_receiver()
    subscription = site.subscribe(receiver, ordered=True, retry_backoff=["1h"])
    site.delivery(site.publish(subscription, {"n": 0}, ordering_key="k"), state="delivered")
    receiver.answer = 500
    for n in (1, 2, 3):
        site.publish(subscription, {"n": n}, ordering_key="k", occurred_at=f"20{40 - n}-01-01")
    site.act(subscription, "replay", {"include": ["delivered"]})
    site.wait_for_counts(subscription, retrying=1, pending=3)
    receiver.answer = 200
    site.act(subscription, "retarget")
    site.wait_for_counts(subscription, delivered=4)
    assert by_key(receiver.requests) == {"k": [0, 1, 1, 2, 3, 0]}


def test_a_key_with_a_backlog_does_not_wait_for_each_record_and_a_failure_among_them_keeps_its_place(
    new_site, receiver
):
    site, failures = new_site("web"), {7, 8, 150}

    def answer(request):
        return 500 if request.data["n"] in failures and request.headers["webhook-attempt"] == "1" else 200

    receiver.answer = answer
    subscription = site.subscribe(receiver, ordered=True)
    site.publish_many(site.event_for(subscription, {"n": n}, ordering_key="k") for n in range(200))
    site.start("worker")  # With no beat, nothing makes up for a lost wake-up.
    site.wait_for_counts(subscription, delivered=200)
    assert by_key(receiver.requests) == {"k": sorted([*range(200), *failures])}
    (found,) = site.sql("SELECT count(DISTINCT xmin::text) AS records FROM webhook_history")
    assert found["records"] < 150


def test_turning_order_off_frees_what_waited(site, new_receiver):
    subscription = site.subscribe(
        new_receiver(lambda request: 200 if request.data["n"] else 500), ordered=True, retry_backoff=["1h"]
    )
    site.publish_many(site.event_for(subscription, {"n": n}, ordering_key="k") for n in range(50))
    parked = "SELECT 1 FROM webhook_deliveries WHERE subscription_id = %s AND is_parked"
    wait_for(lambda: len(site.sql(parked, [number(subscription["id"])])) == 49)
    site.change(subscription, ordered=False)
    site.wait_for_counts(subscription, retrying=1, delivered=49)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_order_and_the_state_rules_hold_under_random_failures_ends_and_retries(site, new_receiver, seed):
    chance, in_flight, overlaps, lock = random.Random(seed), set(), [], threading.Lock()

    def answer(request):
        key, fate = (
            request.json["ordering_key"],
            random.Random(f"{seed} {request.data} {request.headers['webhook-attempt']}"),
        )
        with lock:
            overlaps.extend([key] if key in in_flight else [])
            in_flight.add(key)
        time.sleep(fate.random() / 100)
        in_flight.discard(key)
        return 500 if fate.random() < 0.4 else 200

    receiver = new_receiver(answer)
    subscription = site.subscribe(receiver, ordered=True, retry_backoff=[0.05], max_attempts=3)
    events, retried, ended = [], set(), set()
    for n in range(120):
        events.append(site.publish(subscription, {"n": n}, ordering_key=chance.choice("abcde")))
        action, event_id = chance.choices(["end", "retry", None], [2, 1, 7])[0], chance.choice(events[-8:])
        if action:
            after = site.post(f"{DELIVERIES}/{site.delivery(event_id)['id']}/{action}")
            retried |= {event_id} if action == "retry" else set()
            ended |= {event_id} if after["state"] == "ended" else set()
    wait_for(lambda: not any(d["next_attempt_at"] or d["retry_requested_at"] for d in site.deliveries(subscription)))
    wait_for(lambda: sum(d["attempt_number"] for d in site.deliveries(subscription)) == len(receiver.requests))

    assert overlaps == []
    # A retry by hand goes out of turn, since that is what was asked for.
    for sent in by_key(request for request in receiver.requests if request.json["id"] not in retried).values():
        turns = [n for n, _ in groupby(sent)]
        assert turns == sorted(set(turns))
    for event_id in events:
        delivery = site.delivery(event_id)
        statuses = [attempt["response_status"] for attempt in delivery["attempts"]]
        assert [attempt["attempt_number"] for attempt in delivery["attempts"]] == list(range(1, len(statuses) + 1))
        assert (delivery["state"] == "delivered") == (delivery["delivered_at"] is not None)
        if event_id not in retried:
            assert 200 not in statuses[:-1]
            expected = (
                "ended"
                if event_id in ended
                else "dead"
                if statuses == [500] * 3
                else statuses[-1] == 200 and "delivered"
            )
            assert delivery["state"] == expected, json.dumps(delivery)
