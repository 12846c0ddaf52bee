"""Intake goes on when a batch is too costly to store at once, or one of its records cannot be stored at all."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from tests.conftest import QUICK
from tests.support.receivers import Receiver
from tests.support.site import order, unique
from tests.support.waiting import wait_for
from tests.workflows.obstacles import REFUSAL, REFUSE, allow_obstacles, obstacle

TYPE = unique("costly.order")
"""Also the only topic that this site reads."""


@pytest.fixture(scope="module")
def site(servers):
    with closing(servers.new_site(**QUICK, DATABASE_TIMEOUT_SECONDS="2", KAFKA_TOPIC_PATTERN=TYPE)) as site:
        allow_obstacles(site)
        site.create_topics(TYPE)
        *_, site.bridge = site.start("web", "worker", "beat", "bridge")
        site.post("/internal/event-types", {"code": TYPE})
        yield site


def by_kafka(site, records):
    """The bridge is paused meanwhile, so that it finds them all waiting."""
    site.bridge.popen.send_signal(signal.SIGSTOP)
    try:
        for record in records:
            site.producer.send(TYPE, json.dumps(record).encode())
        site.producer.flush()
    finally:
        site.bridge.popen.send_signal(signal.SIGCONT)


def by_outbox(site, records):
    publish = """
        SELECT webhook_publish(%s, record::text, record->>'franchise_id', source_event_id => record->>'event_id')
        FROM json_array_elements(%s) AS record"""
    site.sql(publish, [TYPE, json.dumps(records)])


from_each_source = pytest.mark.parametrize("send", [by_kafka, by_outbox], ids=["kafka", "outbox"])


def subscribe_many(site, receiver, fields):
    """One subscription for each of `fields`, all to one franchise."""
    shared = {"franchise_id": unique("f"), "events": [TYPE]}
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(lambda own: site.subscribe(f"{receiver.url}/{unique('p')}", **shared, **own), fields))


def rejected(site, subscription):
    return site.get("/internal/rejected-events", franchise_id=subscription["franchise_id"])["data"]


@from_each_source
def test_a_batch_that_takes_too_long_to_store_is_taken_in_parts_and_in_order(site, receiver, send):
    subscription = site.subscribe(receiver, events=[TYPE])
    with obstacle(site, "SELECT pg_sleep(0.02)") as mark:
        send(site, [order(subscription, event_id=f"{mark}-{n}") for n in range(120)])
        site.wait_for_counts(subscription, seconds=30, delivered=120)
    newest_first = site.get("/internal/events", franchise_id=subscription["franchise_id"], limit=500)["data"]
    assert [event["source_event_id"] for event in reversed(newest_first)] == [f"{mark}-{n}" for n in range(120)]
    assert (len(receiver.requests), rejected(site, subscription)) == (120, [])


@from_each_source
@pytest.mark.parametrize(
    ("statement", "cause"), [(REFUSE, REFUSAL), ("SELECT pg_sleep(60)", "time")], ids=["refused", "too slow"]
)
def test_a_record_that_cannot_be_stored_is_set_aside_with_its_cause_and_can_be_reprocessed(
    site, receiver, send, statement, cause
):
    subscription = site.subscribe(receiver, events=[TYPE])
    with obstacle(site, statement) as mark:
        before, bad, after = order(subscription), order(subscription, event_id=mark), order(subscription)
        send(site, [before, bad, after])
        site.wait_for_counts(subscription, seconds=30, delivered=2)
        (kept,) = wait_for(lambda: rejected(site, subscription))
    assert (kept["reason"], kept["source_event_id"]) == ("unstorable", mark)
    assert cause in kept["detail"]
    site.post(f"/internal/rejected-events/{kept['id']}/reprocess", expect=202)
    assert receiver.wait(3)[2].data == bad


def test_waiting_on_a_table_lock_is_an_outage_and_rejects_nothing(site, receiver):
    subscription = site.subscribe(receiver, events=[TYPE])
    with site.holding("LOCK webhook_events IN SHARE MODE"):
        by_kafka(site, [order(subscription)])
        by_outbox(site, [order(subscription)])
        # In the time that these take to give up, so do the writes of the two records above.
        for _ in range(3):
            site.post("/internal/events", site.event_for(subscription, type=TYPE), expect=503)
    site.wait_for_counts(subscription, delivered=2)
    assert rejected(site, subscription) == []


def test_a_batch_that_would_make_over_250_000_deliveries_is_refused_whole_with_the_limit(site, receiver):
    first, *_ = subscribe_many(site, receiver, [{}] * 501)
    answer = site.request("POST", "/internal/events/batch", {"events": [site.event_for(first, type=TYPE)] * 500})
    assert answer.status_code == 413, answer.text[:300]
    assert "250000" in answer.json()["detail"].replace(",", "")
    assert site.get("/internal/events", franchise_id=first["franchise_id"])["data"] == []
    assert (site.counts(first), rejected(site, first)) == ({}, [])


@pytest.fixture(scope="module")
def filtered(site):
    """200 subscriptions, each to the orders that hold one product, and their receiver."""
    with closing(Receiver()) as receiver:
        filters = [{"filter": f"data.total > `100` && contains(data.items[].sku, 'sku-{n}')"} for n in range(200)]
        yield subscribe_many(site, receiver, filters), receiver


@from_each_source
def test_filters_may_take_longer_than_a_transaction_is_allowed(site, filtered, send):
    subscriptions, receiver = filtered
    receiver.requests.clear()
    extras = [{"sku": f"extra-{n}"} for n in range(4)]
    send(site, [order(subscriptions[0], total=250, items=[*extras, {"sku": f"sku-{n % 200}"}]) for n in range(600)])
    arrived = [(request.target, request.data["items"][-1]["sku"]) for request in receiver.wait(600, seconds=90)]
    wanted = [(urlsplit(each["webhook_url"]).path, f"sku-{n}") for n, each in enumerate(subscriptions)]
    assert sorted(arrived) == sorted(wanted * 3)
    assert rejected(site, subscriptions[0]) == []
