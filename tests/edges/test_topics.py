"""Topics as they really behave: they come late, are made again, expire, and cannot always be read."""

import json
import os
import re
import signal
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from kafka import KafkaAdminClient, KafkaProducer, TopicPartition
from kafka.admin import ACL, ACLOperation, ACLPermissionType, ResourcePattern, ResourceType

from app.edges.embedded.servers import Kafka
from app.foundation.fields import read_time
from tests.support.site import order, unique
from tests.support.waiting import wait_for
from tests.workflows.test_stalls import stalls

pytestmark = pytest.mark.kafka


def admin_of(site):
    return KafkaAdminClient(bootstrap_servers=site.settings["KAFKA_BOOTSTRAP_SERVERS"])


def register(site, *topics):
    for topic in topics:
        site.post("/internal/event-types", {"code": topic})


def send(site, topic, *names, partition=0):
    """With a producer of its own, since one that knew a deleted topic goes on with its old sequence numbers."""
    with KafkaProducer(bootstrap_servers=site.settings["KAFKA_BOOTSTRAP_SERVERS"]) as producer:
        values = [json.dumps({"franchise_id": "f-1", "order_id": name}).encode() for name in names]
        for sent in [producer.send(topic, value, partition=partition) for value in values]:
            sent.get(timeout=30)


def named(prefix, count):
    return [f"{prefix}-{n}" for n in range(count)]


def accepted(site):
    return sorted(row["ordering_key"] for row in site.sql("SELECT * FROM webhook_events WHERE source = 'kafka'"))


def wait_until_accepted(site, names):
    wait_for(lambda: set(names) <= set(accepted(site)), what=names)
    assert accepted(site) == sorted(names)


def committed(site, topic):
    group = site.settings["KAFKA_GROUP_ID"]
    with admin_of(site) as admin:
        return admin.list_group_offsets(group)[group].get(TopicPartition(topic, 0))


def make_again(site, topic):
    with admin_of(site) as admin:
        admin.delete_topics([topic])
        wait_for(lambda: topic not in admin.list_topics())
    site.create_topics(topic)


@contextmanager
def frozen(process):
    """So that it sees nothing of what happens meanwhile, only the result."""
    process.popen.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.popen.send_signal(signal.SIGCONT)


def metric(site, name):
    return re.findall(rf"^{name}(\S*) (\S+)$", site.request("GET", "/metrics").text, re.M)


def test_latest_skips_only_what_was_there_when_the_group_first_ran(new_site):
    prefix = unique("late")
    old, later = f"{prefix}.old", f"{prefix}.later"
    site = new_site("web", KAFKA_TOPIC_PATTERN=rf"{prefix}\..+", KAFKA_AUTO_OFFSET_RESET="latest")
    register(site, old, later)
    site.create_topics(old, partitions=2)
    send(site, old, "history")
    (bridge,) = site.start("bridge")
    wait_for(lambda: "the lag is 0 records" in site.run("doctor").stdout)
    bridge.stop()
    with admin_of(site) as admin:  # As if it had never got as far as a commit.
        admin.delete_groups([site.settings["KAFKA_GROUP_ID"]])
        admin.create_partitions({old: 3})
    site.create_topics(later)
    send(site, later, "new topic")
    for partition in range(3):
        send(site, old, f"partition-{partition}", partition=partition)

    site.start("bridge")
    wait_until_accepted(site, ["new topic", *named("partition", 3)])


