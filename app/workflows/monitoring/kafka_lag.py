"""Asking Kafka itself how much the bridges have yet to read."""

from contextlib import suppress
from typing import Any, NamedTuple

from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition
from kafka.errors import CoordinatorNotAvailableError

from app.foundation.kafka_options import kafka_options
from app.foundation.settings import get_settings


class Lag(NamedTuple):
    topics: int
    records: int


def measure_lag() -> Lag:
    """Raises KafkaError."""
    settings = get_settings()
    with KafkaConsumer(
        **kafka_options(), enable_auto_commit=False, allow_auto_create_topics=False, isolation_level="read_committed"
    ) as consumer:
        topics = [topic for topic in consumer.topics() if settings.kafka_topic_pattern.fullmatch(topic)]
        partitions = [TopicPartition(topic, n) for topic in topics for n in consumer.partitions_for_topic(topic)]
        starts, ends = consumer.beginning_offsets(partitions), consumer.end_offsets(partitions)
    if starts == ends:
        return Lag(len(topics), 0)
    committed: dict[Any, Any] = {}
    # A cluster on which no group has ever read has no coordinator yet.
    with suppress(CoordinatorNotAvailableError), KafkaAdminClient(**kafka_options()) as admin:
        committed = admin.list_group_offsets(settings.kafka_group_id)[settings.kafka_group_id]
    read_to = {key: max(starts[key], committed[key].offset if key in committed else 0) for key in partitions}
    return Lag(len(topics), sum(max(0, ends[key] - read_to[key]) for key in partitions))
