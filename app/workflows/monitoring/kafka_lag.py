"""Asking Kafka itself how much the bridges have yet to read."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from kafka import KafkaAdminClient, TopicPartition
from kafka.errors import CoordinatorNotAvailableError

from app.domain.sources.routing import SourceRules, source_of
from app.foundation.settings import get_settings
from app.wire.broker.consumers import Consumer
from app.wire.broker.options import kafka_options


class Lag(NamedTuple):
    topics: int
    records: int


def measure_lag(sources: Sequence[SourceRules]) -> Lag:
    """Measures the lag of the topics whose source is on. Raises KafkaError."""
    settings = get_settings()
    with Consumer(
        **kafka_options(), enable_auto_commit=False, allow_auto_create_topics=False, isolation_level="read_committed"
    ) as consumer:
        topics = {
            topic: found for topic in consumer.topics() if (found := source_of(topic, sources)) and found.is_active
        }
        partitions = [TopicPartition(topic, n) for topic in topics for n in consumer.partitions_for_topic(topic)]
        starts, ends = consumer.beginning_offsets(partitions), consumer.end_offsets(partitions)
        times = {key: max(0, int(at.timestamp() * 1000)) for key in partitions if (at := topics[key.topic].start_at)}
        by_time = {
            key: first.offset if first else ends[key] for key, first in consumer.offsets_for_times(times).items()
        }
    if starts == ends:
        return Lag(len(topics), 0)
    committed: dict[Any, Any] = {}
    # A cluster on which no group has ever read has no coordinator yet.
    with suppress(CoordinatorNotAvailableError), KafkaAdminClient(**kafka_options()) as admin:
        committed = admin.list_group_offsets(settings.kafka_group_id)[settings.kafka_group_id]
    read_to = {
        key: max(starts[key], committed[key].offset if key in committed else by_time.get(key, 0)) for key in partitions
    }
    return Lag(len(topics), sum(max(0, ends[key] - read_to[key]) for key in partitions))
