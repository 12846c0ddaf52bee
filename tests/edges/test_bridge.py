"""Order events, from Kafka to a verified POST."""

import json
import time
import uuid

import pytest
from kafka import KafkaProducer
from standardwebhooks import Webhook

from tests.conftest import ORDER_TOPICS
from tests.support.site import order, unique
from tests.support.waiting import wait_for

pytestmark = pytest.mark.kafka


def rejected(site, **filters):
    return wait_for(lambda: site.get("/internal/rejected-events", **filters)["data"])


def test_each_order_event_reaches_exactly_the_subscriptions_that_match(site, new_receiver):
    franchise = unique("f")
    wishes = {
        "all": {},
        "store": {"store_id": "s-1"},
        "other store": {"store_id": "s-2"},
        "two events": {"events": ["order.paid", "order.refunded"]},
        "other franchise": {"franchise_id": unique("f")},
        "platform": {"events": ["org:*"]},
        "inactive": {"is_active": False},
        "suspended": {"is_suspended": True},
    }
    receivers = {name: new_receiver() for name in wishes}
    subscriptions = {
        name: site.subscribe(receivers[name], **{"franchise_id": franchise} | wishes[name]) for name in wishes
    }
    for topic in ORDER_TOPICS:
        site.produce(topic, order(subscriptions["store"]))

    expected = {"all": ORDER_TOPICS, "store": ORDER_TOPICS, "two events": ["order.paid", "order.refunded"]}
    for name, topics in expected.items():
        site.wait_for_counts(subscriptions[name], delivered=len(topics))
    for name, subscription in subscriptions.items():
        verified = [Webhook(subscription["secret"]).verify(r.body, r.headers) for r in receivers[name].requests]
        assert sorted(event["type"] for event in verified) == sorted(expected.get(name, []))
        assert len(site.deliveries(subscription)) == len(verified)
    assert len(site.get("/internal/events", franchise_id=franchise)["data"]) == len(ORDER_TOPICS)


@pytest.mark.parametrize(
    "members",
    [
        r'"note":"a\u0000b"',
        '"z":1,"a":2',
        '"store":"Пекарня №1 🥐"',
        '"total":1.10, "big":123456789012345678901234567890,\n"tiny":1e-400',
        r'"cut":"\ud83e"',
        f'"large":"{"x" * 900_000}"',
    ],
    ids=["nul", "key order", "unicode", "numbers", "half an emoji", "large"],
)
def test_content_arrives_byte_for_byte(site, receiver, members):
    subscription = site.subscribe(receiver, subscriber_name="北京店")
    value = f'{{"franchise_id":"{subscription["franchise_id"]}",{members}}}'.encode()
    site.produce("order.paid", value)
    (request,) = receiver.wait()
    assert request.body.endswith(b',"data":' + value + b"}")
    Webhook(subscription["secret"]).verify(request.body, request.headers)
    assert (
        site.delivery(request.headers["webhook-id"], state="delivered")["attempts"][0]["request"]["body"]
        == request.body.decode()
    )
    assert subscription["subscriber_name"] == "北京店"


def test_the_envelope_and_headers_are_as_documented(site, receiver):
    subscription = site.subscribe(receiver)
    record = order(subscription, occurred_at="2026-01-01T03:00:00+03:00")
    site.produce("order.ready", record)
    (request,) = receiver.wait()
    (delivery,) = site.deliveries(subscription)
    assert list(request.json.items()) == [
        ("id", delivery["event_id"]),
        ("type", "order.ready"),
        ("timestamp", "2026-01-01T00:00:00.000Z"),
        ("franchise_id", subscription["franchise_id"]),
        ("store_id", "s-7"),
        ("ordering_key", record["order_id"]),
        ("data", record),
    ]
    sent = {
        "content-type": "application/json",
        "webhook-id": delivery["id"],
        "webhook-event-type": "order.ready",
        "webhook-attempt": "1",
    }
    assert sent.items() <= request.headers.items()


