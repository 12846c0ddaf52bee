"""Kafka sources, from a producer's own bytes to a POST. One installation serves all, and is never restarted."""

import base64
import json
import re
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from cloudevents.core.bindings.kafka import to_binary_event, to_structured_event
from cloudevents.core.v1.event import CloudEvent

from tests.conftest import QUICK
from tests.support.registry import SchemaRegistry
from tests.support.site import order, unique
from tests.support.waiting import wait_for
from tests.wire.records.test_debezium_defaults import change as debezium_change

SOURCES = "/internal/kafka-sources"
REJECTED = "/internal/rejected-events"
TAKES_EFFECT_SECONDS = 15


@pytest.fixture(scope="module")
def registry():
    with closing(SchemaRegistry()) as registry:
        yield registry


@pytest.fixture(scope="module")
def site(servers, registry):
    settings = {"KAFKA_TOPIC_PATTERN": r"built-in-.+", "WEBHOOK_STALL_SECONDS": "4", **registry.settings}
    with closing(servers.new_site(**QUICK | settings)) as site:
        site.start("web", "worker", "bridge")
        yield site
        assert not re.search("Traceback|Starting again", site.logs()), site.logs()[-4000:]


def new_topic(site, prefix="orders", partitions=1):
    site.create_topics(topic := unique(prefix), partitions=partitions)
    return topic


def add_source(site, pattern, **fields):
    return site.post(SOURCES, {"name": unique("source"), "topic_pattern": pattern, **fields}, expect=201)


def change(site, source, **fields):
    return site.call("PATCH", f"{SOURCES}/{source['id']}", fields)


def wait_for_topic(site, name, **wanted):
    """For its counts, and the lag of its first partition."""
    query = """
        SELECT sum(accepted) AS accepted, sum(skipped) AS skipped, sum(rejected) AS rejected,
            (SELECT details->'lag'->(%(name)s || ':0') FROM webhook_heartbeats WHERE part = 'bridge') AS lag
        FROM webhook_topic_counts WHERE topic = %(name)s"""
    last = {}

    def is_so():
        last.update(*site.sql(query, {"name": name}))
        return wanted.items() <= last.items()

    wait_for(is_so, 2 * TAKES_EFFECT_SECONDS, (wanted, last))


def rejected(site, key):
    (row,) = wait_for(lambda: site.get(REJECTED, ordering_key=key)["data"])
    return row


def held_topics(site):
    return {held["topic"]: held for held in site.get("/internal/status")["parts"]["bridge"]["held_topics"]}


def avro_order(**fields):
    members = [{"name": name, "type": kind} for name, kind in ({"franchise_id": "string", "n": "int"} | fields).items()]
    return {"type": "record", "name": unique("Order").replace("-", "_"), "fields": members}


def test_a_cloudevent_that_is_sent_twice_is_delivered_once(site, receiver):
    subscription, topic = site.subscribe(receiver), new_topic(site)
    add_source(site, topic, format="cloudevents", type_map={"com.shop.Paid": "order.paid"})
    attributes = {
        "specversion": "1.0",
        "type": "com.shop.Paid",
        "id": "e-1",
        "time": datetime(2026, 3, 4, 9, 15, tzinfo=UTC),
    }
    for origin in ("/till/1", "/till/1", "/till/2"):
        data = {"franchise_id": subscription["franchise_id"], "till": origin}
        for write in (to_binary_event, to_structured_event):
            message = write(CloudEvent(attributes | {"source": origin, "datacontenttype": "application/json"}, data))
            site.produce(topic, message.value, headers=list(message.headers.items()))

    wait_for_topic(site, topic, accepted=6, rejected=0, lag=0)
    site.wait_for_counts(subscription, delivered=2)
    assert sorted(request.data["till"] for request in receiver.requests) == ["/till/1", "/till/2"]
    assert {(r.json["type"], r.json["timestamp"]) for r in receiver.requests} == {
        ("order.paid", "2026-03-04T09:15:00.000Z")
    }


