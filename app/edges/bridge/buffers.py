"""Records that have been polled and not yet stored, by partition, so that a flood on one does not delay another."""

from collections import OrderedDict, deque
from itertools import islice
from typing import Any, NamedTuple

from app.edges.bridge.records import as_incoming
from app.workflows.intake.preparing import Candidate

_BATCH = 300
_RECORDS_OF_A_PARTITION = 1200
_BYTES_OF_A_RECORD = 700
"""Beside its value."""
_BYTES_OF_ALL = 24 * 1_048_576


class Waiting(NamedTuple):
    partition: Any
    offset: int
    candidate: Candidate | None
    """Null for a tombstone."""
    size: int


class Buffers:
    def __init__(self) -> None:
        self._by_partition: OrderedDict[Any, deque[Waiting]] = OrderedDict()
        """The one that has waited longest for its turn comes first."""
        self._bytes = 0

    def __bool__(self) -> bool:
        return bool(self._by_partition)

    def count(self, partition: Any) -> int:
        return len(self._by_partition.get(partition, ()))

    def first_offset(self, partition: Any, otherwise: int) -> int:
        records = self._by_partition.get(partition)
        return records[0].offset if records else otherwise

    def drop(self, partition: Any) -> None:
        self._bytes -= sum(record.size + _BYTES_OF_A_RECORD for record in self._by_partition.pop(partition, ()))

    def add(self, polled: dict[Any, list[Any]]) -> None:
        for partition, records in polled.items():
            if partition not in self._by_partition:
                self._by_partition[partition] = deque()
                self._by_partition.move_to_end(partition, last=False)
            for record in records:
                candidate = None if record.value is None else Candidate(as_incoming(record))
                size = len(record.value or b"")
                self._by_partition[partition].append(Waiting(partition, record.offset, candidate, size))
                self._bytes += size + _BYTES_OF_A_RECORD

    def full_partitions(self) -> set[Any]:
        most = 1 if self._bytes > _BYTES_OF_ALL else _RECORDS_OF_A_PARTITION
        return {partition for partition, records in self._by_partition.items() if len(records) >= most}

    def next_batch(self) -> list[Waiting]:
        """An equal part from each partition."""
        share = max(1, _BATCH // max(1, len(self._by_partition)))
        return [record for records in self._by_partition.values() for record in islice(records, share)]

    def remove(self, batch: list[Waiting], stored: int) -> None:
        """The first `stored` candidates of `batch` are in the database."""
        last = {}
        for record in batch:
            if record.candidate is not None and (stored := stored - 1) < 0:
                break
            last[record.partition] = self._by_partition[record.partition].popleft()
            self._bytes -= record.size + _BYTES_OF_A_RECORD
        for partition in last:
            if self._by_partition[partition]:
                self._by_partition.move_to_end(partition)
            else:
                del self._by_partition[partition]
