"""The newest records of some topics.

Kafka reads only forwards, and an offset may hold no record, as after compaction or a transaction. So each partition is
read in ranges of offsets, each longer and further from the end, for as long as its records are among the newest.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain, zip_longest
from typing import Any, NamedTuple, TypeVar

from kafka import TopicPartition
from kafka.errors import KafkaTimeoutError

from app.wire.broker.read_only import ReadOnlyClient, read_only_client

MAX_SECONDS = 5
MAX_BYTES = 16 * 1_048_576
MAX_PARTITIONS = 200
_RANGE_LENGTHS = (2, 6, 24, 96, 384, 1536)

Item = TypeVar("Item")


class Sample(NamedTuple):
    topics: list[str]
    """These are all the wanted topics, including those without records."""
    other_topics: list[str]
    records: list[Any]
    """The newest record comes first."""
    is_partial: bool = False
    """This is true if a limit was reached, so that there may be newer records."""


def _round_robin(items: Iterable[Item], group_of: Callable[[Item], str]) -> list[Item]:
    """Return the first item of each group, then the second of each, and so on."""
    groups = defaultdict(list)
    for item in items:
        groups[group_of(item)].append(item)
    return [item for item in chain.from_iterable(zip_longest(*groups.values())) if item is not None]


def _newest_first(records: Iterable[Any]) -> list[Any]:
    return sorted(records, key=lambda record: (record.timestamp, record.offset), reverse=True)


class _Reader:
    def __init__(self, kafka: ReadOnlyClient, count: int) -> None:
        self._kafka, self._count, self._bytes = kafka, count, 0
        self.records: list[Any] = []
        self.is_partial = False

    def read_backwards(self, partitions: list[TopicPartition]) -> None:
        firsts = self._kafka.beginning_offsets(partitions, self._kafka.ms_left())
        ends = self._kafka.end_offsets(partitions, self._kafka.ms_left())
        filled = _round_robin((key for key in partitions if ends[key] > firsts[key]), lambda key: key.topic)
        self.is_partial = len(filled) > MAX_PARTITIONS
        ends = {key: ends[key] for key in filled[:MAX_PARTITIONS]}
        for length in _RANGE_LENGTHS:
            starts = {key: max(firsts[key], end - length) for key, end in ends.items()}
            is_whole = self._read_between(starts, ends)
            too_old = self._drop_older()
            ends = {key: start for key, start in starts.items() if start > firsts[key] and key not in too_old}
            self.is_partial |= not is_whole
            if not ends or not is_whole:
                break

    def _read_between(self, starts: dict[TopicPartition, int], ends: dict[TopicPartition, int]) -> bool:
        """Return False if the limit on time or bytes was reached first."""
        kafka, unfinished = self._kafka, set(starts)
        kafka.assign(list(starts))
        kafka.resume(*starts)
        for key, start in starts.items():
            kafka.seek(key, start)
        while unfinished and kafka.ms_left() and self._bytes < MAX_BYTES:
            for key, records in kafka.poll(timeout_ms=min(50, kafka.ms_left())).items():
                self._keep(record for record in records if record.offset < ends[key])
            finished = {key for key in unfinished if (kafka.position(key, timeout_ms=0) or 0) >= ends[key]}
            kafka.pause(*finished)
            unfinished -= finished
        return not unfinished

    def _keep(self, records: Iterable[Any]) -> None:
        for record in records:
            self.records.append(record)
            self._bytes += record.serialized_key_size + record.serialized_value_size + record.serialized_header_size

    def _drop_older(self) -> set[TopicPartition]:
        """Keep an equal share from each topic. Return the partitions that had a record dropped."""
        ranked = _round_robin(_newest_first(self.records), lambda record: record.topic)
        self.records = _newest_first(ranked[: self._count])
        return {TopicPartition(record.topic, record.partition) for record in ranked[self._count :]}


def read_newest(is_wanted: Callable[[str], object], count: int) -> Sample:
    """Read up to `count` records, leaving out those of uncommitted transactions. Raises Unavailable."""
    with read_only_client(MAX_SECONDS) as kafka:
        every_topic = kafka.topics()
        topics = sorted(topic for topic in every_topic if kafka.ms_left() and is_wanted(topic))
        partitions = [TopicPartition(topic, n) for topic in topics for n in sorted(kafka.partitions_for_topic(topic))]
        reader = _Reader(kafka, count)
        reader.read_backwards(partitions)
        if not reader.records and not kafka.ms_left():
            raise KafkaTimeoutError
    return Sample(topics, sorted(every_topic.difference(topics)), reader.records, reader.is_partial)