def test_a_cloudevent_with_a_null_value_is_delivered_without_data(site, receiver):
    subscription, topic = site.subscribe(receiver), new_topic(site)
    add_source(site, topic, format="cloudevents", franchise_path="headers.ce_brand")
    attributes = {"specversion": "1.0", "type": "order.paid", "id": "e-1", "source": "/till/1"}
    message = to_binary_event(CloudEvent(attributes | {"brand": subscription["franchise_id"]}, None))
    site.produce(topic, None, headers=list(message.headers.items()))
    assert receiver.wait()[0].data == {}


def test_a_change_that_was_stored_unconverted_is_still_a_repeat_and_a_partial_row_is_explained(site):
    topic, types = new_topic(site), {"created": "order.created", "updated": "order.paid"}
    add_source(site, topic, format="debezium", type_map=types, ordering_key_path="join('-', [topic, value.op])")
    # Without its schema, a change is stored as the last version stored it with its schema.
    for manner, name in (("bare", "typed"), ("wrapped", "typed"), ("wrapped", "large update")):
        record = debezium_change(manner, name)
        site.produce(topic, record.value, key=record.key)
    wait_for_topic(site, topic, accepted=2, rejected=1)
    assert len(site.sql("SELECT 1 FROM webhook_events WHERE ordering_key = %s", [f"{topic}-c"])) == 1
    assert rejected(site, f"{topic}-u")["reason"] == "incomplete_row"
    assert "Set the table's replica identity" in json.dumps(site.get("/internal/explain", q=f"{topic}-u"))


def test_a_rejected_record_is_kept_whole_and_delivered_once_its_source_is_corrected(site, receiver):
    subscription, topic, key = site.subscribe(receiver), new_topic(site), unique("k")
    source = add_source(site, topic, type_path="headers.type", data_path="value.body", filter="key != 'noise'")
    value = b'{"meta": 1, "body": {"total": 1.10}}'
    headers = [("kind", b"Paid"), ("tenant", subscription["franchise_id"].encode()), ("a\0", b"\xff"), ("b", b"")]
    site.produce(topic, value, key=key.encode(), headers=headers)
    site.produce(topic, value, key=b"noise")
    site.produce(topic, None)
    wait_for_topic(site, topic, accepted=0, skipped=2, rejected=1)
    row = rejected(site, key)
    assert (row["reason"], "headers.type" in row["detail"], row["key"]) == ("no_type", True, key)
    kept = [(each["name"], base64.b64decode(each["value_base64"])) for each in row["headers"]]
    assert (kept, row["content"]) == (headers, value.decode())

    def reprocess(expect, **correction):
        change(site, source, **correction)
        return site.post(f"{REJECTED}/{row['id']}/reprocess", expect=expect)

    assert reprocess(422, type_path="headers.kind")["reason"] == "unregistered_type"
    assert site.get(f"{REJECTED}/{row['id']}")["type"] == "Paid"
    assert reprocess(422, type_map={"Paid": "order.paid"})["reason"] == "no_franchise"
    assert "skips it" in reprocess(422, franchise_path="headers.tenant", filter="key == 'other'")["detail"]
    reprocess(202, filter=None)
    (request,) = receiver.wait()
    assert (request.json["type"], request.json["ordering_key"]) == ("order.paid", key)
    assert request.body.endswith(b'"data":{"total": 1.10}}')


def test_avro_waits_in_order_while_the_registry_is_down_and_other_partitions_go_on(site, registry, receiver):
    subscription, topic = site.subscribe(receiver, ordered=True), new_topic(site, "built-in", partitions=2)
    site.post("/internal/event-types", {"code": topic})
    site.change(subscription, events=[topic])
    franchise = {"franchise_id": subscription["franchise_id"]}
    write = registry.avro(avro_order(total={"type": "bytes", "logicalType": "decimal", "precision": 30, "scale": 2}))
    frames = [write(franchise | {"n": n, "total": Decimal("12345678901234567890.10")}) for n in range(1, 400)]
    unknown, key = b"\0\0\0\x10\0" + frames[0][5:], unique("k")

    registry.failure = 503
    for value in (json.dumps(franchise | {"n": 0}).encode(), *frames):
        site.producer.send(topic, value, key=b"one order", partition=0)
    site.produce(topic, unknown, key=key.encode(), partition=0)
    wait_for(lambda: held_topics(site).get(topic, {}).get("lag") == 400)
    assert "schema registry" in held_topics(site)[topic]["cause"]
    site.produce(topic, franchise | {"n": -1}, partition=1)
    site.wait_for_counts(subscription, delivered=2)
    wait_for(lambda: any(topic in stall["cause"] for stall in site.get("/internal/status")["stalls"]))

    registry.failure = None
    site.wait_for_counts(subscription, delivered=401)
    assert [request.data["n"] for request in receiver.requests] == [0, -1, *range(1, 400)]
    assert b'"total":12345678901234567890.10' in receiver.requests[-1].body
    wait_for_topic(site, topic, accepted=401, rejected=1)
    row = rejected(site, key)
    assert (row["reason"], base64.b64decode(row["content_base64"])) == ("undecodable", unknown)
    registry.failure = 503
    assert "schema registry" in site.post(f"{REJECTED}/{row['id']}/reprocess", expect=503)["detail"]
    registry.failure = None


