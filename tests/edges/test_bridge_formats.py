"""Debezium's own records, through Kafka and the bridge to a receiver."""

from functools import partial

from tests.support.site import unique
from tests.support.waiting import wait_for
from tests.wire.records.test_debezium import debezium_records


def test_changes_and_outbox_rows_that_debezium_sends_again_are_delivered_once(new_site, receiver):
    site = new_site(KAFKA_TOPIC_PATTERN="none")
    site.create_topics("shop.public.orders", "outbox.event.order")
    site.start("web", "worker")
    subscription = site.subscribe(receiver, franchise_id="f-1", ordered=True)
    type_map = {
        "created": "order.created",
        "updated": "order.ready",
        "deleted": "order.closed",
        "OrderPaid": "order.paid",
    }
    for format, pattern in (("debezium", r"shop\.public\.orders"), ("debezium_outbox", r"outbox\.event\.order")):
        source = {"name": format, "format": format, "topic_pattern": pattern, "type_map": type_map}
        site.post("/internal/kafka-sources", source | {"start_at": "earliest"})
    records = debezium_records("wrapped")
    for name in (
        "create",
        "update",
        "update again",
        "delete",
        "tombstone",
        "delete again",
        "outbox",
        "outbox envelope",
    ):
        record = records[name]
        site.produce(record.topic, record.value, key=record.key, headers=record.headers)
    site.start("bridge")

    counted = "SELECT coalesce(sum(accepted + skipped + rejected), 0) AS read FROM webhook_topic_counts"
    wait_for(lambda: site.sql(counted)[0]["read"] == 8)
    site.wait_for_counts(subscription, delivered=4)
    changes = [(request.json["type"], request.data["status"]) for request in receiver.requests if "id" in request.data]
    assert changes == [("order.created", "new"), ("order.ready", "paid"), ("order.closed", "paid")]
    assert any(b'"total": 12.50' in request.body for request in receiver.requests)
    assert site.get("/internal/rejected-events")["data"] == []


def test_a_record_that_is_read_again_is_a_repeat_although_it_now_gives_other_bytes(new_site):
    site, topic = new_site("web", KAFKA_TOPIC_PATTERN="none"), unique("orders")
    site.create_topics(topic)
    site.produce(topic, {"old": {"total": "BOI="}, "new": {"total": 12.5}})
    fields = {"name": topic, "topic_pattern": topic, "type_path": "'order.paid'", "franchise_path": "'f-1'"}
    source = site.post("/internal/kafka-sources", fields | {"start_at": "earliest"})
    counted = "SELECT 1 FROM webhook_topic_counts WHERE accepted + rejected = %s"
    for readings, member in enumerate(("old", "new"), 1):
        site.call("PATCH", f"/internal/kafka-sources/{source['id']}", {"data_path": f"value.{member}"})
        (bridge,) = site.start("bridge", KAFKA_GROUP_ID=unique("group"))
        wait_for(partial(site.sql, counted, [readings]))
        bridge.kill()
    assert len(site.sql("SELECT 1 FROM webhook_events")) == 1
    assert site.get("/internal/rejected-events")["data"] == []