def test_ids_are_found_however_the_producer_spells_and_nests_them(site, receiver):
    franchise = uuid.uuid4()
    site.subscribe(receiver, franchise_id=str(franchise).upper(), store_id="42")
    site.produce("order.paid", {"payload": {"franchiseId": str(franchise), "storeId": 42, "orderId": 7}})
    site.produce("order.paid", {"data": {"franchise_id": f" {str(franchise).upper()} ", "store_id": "42"}}, key=b"k-1")
    marked = b"\xef\xbb\xbf" + json.dumps({"franchise_id": str(franchise), "store_id": 42}).encode()
    site.produce("order.paid", marked)
    assert {request.json["ordering_key"] for request in receiver.wait(3)} == {"7", "k-1", None}


def test_a_field_named_id_does_not_make_events_repeats(site, receiver):
    subscription = site.subscribe(receiver)
    for _ in range(2):
        site.produce("order.paid", {"id": "o-1", "franchise_id": subscription["franchise_id"]})
    site.wait_for_counts(subscription, delivered=2)


def test_a_repeat_is_dropped_but_another_stores_event_with_that_id_is_not(site, receiver):
    subscription = site.subscribe(receiver)
    record = order(subscription)
    for value in (record, record, record | {"store_id": "s-8"}, record, order(subscription, last=True)):
        site.producer.send("order.paid", json.dumps(value).encode())
    wait_for(lambda: any(request.data.get("last") for request in receiver.requests))
    site.wait_for_counts(subscription, delivered=3)
    assert len(receiver.requests) == 3


def test_one_unusable_record_in_500_is_kept_and_the_rest_are_delivered(site, receiver):
    subscription = site.subscribe(receiver)
    for n in range(500):
        value = b'{"torn":\xff' if n == 250 else json.dumps(order(subscription, n=n)).encode()
        site.producer.send("order.created", value, key=subscription["id"].encode())
    site.wait_for_counts(subscription, delivered=499)
    assert sorted(request.data["n"] for request in receiver.requests) == [n for n in range(500) if n != 250]
    (kept,) = rejected(site, ordering_key=subscription["id"])
    assert (kept["reason"], kept["content_base64"]) == ("not_json", "eyJ0b3JuIjr/")


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (b"", "not_json"),
        (b"[1]", "not_json"),
        (b'{"franchise_id":"f","total":NaN}', "not_json"),
        (b'{"order":1}', "no_franchise"),
        (b'{"franchise_id":{"id":1}}', "no_franchise"),
        (b'{"franchise_id":"f","a":' + b"[" * 100_000 + b"]" * 100_000 + b"}", "too_large"),
        (b'{"franchise_id":"f","a":"' + b"x" * 1_048_576 + b'"}', "too_large"),
    ],
    ids=["empty", "array", "nan", "no franchise", "odd franchise", "deep", "large"],
)
def test_an_unusable_record_is_kept_whole_and_its_partition_moves_on(site, receiver, value, reason):
    subscription, key = site.subscribe(receiver), unique("k")
    site.produce("order.closed", value, key=key.encode())
    site.produce("order.closed", None)
    site.produce("order.closed", order(subscription))
    receiver.wait()
    (kept,) = rejected(site, ordering_key=key)
    assert kept["reason"] == reason
    assert site.get(f"/internal/rejected-events/{kept['id']}")["content"] == value.decode()


def test_the_same_id_with_other_bytes_is_a_conflict_that_reprocessing_accepts(site, receiver):
    subscription = site.subscribe(receiver)
    record = order(subscription, total=1)
    site.produce("order.paid", record)
    site.produce("order.paid", record | {"total": 2})
    (kept,) = rejected(site, source_event_id=record["event_id"])
    assert kept["reason"] == "id_conflict"
    first = site.post(f"/internal/rejected-events/{kept['id']}/reprocess", expect=202)
    assert site.post(f"/internal/rejected-events/{kept['id']}/reprocess", expect=200)["id"] == first["id"]
    site.wait_for_counts(subscription, delivered=2)
    assert sorted(request.data["total"] for request in receiver.requests) == [1, 2]