def test_the_oldest_active_source_reads_a_topic_and_records_wait_while_all_are_off(site, receiver):
    topic = new_topic(site, "built-in")
    site.post("/internal/event-types", {"code": topic})
    subscription = site.subscribe(receiver, events=["*"])
    (bridge,) = (process for process in site.processes if "bridge" in process.log_path.name)

    def after(action):
        """The bridge says what it reads whenever it has seen a change."""
        seen = bridge.log.count("Reading topics")
        answer = action()
        wait_for(lambda: bridge.log.count("Reading topics") > seen, TAKES_EFFECT_SECONDS)
        return answer

    def next_type():
        count = len(receiver.requests)
        site.produce(topic, order(subscription))
        return receiver.wait(count + 1)[-1].json["type"]

    wait_for_topic(site, topic, lag=0)
    older = after(lambda: add_source(site, topic, type_path="'order.paid'", is_active=False))
    newer = after(lambda: add_source(site, topic, type_path="'order.ready'", is_active=False))
    site.produce(topic, order(subscription))
    wait_for_topic(site, topic, lag=1)
    beats = "SELECT details FROM webhook_heartbeats WHERE part = 'bridge'"
    assert (receiver.requests, site.sql(beats)[0]["details"]["stalled_seconds"]) == ([], 0)
    after(lambda: change(site, newer, is_active=True))
    assert receiver.wait()[0].json["type"] == "order.ready"
    after(lambda: change(site, older, is_active=True))
    assert next_type() == "order.paid"
    after(lambda: site.call("DELETE", f"{SOURCES}/{older['id']}"))
    after(lambda: site.call("DELETE", f"{SOURCES}/{newer['id']}"))
    assert next_type() == topic
    assert len(receiver.requests) == 3


def test_start_at_says_where_a_partition_that_was_never_read_begins(site, receiver):
    subscription, now = site.subscribe(receiver), datetime.now(UTC)
    starts = {
        "default": None,
        "earliest": "earliest",
        "time": (now - timedelta(minutes=15)).isoformat(),
        "ahead": (now + timedelta(days=1)).isoformat(),
    }
    topics = {name: new_topic(site) for name in starts}

    def produce(minutes_ago):
        for name, topic in topics.items():
            at = int(time.time() * 1000) - 60_000 * minutes_ago
            site.produce(topic, order(subscription, name=name, age=minutes_ago), timestamp_ms=at)

    def ages(name):
        return sorted(request.data["age"] for request in receiver.requests if request.data["name"] == name)

    produce(20)
    produce(10)
    sources = {name: add_source(site, topics[name], type_path="'order.paid'", start_at=starts[name]) for name in starts}
    for topic in topics.values():
        wait_for_topic(site, topic, lag=0)
    produce(0)
    wait_for_topic(site, topics["ahead"], lag=1)
    site.wait_for_counts(subscription, delivered=6)
    assert [ages(name) for name in starts] == [[0], [0, 10, 20], [0, 10], []]

    for name in ("default", "ahead"):
        change(site, sources[name], start_at="earliest")
    site.wait_for_counts(subscription, delivered=9)
    assert (ages("default"), ages("ahead")) == ([0], [0, 10, 20])
