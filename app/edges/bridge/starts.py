"""Where a partition that the group has not read begins."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from kafka import TopicPartition

from app.domain.sources.routing import SourceRules
from app.foundation.settings import get_settings
from app.wire.broker.consumers import GroupMember
from app.workflows.intake.kafka_offsets import read_first_ends, store_first_ends

KAFKA_WAIT_MS = 5000

Start = datetime | Literal["earliest", "latest"]


def start_of(source: SourceRules) -> Start:
    return get_settings().kafka_auto_offset_reset if source.is_built_in else source.start_at or "earliest"


class Starts:
    """`latest` is the end of each partition when the pattern was first used. A newer partition starts at 0."""

    def __init__(self, consumer: GroupMember) -> None:
        self._consumer = consumer
        self._first_ends: dict[str, dict[str, int]] = {}
        if get_settings().kafka_auto_offset_reset == "latest":
            self._first_ends = read_first_ends()
            self._store_ends_once(get_settings().kafka_topic_pattern)

    def _store_ends_once(self, pattern: re.Pattern[str]) -> None:
        if pattern.pattern in self._first_ends:
            return
        consumer = self._consumer
        topics = filter(pattern.fullmatch, consumer.topics())
        partitions = [TopicPartition(topic, n) for topic in topics for n in consumer.partitions_for_topic(topic)]
        names = {partition: self._name(partition) for partition in partitions}
        ends = consumer.end_offsets(partitions, timeout_ms=KAFKA_WAIT_MS)
        store_first_ends(pattern.pattern, {names[partition]: end for partition, end in ends.items()})
        self._first_ends = read_first_ends()  # Another bridge may have been quicker.

    def _name(self, partition: TopicPartition) -> str:
        return f"{partition.topic}:{partition.partition}:{self._consumer.topic_id(partition.topic)}"

    def _first_end(self, partition: TopicPartition) -> int:
        for pattern, ends in self._first_ends.items():
            if re.fullmatch(pattern, partition.topic):
                return ends.get(self._name(partition), 0)
        return 0

    def find_offsets(self, partitions: Sequence[TopicPartition], start: Start) -> dict[TopicPartition, int]:
        """Raises KafkaError."""
        consumer = self._consumer
        firsts: dict[TopicPartition, int] = consumer.beginning_offsets(partitions, timeout_ms=KAFKA_WAIT_MS)
        if start == "earliest":
            return firsts
        # Before the search by time, so that a record which comes between the two is not passed over.
        ends = consumer.end_offsets(partitions, timeout_ms=KAFKA_WAIT_MS)
        if isinstance(start, datetime):
            times = dict.fromkeys(partitions, max(0, int(start.timestamp() * 1000)))
            found = consumer.offsets_for_times(times, timeout_ms=KAFKA_WAIT_MS)
            return {partition: record.offset if record else ends[partition] for partition, record in found.items()}
        stored = {partition: self._first_end(partition) for partition in partitions}
        return {key: end if firsts[key] <= end <= ends[key] else firsts[key] for key, end in stored.items()}