@pytest.mark.parametrize("compression", ["gzip", "snappy", "lz4", "zstd"])
def test_compressed_records_are_read(site, receiver, servers, compression):
    record = order(site.subscribe(receiver), filler="ab" * 2000)
    with KafkaProducer(bootstrap_servers=servers.kafka.url, compression_type=compression) as producer:
        producer.send("order.paid", json.dumps(record).encode()).get(timeout=30)
    assert receiver.wait()[0].data == record


def test_only_committed_transactions_are_read(site, receiver, servers):
    subscription = site.subscribe(receiver)
    with KafkaProducer(bootstrap_servers=servers.kafka.url, transactional_id=unique("t")) as producer:
        producer.init_transactions()
        for fate, finish in (
            ("aborted", producer.abort_transaction),
            ("committed", producer.commit_transaction),
        ):
            producer.begin_transaction()
            producer.send("order.refunded", json.dumps(order(subscription, fate=fate)).encode()).get(timeout=30)
            finish()
    site.wait_for_counts(subscription, delivered=1)
    assert [request.data["fate"] for request in receiver.requests] == ["committed"]


def test_a_topic_created_later_is_read_if_its_whole_name_matches(site, receiver):
    topic = unique("order.later")
    site.post("/internal/event-types", {"code": topic})
    subscription = site.subscribe(receiver, events=["*"])
    site.create_topics(f"re{topic}", topic)
    site.produce(f"re{topic}", order(subscription))
    site.produce(topic, order(subscription))
    assert receiver.wait()[0].json["type"] == topic
    assert site.get("/internal/rejected-events", type=f"re{topic}")["data"] == []


def test_a_record_from_long_before_the_subscription_is_sent_only_by_a_replay(site, receiver):
    subscription = site.subscribe(receiver)
    old, recent = order(subscription), order(subscription)
    for record, minutes in ((old, 70), (recent, 50)):
        site.produce("order.paid", record, timestamp_ms=int(time.time() - 60 * minutes) * 1000)
    site.wait_for_counts(subscription, delivered=1)
    (event,) = site.get("/internal/explain", q=old["event_id"])["events"]
    assert [v["verdict"] for v in event["verdicts"] if v["subscription_id"] == subscription["id"]] == ["created_later"]
    site.act(subscription, "replay", {"include": ["missing"]})
    assert [request.data for request in receiver.wait(2)] == [recent, old]


def test_paths_say_where_a_records_ids_are(new_site, receiver):
    topic = unique("shop")
    paths = {"EVENT_FRANCHISE_PATH": "meta.chain", "EVENT_ID_PATH": "meta.uid", "EVENT_TIME_PATH": "meta.ms"}
    site = new_site(KAFKA_TOPIC_PATTERN=topic, **paths)
    site.create_topics(topic, f"{topic}-not")
    site.start("web", "worker", "bridge")
    site.post("/internal/event-types", {"code": topic})
    site.subscribe(receiver, franchise_id="9", events=[topic])
    site.produce(f"{topic}-not", {"meta": {"chain": 9}})
    site.produce(topic, {"meta": {"chain": 9, "uid": "u-1", "ms": 1767225600500}})
    assert receiver.wait()[0].json["timestamp"] == "2026-01-01T00:00:00.500Z"
    assert [event["source_event_id"] for event in site.get("/internal/events")["data"]] == ["u-1"]
    assert site.get("/internal/rejected-events")["data"] == []


def test_a_new_type_is_kept_until_it_is_registered_and_then_reaches_a_wildcard(new_site, receiver):
    topic = unique("order.new").replace("-", "_")
    site = new_site(KAFKA_TOPIC_PATTERN=topic)
    site.create_topics(topic)
    site.start("web", "worker", "bridge")
    subscription = site.subscribe(receiver)
    early, late = order(subscription), order(subscription)
    site.produce(topic, early)
    (kept,) = rejected(site)
    assert (kept["reason"], kept["type"]) == ("unregistered_type", topic)

    site.post("/internal/event-types", {"code": topic})
    site.post(f"/internal/rejected-events/{kept['id']}/reprocess", expect=202)
    receiver.wait()
    site.produce(topic, late)
    assert [(sent.json["type"], sent.data) for sent in receiver.wait(2)] == [(topic, early), (topic, late)]
