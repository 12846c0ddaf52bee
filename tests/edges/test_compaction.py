"""Topics that the real broker's log cleaner has compacted."""

import json

import confluent_kafka
import pytest
from kafka import KafkaAdminClient
from kafka.record import MemoryRecords

from app.edges.embedded.servers import Kafka
from tests.support.waiting import wait_for

TOPIC = "order.paid"
_EAGER_CLEANING = {
    "cleanup.policy": "compact",
    "segment.ms": "100",
    "delete.retention.ms": "0",
    "min.cleanable.dirty.ratio": "0",
}


def has_empty_control_batch(kafka):
    try:
        segments = [path.read_bytes() for path in (kafka.folder / "data" / f"{TOPIC}-0").glob("*.log")]
    except FileNotFoundError:  # The cleaner is replacing a segment.
        return False
    batches = (batch for segment in segments for batch in MemoryRecords(segment))
    return any(batch.is_control_batch and not batch.records_count for batch in batches)


def write(producer, order_id):
    producer.produce(TOPIC, json.dumps({"franchise_id": "f-1", "order_id": order_id}), order_id)
    assert producer.flush(30) == 0


@pytest.mark.long
def test_the_bridge_and_a_preview_read_past_a_control_batch_that_compaction_emptied(tmp_path, new_site):
    with Kafka(tmp_path / "kafka", {"log.cleaner.backoff.ms": "100"}) as kafka:
        with KafkaAdminClient(bootstrap_servers=kafka.url) as admin:
            topic = {"num_partitions": 1, "replication_factor": 1, "configs": _EAGER_CLEANING}
            admin.create_topics({TOPIC: topic}, wait_for_metadata=True)
        plain = confluent_kafka.Producer({"bootstrap.servers": kafka.url})
        crashed, restarted = (
            confluent_kafka.Producer({"bootstrap.servers": kafka.url, "transactional.id": "till"}) for _ in range(2)
        )
        write(plain, "before")
        crashed.init_transactions(60)
        crashed.begin_transaction()
        write(crashed, "aborted")
        restarted.init_transactions(60)
        # Only a new record rolls a segment, and the cleaner leaves the newest segment alone.
        wait_for(lambda: write(plain, "after") or has_empty_control_batch(kafka), 60)

        site = new_site("web", "bridge", KAFKA_BOOTSTRAP_SERVERS=kafka.url)
        keys = "SELECT DISTINCT ordering_key FROM webhook_events ORDER BY 1"
        wait_for(lambda: [row["ordering_key"] for row in site.sql(keys)] == ["after", "before"])
        previewed = site.post("/internal/kafka-sources/preview", {"topic_pattern": TOPIC, "require_franchise": False})
        assert "after" in {row["event"]["ordering_key"] for row in previewed["data"]}