def test_a_topic_that_is_made_again_is_read_from_its_start_whatever_the_patterns_flags(new_site):
    prefix = unique("again")
    longer, shorter = topics = f"{prefix}.longer", f"{prefix}.shorter"
    site = new_site("web", KAFKA_TOPIC_PATTERN=rf"(?i){prefix.upper()}\.[a-z]+", KAFKA_AUTO_OFFSET_RESET="latest")
    register(site, *topics)
    site.create_topics(*topics, f"{longer}.not")
    (bridge,) = site.start("bridge")
    send(site, f"{longer}.not", "not matched")
    send(site, longer, *named("a", 3))
    send(site, shorter, *named("b", 3))
    wait_until_accepted(site, expected := named("a", 3) + named("b", 3))

    with frozen(bridge):
        for topic, names in ((longer, named("c", 5)), (shorter, named("d", 2))):
            make_again(site, topic)
            send(site, topic, *names)
            expected += names
    wait_until_accepted(site, expected)

    # A commit that was on its way when the topic was deleted lands on the new one.
    wait_for(lambda: (found := committed(site, shorter)) and found.offset == 2)
    bridge.stop()
    stale = committed(site, shorter)
    make_again(site, shorter)
    send(site, shorter, *named("e", 4))
    with admin_of(site) as admin:
        admin.alter_group_offsets(site.settings["KAFKA_GROUP_ID"], {TopicPartition(shorter, 0): stale})
    site.start("bridge")
    wait_until_accepted(site, expected + named("e", 4))
    assert site.get("/internal/alerts")["data"] == []


def test_records_that_retention_removed_unread_are_counted_in_an_alert(new_site, receiver):
    prefix = unique("expiring")
    short, quiet = topics = f"{prefix}.short", f"{prefix}.quiet"
    site = new_site(KAFKA_TOPIC_PATTERN=rf"{prefix}\..+")
    site.create_topics(*topics)
    *_, bridge = site.start("web", "worker", "beat", "bridge")
    register(site, *topics)
    site.subscribe(receiver, franchise_id=None, events=["webhook.records.missed"])
    # A transaction ends with a marker, which takes an offset and is no record to miss.
    with KafkaProducer(bootstrap_servers=site.settings["KAFKA_BOOTSTRAP_SERVERS"], transactional_id=prefix) as producer:
        producer.init_transactions()
        producer.begin_transaction()
        producer.send(quiet, b'{"franchise_id":"f-1","order_id":"read"}')
        producer.commit_transaction()
    wait_for(lambda: (found := committed(site, quiet)) and found.offset == 2)
    bridge.stop()
    send(site, short, *named("lost", 7), *named("kept", 2))
    send(site, quiet, "next")
    with admin_of(site) as admin:
        admin.delete_records({TopicPartition(short, 0): 7, TopicPartition(quiet, 0): 2})

    site.start("bridge")
    wait_until_accepted(site, ["read", "next", *named("kept", 2)])
    (alert,) = site.get("/internal/alerts")["data"]
    assert (alert["kind"], alert["count"], alert["summary"]) == ("records_missed", 7, f"7 records of {short} missed")
    assert "offsets 0 to 6 of partition 0" in alert["last_error"]
    assert receiver.wait()[0].data["count"] == 7
    assert metric(site, "hooklane_kafka_records_missed_total") == [("", "7.0")]
    assert alert["summary"] in site.get("/internal/explain", q="lost-1")["summary"]
    assert f"FAIL topics   {alert['summary']}" in site.run("doctor").stdout


class NotUtf8(str):
    """A header's name as a careless producer writes it."""

    def encode(self, *_):
        return b"tr\xffce"


def test_a_header_whose_name_is_not_utf8_stops_nothing(site, receiver, servers):
    subscription = site.subscribe(receiver)
    for compression in (None, "gzip"):
        with KafkaProducer(bootstrap_servers=servers.kafka.url, compression_type=compression, linger_ms=60) as producer:
            for headers in ([], [(NotUtf8("trace"), b"1"), ("next", b"")], [("é", b"2")]):
                producer.send("order.paid", json.dumps(order(subscription)).encode(), headers=headers)
    site.wait_for_counts(subscription, delivered=6)


