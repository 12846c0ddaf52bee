"""Managing Kafka sources, previewing them, and seeing which topics they read."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from kafka import KafkaAdminClient, KafkaProducer

from app.edges.embedded.ports import claim_free_port
from tests.support.registry import SchemaRegistry
from tests.support.site import order, unique
from tests.support.waiting import wait_for

pytestmark = pytest.mark.kafka

SOURCES = "/internal/kafka-sources"
PREVIEW = f"{SOURCES}/preview"


def new_topic(site, partitions=1):
    """One that no source matches."""
    topic = unique("shop")
    site.create_topics(topic, partitions=partitions)
    return topic


def test_a_source_is_created_changed_listed_and_deleted(site):
    name = unique("Orders")
    made = site.post(SOURCES, {"name": name, "topic_pattern": name, "type_map": {"P": "ORDER.PAID"}}, expect=201)
    own = f"{SOURCES}/{made['id']}"
    defaults = {"format": "json", "filter": None, "require_franchise": True, "is_active": True}
    assert (defaults | {"start_at": made["created_at"], "type_map": {"P": "order.paid"}}).items() <= made.items()
    assert site.get(own) == site.get(SOURCES, limit=1)["data"][0] == made

    for typed, stored in (("earliest",) * 2, ("2026/01/31 09:30", "2026-01-31T09:30:00Z"), (None, made["created_at"])):
        changed = site.call("PATCH", own, {"start_at": typed})
        assert changed == made | {"start_at": stored, "updated_at": changed["updated_at"]}
    refusal = site.call("PATCH", own, {"name": "Other", "type_map": {"P": "order.payed"}}, expect=422)
    assert (refusal["field"], "nearest registered code is order.paid" in refusal["detail"]) == ("type_map", True)
    assert refusal["detail"].startswith("type_map: In the entry P = order.payed: ")
    refusal = site.call("PATCH", own, {"type_map": {"P": "order.paid", "D": "webhook.delivery.dead"}}, expect=422)
    assert refusal["detail"].startswith("type_map: In the entry D = webhook.delivery.dead: Only Hooklane")
    site.call("PATCH", own, {"topic_pattern": None}, expect=422)
    assert "must be earliest, or a time" in site.call("PATCH", own, {"start_at": "yesterday"}, expect=422)["detail"]
    assert site.get(own) == changed

    site.post(SOURCES, {"name": name.upper(), "topic_pattern": name}, expect=409)
    site.call("DELETE", own, expect=204)
    for method in ("GET", "PATCH", "DELETE"):
        site.call(method, own, expect=404)
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda _: site.request("POST", SOURCES, {"name": name, "topic_pattern": name}), range(4))
    assert sorted(answer.status_code for answer in answers) == [201, 409, 409, 409]


def test_a_preview_gives_each_outcome_that_intake_would_and_stores_nothing(site):
    topic, strict, franchise = new_topic(site), unique("strict"), unique("f")
    site.post("/internal/event-types", {"code": strict, "schema": {"required": ["sku"]}})
    known = site.publish({"franchise_id": franchise}, {"n": 1}, source_event_id="known")
    good = b'{"tenant": "%s", "total": 12.50}' % franchise.encode()
    rows = [
        ("Paid", "1", good, "accepted", None),
        ("Paid", "1", good, "accepted", "repeat"),
        ("Paid", "1", good.replace(b"12.50", b"13.50"), "rejected", "offset 0"),
        ("Paid", "known", good, "rejected", known),
        ("Moved", "2", good, "skipped", "filter"),
        ("Paid", "3", None, "skipped", "tombstone"),
        ("order.payed", "4", good, "rejected", "nearest registered code is order.paid"),
        (strict, "5", good, "rejected", "sku"),
        ("Paid", "6", b"{}", "rejected", "franchise_path"),
        ("Paid", "7", b"\xff{", "rejected", "not JSON"),
        ("Paid", "8", b"\0\0\0\0\x07\x02", "rejected", "SCHEMA_REGISTRY_URL"),
    ]
    for kind, number, value, *_ in rows:
        site.produce(topic, value, key=b"o-1", headers=[("type", kind.encode()), ("id", number.encode())])
    paths = {"type_path": "headers.type", "id_path": "headers.id", "franchise_path": "value.tenant"}
    fields = {"topic_pattern": topic, "type_map": {"Paid": "order.paid"}, "filter": "headers.type != 'Moved'", **paths}
    response = site.request("POST", PREVIEW, fields)
    assert response.ok, response.text
    found = response.json()["data"][::-1]
    for offset, (item, (*_, outcome, words)) in enumerate(zip(found, rows, strict=True)):
        assert (item["topic"], item["partition"], item["offset"], item["outcome"]) == (topic, 0, offset, outcome), item
        assert words in item["detail"] if words else item["detail"] is None, item
        assert (item["event"] is not None) == (outcome == "accepted")
    wanted = {"type": "order.paid", "source_event_id": "1", "franchise_id": franchise, "ordering_key": "o-1"}
    assert wanted.items() <= found[0]["event"].items()
    assert b'"data":' + good in response.content
    headers = [{"name": "type", "value": "Paid"}, {"name": "id", "value": "1"}]
    assert found[0]["record"] == {"key": "o-1", "headers": headers, "value": good.decode()}

    for table in ("events", "rejected_events"):
        assert not site.sql(f"SELECT 1 FROM webhook_{table} WHERE source_position LIKE %s", [f"{topic}:%"])
    with KafkaAdminClient(bootstrap_servers=site.settings["KAFKA_BOOTSTRAP_SERVERS"]) as admin:
        (offsets,) = admin.list_group_offsets(site.settings["KAFKA_GROUP_ID"]).values()
    assert topic not in {partition.topic for partition in offsets}


def test_a_preview_takes_the_newest_committed_records_from_every_topic(site):
    busy, quiet, empty = new_topic(site, partitions=3), new_topic(site), new_topic(site)
    site.produce(quiet, {"n": "rare"})
    for n in range(300):
        site.producer.send(busy, json.dumps({"n": n}).encode(), partition=min(n // 10, 2), timestamp_ms=1_000_000 + n)
    site.producer.flush()
    kafka = site.settings["KAFKA_BOOTSTRAP_SERVERS"]
    with closing(KafkaProducer(bootstrap_servers=kafka, transactional_id=unique("t"))) as producer:
        producer.init_transactions()
        producer.begin_transaction()
        for _ in range(10):
            producer.send(quiet, b'{"n": "aborted"}')
        producer.flush()
        producer.abort_transaction()
    answer = site.post(PREVIEW, {"topic_pattern": f"{busy}|{quiet}|{empty}"})
    assert [json.loads(item["record"]["value"])["n"] for item in answer["data"]] == ["rare", *range(299, 280, -1)]
    assert answer["topics"] == sorted((busy, quiet, empty))
    assert len(site.post(PREVIEW, {"topic_pattern": busy}, params={"limit": 3})["data"]) == 3
    for pattern, words in ((empty, "no records"), (empty[:-1], f"the whole name, such as {empty}")):
        answer = site.post(PREVIEW, {"topic_pattern": pattern})
        assert (answer["data"], words in answer["notes"][0]) == ([], True), answer


def test_a_preview_of_large_records_stops_at_its_limit_and_says_so(site):
    topic = new_topic(site)
    for _ in range(24):
        site.produce(topic, b"x" * 1_000_000)
    response = site.request("POST", PREVIEW, {"topic_pattern": topic})
    answer = response.json()
    assert (answer["data"][0]["offset"], len(answer["data"]) < 20, len(response.content) < 500_000) == (23, True, True)
    assert any("limit" in note for note in answer["notes"])


def test_a_preview_says_what_would_keep_the_source_from_reading_these_records(site):
    topic = new_topic(site)
    site.produce(topic, order({"franchise_id": unique("f")}), timestamp_ms=1_600_000_000_000)
    site.post(SOURCES, {"name": f"First {topic}", "topic_pattern": topic})
    taken, late = site.post(PREVIEW, {"topic_pattern": topic})["notes"]
    assert (f"First {topic}" in taken, "start_at" in late) == (True, True)
    itself = {"name": f"first {topic}", "topic_pattern": topic, "start_at": "earliest"}
    assert site.post(PREVIEW, itself)["notes"] == []
    assert "1 of the built-in source's topics" in str(site.post(PREVIEW, {"topic_pattern": r"order\.ready"})["notes"])


def test_a_preview_decodes_frames_and_says_when_the_registry_is_down(new_site):
    schema = {"type": "record", "name": "Order", "fields": [{"name": "tenant", "type": "string"}]}
    with closing(SchemaRegistry()) as registry:
        site = new_site("web", **registry.settings)
        topic = new_topic(site)
        site.produce(topic, registry.avro(schema)({"tenant": "f-1"}), key=registry.avro({"type": "string"})("o-1"))
        fields = {"topic_pattern": f"(?<type>{topic})", "type_map": {topic: "order.paid"}}
        registry.failure = 500
        assert "The schema registry at" in site.post(PREVIEW, fields, expect=503)["detail"]
        registry.failure, fields["require_franchise"] = None, False
        (item,) = wait_for(lambda: site.request("POST", PREVIEW, fields).json().get("data"))
    assert item["record"] == {"key": "o-1", "headers": [], "value": '{"tenant":"f-1"}'}
    assert (item["event"]["data"], item["event"]["franchise_id"]) == ({"tenant": "f-1"}, None)


def test_a_search_that_finds_nothing_says_which_topics_are_read(site):
    unmatched, waiting = new_topic(site), new_topic(site)
    source = site.post(SOURCES, {"name": waiting, "topic_pattern": waiting, "is_active": False})
    answer = site.get("/internal/explain", q=unique("lost"))
    topics = answer["topics"]
    assert "switch the source on" in answer["next_step"]
    assert ("order.paid" in topics["read"], unmatched in topics["unmatched"], topics["error"]) == (True, True, None)
    assert waiting in set(topics["waiting"]) - set(topics["read"]) - set(topics["unmatched"])
    assert not [name for name in topics["unmatched"] if name.startswith("__")]
    printed = site.run("explain", unique("lost"), HOOKLANE_URL=site.url).stdout
    assert f"their source is off: {', '.join(topics['waiting'])}" in printed
    assert f"no source matches: {topics['unmatched'][0]}" in printed
    site.call("DELETE", f"{SOURCES}/{source['id']}")


def test_without_kafka_a_preview_names_the_cause_and_a_search_still_answers(new_site):
    site, port = new_site(), claim_free_port("127.0.0.1")
    (down,) = site.start("web", KAFKA_BOOTSTRAP_SERVERS=f"127.0.0.1:{port.number}")
    site.sql("INSERT INTO webhook_topic_counts VALUES (0, 'order.paid', 5, 2, 0, now())")
    topics = site.get("/internal/explain", q="lost")["topics"]
    assert (topics["read"], topics["skipped"], "Kafka gave no" in topics["error"]) == (["order.paid"], 2, True)
    assert "Kafka gave no" in site.post(PREVIEW, {"topic_pattern": "a"}, expect=503)["detail"]
    assert "Traceback" not in down.log
    port.release()

    site.url = site.start("web", KAFKA_BOOTSTRAP_SERVERS="")[0].url
    assert site.get("/internal/explain", q="lost")["topics"] is None
    assert "KAFKA_BOOTSTRAP_SERVERS is not set" in site.post(PREVIEW, {"topic_pattern": "a"}, expect=503)["detail"]
