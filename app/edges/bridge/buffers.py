"""Records that have been polled and not yet stored, by partition, so that a flood on one does not delay another."""

from collections import OrderedDict, deque
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from typing import Any

from kafka import TopicPartition

from app.wire.records import Skipped
from app.workflows.intake.preparing import Candidate

_BATCH = 300
_RECORDS_OF_A_PARTITION = 1200
_BYTES_OF_A_RECORD = 700
"""Beside its key, value and headers."""
_BYTES_OF_ALL = 24 * 1_048_576


@dataclass(slots=True)
class Waiting:
    partition: TopicPartition
    record: Any
    size: int
    reading: Candidate | Skipped | None = None
    """Null until its turn has come."""


class Buffers:
    def __init__(self) -> None:
        self._by_partition: OrderedDict[TopicPartition, deque[Waiting]] = OrderedDict()
        """The one that has waited longest for its turn comes first."""
        self._bytes = 0
        self.parked: dict[TopicPartition, Any] = {}
        """For each partition whose next record cannot be read for now, that record alone."""

    def __bool__(self) -> bool:
        return bool(self._by_partition)

    def count(self, partition: TopicPartition) -> int:
        return len(self._by_partition.get(partition, ())) + (partition in self.parked)

    def first_offsets(self) -> dict[TopicPartition, int]:
        firsts = {partition: records[0].record for partition, records in self._by_partition.items()} | self.parked
        return {partition: record.offset for partition, record in firsts.items()}

    def add(self, polled: dict[TopicPartition, list[Any]]) -> None:
        for partition, records in polled.items():
            if partition not in self._by_partition:
                self._by_partition[partition] = deque()
                self._by_partition.move_to_end(partition, last=False)
            waiting = self._by_partition[partition]
            for record in records:
                size = record.serialized_key_size + record.serialized_value_size + record.serialized_header_size
                waiting.append(Waiting(partition, record, size + _BYTES_OF_A_RECORD))
                self._bytes += size + _BYTES_OF_A_RECORD

    def drop(self, partition: TopicPartition) -> None:
        self.parked.pop(partition, None)
        self._bytes -= sum(waiting.size for waiting in self._by_partition.pop(partition, ()))

    def park(self, first: Waiting) -> None:
        """The records after it are dropped, to leave the room to other partitions."""
        self.drop(first.partition)
        self.parked[first.partition] = first.record

    def unpark(self, but: Collection[TopicPartition]) -> None:
        self.add({partition: [self.parked.pop(partition)] for partition in self.parked.keys() - but})

    def full_partitions(self) -> set[TopicPartition]:
        most = 1 if self._bytes > _BYTES_OF_ALL else _RECORDS_OF_A_PARTITION
        return {partition for partition, records in self._by_partition.items() if len(records) >= most}

    def next_shares(self) -> list[list[Waiting]]:
        """An equal part from each partition."""
        share = max(1, _BATCH // max(1, len(self._by_partition)))
        return [list(islice(records, share)) for records in self._by_partition.values()]

    def remove(self, done: list[Waiting]) -> None:
        """They are the first of their partitions."""
        for waiting in done:
            self._bytes -= self._by_partition[waiting.partition].popleft().size
        for partition in dict.fromkeys(waiting.partition for waiting in done):
            if self._by_partition[partition]:
                self._by_partition.move_to_end(partition)
            else:
                del self._by_partition[partition]