def test_topics_that_cannot_be_read_wait_alone_and_are_named_until_they_can(tmp_path, new_site):
    properties = {
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "allow.everyone.if.no.acl.found": "true",
    }
    secret, damaged, plain = topics = "order.paid", "order.ready", "order.created"

    def allow(operation):
        topic = ResourcePattern(ResourceType.TOPIC, secret)
        with admin_of(site) as admin:
            assert admin.create_acls([ACL("User:*", "*", operation, ACLPermissionType.ALLOW, topic)])["succeeded"]

    def held():
        return {held["topic"]: held for held in site.get("/internal/status")["parts"]["bridge"]["held_topics"]}

    with Kafka(tmp_path / "kafka", properties) as kafka:
        site = new_site("web", KAFKA_BOOTSTRAP_SERVERS=kafka.url, WEBHOOK_STALL_SECONDS="3")
        site.create_topics(*topics, partitions=2)
        allow(ACLOperation.WRITE)
        send(site, secret, "secret")
        send(site, damaged, "before")
        send(site, damaged, "torn")
        (segment,) = (kafka.folder / f"data/{damaged}-0").glob("*.log")
        with segment.open("r+b", buffering=0) as log:
            at = log.read().index(b"torn")
            os.pwrite(log.fileno(), b"T", at)
            (bridge,) = site.start("bridge")

            wait_for(lambda: [held().get(topic, {}).get("lag") for topic in topics] == [1, 1, None])
            assert ("Grant Read" in held()[secret]["cause"], "crc" in held()[damaged]["cause"]) == (True, True)
            send(site, plain, "plain")
            send(site, damaged, "other partition", partition=1)
            wait_until_accepted(site, expected := ["before", "plain", "other partition"])
            wait_for(lambda: (found := committed(site, plain)) and found.offset == 1)
            assert len(metric(site, "hooklane_kafka_held_seconds")) == 2
            assert f"The topic {secret} waits" in site.run("doctor").stdout
            assert "waits" in site.get("/internal/explain", q="secret")["summary"]
            wait_for(lambda: any("The topic" in a["last_error"] for a in site.get("/internal/alerts")["data"]))
            os.pwrite(log.fileno(), b"t", at)
        allow(ACLOperation.READ)

        wait_until_accepted(site, [*expected, "secret", "torn"])
        wait_for(lambda: not held() and "kafka" not in stalls(site))
        assert "Starting again" not in bridge.log
        bridge.kill()
        kafka.kill()


def test_a_time_as_java_writes_it_is_read_and_one_that_cannot_be_is_noted(site, receiver):
    subscription = site.subscribe(receiver)
    java = order(subscription, occurred_at="2026-03-04T10:15:30.250+01:00[Europe/Paris]")
    vague = order(subscription, occurred_at="last Tuesday\x00")
    for record in (java, vague):
        site.produce("order.paid", record, timestamp_ms=(now := int(time.time())) * 1000)
    times = {request.data["order_id"]: request.json["timestamp"] for request in receiver.wait(2)}
    assert times[java["order_id"]] == "2026-03-04T09:15:30.250Z"
    assert datetime.fromisoformat(times[vague["order_id"]]).timestamp() == now
    assert "could not be read" not in site.get("/internal/explain", q=java["order_id"])["summary"]
    assert '"last Tuesday\\u0000", could not be read' in site.get("/internal/explain", q=vague["order_id"])["summary"]


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-04T09:15:30.250Z[UTC]",
        "2026-03-04T10:15:30.250000000+01:00[Mars/Olympus]",
        "2026-03-04T10:15:30.25[europe/paris]",
        "2026-03-04T10:15:30.250+01:00[!Europe/Paris][u-ca=gregory]",
        "2026-03-04T18:15:30.250[u-ca=japanese]",
        "2026-03-04 10:15:30.25+01",
        "2026-03-04 10:15:30.25 +0100 CET",
        "2026-03-04 09:15:30.25 +0000 UTC",
        1772615730250,
        1772615730250000,
        1772615730250000000,
    ],
)
def test_times_are_read_as_other_languages_write_them(written):
    assert read_time(written, ZoneInfo("Asia/Tokyo")) == datetime(2026, 3, 4, 9, 15, 30, 250_000, UTC)


@pytest.mark.parametrize("written", ["2026-03-04T10:15[Mars/Olympus]", "[]", "[../../etc]", 10**400, [2026, 3], True])
def test_what_is_no_time_is_refused(written):
    with pytest.raises(ValueError, match=r"expected a time|zone is unknown"):
        read_time(written, UTC)
