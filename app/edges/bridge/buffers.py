"""Records that have been polled and not yet stored, by partition, so that a flood on one does not delay another."""

from collections import OrderedDict, deque
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from typing import Any

from kafka import TopicPartition

from app.wire.records import Skipped
from app.workflows.intake.preparing import Candidate

_MAX_BATCH = 300
_MAX_RECORDS_OF_A_PARTITION = 1200
_OVERHEAD_OF_A_RECORD = 700
"""A record takes about this many bytes of memory beside its key, value and headers."""
_MAX_BYTES = 24 * 1_048_576


@dataclass(slots=True)
class BufferedRecord:
    partition: TopicPartition
    record: Any
    size: int
    reading: Candidate | Skipped | None = None
    """This is None until the record has been decoded."""


class Buffers:
    def __init__(self) -> None:
        self._by_partition: OrderedDict[TopicPartition, deque[BufferedRecord]] = OrderedDict()
        """The partition that has waited longest for its turn comes first."""
        self._bytes = 0
        self.parked: dict[TopicPartition, Any] = {}
        """A partition whose next record cannot be read for now keeps only that record, here."""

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
            buffered = self._by_partition[partition]
            for record in records:
                size = record.serialized_key_size + record.serialized_value_size + record.serialized_header_size
                buffered.append(BufferedRecord(partition, record, size + _OVERHEAD_OF_A_RECORD))
                self._bytes += size + _OVERHEAD_OF_A_RECORD

    def drop(self, partition: TopicPartition) -> None:
        self.parked.pop(partition, None)
        self._bytes -= sum(buffered.size for buffered in self._by_partition.pop(partition, ()))

    def park(self, first: BufferedRecord) -> None:
        """Keep `first`, and drop the records after it to leave their memory to other partitions."""
        self.drop(first.partition)
        self.parked[first.partition] = first.record

    def unpark(self, except_for: Collection[TopicPartition]) -> None:
        self.add({partition: [self.parked.pop(partition)] for partition in self.parked.keys() - except_for})

    def full_partitions(self) -> set[TopicPartition]:
        limit = 1 if self._bytes > _MAX_BYTES else _MAX_RECORDS_OF_A_PARTITION
        return {partition for partition, records in self._by_partition.items() if len(records) >= limit}

    def next_shares(self) -> list[list[BufferedRecord]]:
        """Return the next batch, which has an equal share of records from each partition."""
        share = max(1, _MAX_BATCH // max(1, len(self._by_partition)))
        return [list(islice(records, share)) for records in self._by_partition.values()]

    def remove(self, done: list[BufferedRecord]) -> None:
        """The records in `done` must be the first ones of their partitions."""
        for buffered in done:
            self._bytes -= self._by_partition[buffered.partition].popleft().size
        for partition in dict.fromkeys(buffered.partition for buffered in done):
            if self._by_partition[partition]:
                self._by_partition.move_to_end(partition)
            else:
                del self._by_partition[partition]
