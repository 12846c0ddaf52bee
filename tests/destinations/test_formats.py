"""What a consumer finds in a topic, a queue and a bucket."""

import json
import re
from collections import defaultdict
from datetime import UTC, datetime

import pytest
from confluent_kafka import Producer
from standardwebhooks import Webhook

from tests.destinations.inboxes import KafkaInbox, S3Inbox, SqsInbox
from tests.support.site import DELIVERIES

KEYS = ["order-1", "заказ 2", "x" * 200, "4"]


@pytest.mark.parametrize("kind", [KafkaInbox, SqsInbox])
def test_a_message_is_signed_as_a_webhook_is(site, new_inbox, kind):
    inbox = new_inbox(kind)
    subscription = inbox.subscribe(site)
    data = {"name": "Борщ\uffff"}  # SQS refuses the last character unless it is escaped.
    body = json.dumps(site.event_for(subscription, data), ensure_ascii=False).encode()
    delivery = site.delivery(site.http.post(f"{site.url}/internal/events", data=body).json()["id"], state="delivered")
    (arrival,) = inbox.arrivals()
    assert Webhook(subscription["secret"]).verify(arrival.body, arrival.headers)["data"] == data
    assert (arrival.id, arrival.key, arrival.headers["webhook-event-type"]) == (delivery["id"], None, "order.paid")


def test_a_records_key_is_the_ordering_key_in_the_partition_that_other_clients_choose(site, new_inbox, places):
    inbox = new_inbox(KafkaInbox, partitions=7)
    subscription = inbox.subscribe(site)
    site.publish_many(site.event_for(subscription, ordering_key=key) for key in KEYS)
    site.wait_for_counts(subscription, delivered=len(KEYS))
    assert sorted(arrival.key for arrival in inbox.arrivals()) == sorted(KEYS)
    theirs, producer = {}, Producer({"bootstrap.servers": places.kafka.url, "partitioner": "murmur2"})
    for key in KEYS:
        producer.produce(
            inbox.topic, b"", key, on_delivery=lambda _, sent: theirs.update({sent.key(): sent.partition()})
        )
    producer.flush(30)
    assert {record.key(): record.partition() for record in inbox.records} == theirs


def test_a_fifo_queue_groups_by_ordering_key_and_deduplicates_by_delivery(site, new_inbox):
    inbox = new_inbox(SqsInbox, is_fifo=True)
    subscription = inbox.subscribe(site)
    site.publish_many(site.event_for(subscription, key, ordering_key=key) for key in [*KEYS, None])
    site.wait_for_counts(subscription, delivered=len(KEYS) + 1)
    arrivals = inbox.arrivals()
    groups = {arrival.data if arrival.data else None: arrival.key for arrival in arrivals}
    assert (groups["order-1"], groups["4"], len(set(groups.values()))) == ("order-1", "4", len(KEYS) + 1)
    assert all(re.fullmatch("[!-~]{1,128}", group) for group in groups.values())
    assert inbox.deduplication_ids == [arrival.id for arrival in arrivals]


def test_a_fifo_queue_drops_a_retry_but_not_a_replay_or_a_resend(site, new_inbox):
    inbox = new_inbox(SqsInbox, is_fifo=True)
    subscription = inbox.subscribe(site, timeout_ms=1000, max_attempts=50)
    inbox.hold()
    delivery = site.delivery(site.publish(subscription), state="retrying")
    inbox.restore()
    attempts = site.delivery(delivery, state="delivered")["attempt_number"]
    site.act(subscription, "replay", {"include": ["delivered"]}, expect=202)
    site.delivery(delivery, state="delivered", attempt_number=attempts + 1)
    for resends in (1, 2):
        site.post(f"{DELIVERIES}/{delivery['id']}/retry", expect=202)
        site.delivery(delivery, state="delivered", attempt_number=attempts + 1 + resends)
    assert [arrival.id for arrival in inbox.arrivals()] == [delivery["id"]] * 4


@pytest.mark.parametrize(("kind", "options"), [(KafkaInbox, {}), (SqsInbox, {"is_fifo": True})])
def test_a_hidden_ordering_key_has_a_stand_in_that_keeps_the_order(site, new_inbox, kind, options):
    inbox, partner = new_inbox(kind, **options), site.add_partner(hidden_fields=["$ordering_key"])
    subscription = inbox.subscribe(
        site, partner_id=partner["id"], franchise_id=partner["franchise_ids"][0], ordered=True
    )
    site.publish_many(site.event_for(subscription, n, ordering_key=f"private-{n % 2}") for n in range(6))
    site.wait_for_counts(subscription, delivered=6)
    by_key = defaultdict(list)
    for arrival in inbox.arrivals():
        by_key[arrival.key].append(arrival.data)
    assert sorted(by_key.values()) == [[0, 2, 4], [1, 3, 5]]
    assert "private" not in repr(inbox.arrivals())


def test_a_batch_is_one_object_of_json_lines_under_the_days_folder(site, new_inbox):
    inbox, day_before = new_inbox(S3Inbox), datetime.now(UTC)
    subscription = inbox.subscribe(site, batch={"max_events": 2, "max_wait_seconds": 30})
    data = '{\r\n\t"price": 1.10, "big": 1e400,\n "note": "two  spaces \\" \\\\" }'
    event = json.dumps(site.event_for(subscription, "DATA")).replace('"DATA"', data)
    for _ in range(2):
        site.post("/internal/events", data=event, headers={"Content-Type": "application/json"}, expect=202)
    site.wait_for_counts(subscription, delivered=2)
    inbox.arrivals()
    ((key, content),) = inbox.objects.items()
    assert key.startswith(tuple(f"orders/{day:%Y/%m/%d}/" for day in (day_before, datetime.now(UTC))))
    assert key.endswith(".jsonl.gz")
    assert [list(json.loads(line)) for line in content.splitlines()] == [["id", "type", "body"]] * 2
    assert content.count(rb'{"price":1.10,"big":1e400,"note":"two  spaces \" \\"}') == 2


def test_subscriptions_to_one_cluster_share_their_connections(site, new_inbox):
    inbox = new_inbox(KafkaInbox)
    subscriptions = [inbox.subscribe(site) for _ in range(12)]
    for subscription in subscriptions:
        site.publish(subscription)
        site.wait_for_counts(subscription, delivered=1)
    assert inbox.gate.connections <= 2  # The site has two workers.
