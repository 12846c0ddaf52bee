"""Where each partition is read from, and what is committed for it.

A committed offset carries its topic's id, so that an offset in a deleted topic of that name is not trusted. Until a
record has been read, the offset also carries the start that chose it, so that a change of that start still applies.
"""

import logging
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import parse_qsl, urlencode

from kafka import TopicPartition
from kafka.errors import KafkaError, LogTruncationError, OffsetOutOfRangeError, TopicAuthorizationFailedError
from kafka.structs import OffsetAndMetadata

from app.edges.bridge.buffers import Buffers
from app.edges.bridge.holds import Holds, describe_fault
from app.edges.bridge.starts import KAFKA_WAIT_MS, Start, Starts, start_of
from app.foundation.database import DATABASE_UNAVAILABLE
from app.foundation.logs import first_line
from app.wire.broker.consumers import GroupMember
from app.workflows.intake.kafka_offsets import report_missed
from app.workflows.intake.records import Sources

log = logging.getLogger(__name__)

_NO_EPOCH = -1
_FUTURE_START = "ahead"
"""This label stands for a start time that has not come yet."""


@dataclass(slots=True)
class _Place:
    topic_id: str
    offset: int
    """The bridge began to read at this offset."""
    start: str = ""
    """This labels the start that chose the offset. It is empty if the group had read up to the offset."""
    committed: int | None = None

    def start_if_unread(self, offset: int) -> str:
        return self.start if offset == self.offset else ""


def _label(start: Start) -> str:
    if isinstance(start, datetime):
        return _FUTURE_START if start > datetime.now(UTC) else start.astimezone(UTC).isoformat()
    return start


class Offsets:
    def __init__(self, consumer: GroupMember, buffers: Buffers, holds: Holds, sources: Sources) -> None:
        self._consumer, self._buffers, self._holds, self._sources = consumer, buffers, holds, sources
        self._starts = Starts(consumer)
        self._places: dict[TopicPartition, _Place] = {}
        self._invalid_commits: set[TopicPartition] = set()
        """The committed offsets of these partitions are not in their logs."""
        self.switched_off: set[TopicPartition] = set()
        """These partitions have a source that is off or deleted, or a start that has not come yet.

        They stay assigned, since Kafka soon forgets a group's offsets for a topic that it no longer subscribes to.
        """

    def use(self, sources: Sources) -> None:
        """Switch to `sources`. Records that were polled under the earlier sources are fetched again."""
        self._sources = sources
        self.review()
        for partition, offset in self._buffers.first_offsets().items():
            self._buffers.drop(partition)
            self._consumer.seek(partition, offset)

    def place(self, partitions: set[TopicPartition]) -> None:
        """Give a position to partitions that have none."""
        for partition in partitions & self._places.keys():
            self._forget(partition)
        due = {
            key
            for key in partitions - self._holds.backing_off()
            if self._consumer.has_leader(key) and self._sources.of(key.topic)
        }
        try:
            unread: defaultdict[Start, list[TopicPartition]] = defaultdict(list)
            committed = self._consumer.committed_offsets(due - self._invalid_commits, KAFKA_WAIT_MS)
            for partition in due:
                if place := self._resume(partition, committed.get(partition)):
                    self._begin(partition, place)
                elif source := self._sources.of(partition.topic):
                    unread[start_of(source)].append(partition)
            for start, group in unread.items():
                self._begin_unread(group, start)
        except KafkaError as error:
            self._holds.add(due - self._places.keys(), describe_fault(error))

    def _resume(self, partition: TopicPartition, committed: Any) -> _Place | None:
        if committed is None:
            return None
        notes = dict(parse_qsl(committed.metadata or ""))
        place = _Place(notes.get("topic_id", ""), committed.offset, notes.get("start", ""), committed.offset)
        if self._is_outdated(partition, place, place.offset):
            return None
        place.topic_id = self._consumer.topic_id(partition.topic)
        return place

    def _begin_unread(self, partitions: list[TopicPartition], start: Start) -> None:
        label = _label(start)
        topic_ids = {partition: self._consumer.topic_id(partition.topic) for partition in partitions}
        for partition, offset in self._starts.find_offsets(partitions, start).items():
            self._begin(partition, _Place(topic_ids[partition], offset, label))

    def _begin(self, partition: TopicPartition, place: _Place) -> None:
        self._consumer.seek(partition, place.offset)
        self._places[partition] = place
        self._invalid_commits.discard(partition)
        if self._is_switched_off(partition):
            self.switched_off.add(partition)
            self._consumer.pause(partition)

    def _is_switched_off(self, partition: TopicPartition) -> bool:
        source = self._sources.of(partition.topic)
        return source is None or not source.is_active or self._places[partition].start == _FUTURE_START

    def _is_outdated(self, partition: TopicPartition, place: _Place, offset: int) -> bool:
        topic_id = self._consumer.topic_id(partition.topic)
        if topic_id and place.topic_id and topic_id != place.topic_id:
            return True
        start, source = place.start_if_unread(offset), self._sources.of(partition.topic)
        # KAFKA_AUTO_OFFSET_RESET says where a new group starts, so changing it to `latest` skips nothing.
        return bool(start) and source is not None and _label(start_of(source)) not in (start, "latest")

    def _forget(self, partition: TopicPartition) -> None:
        self._places.pop(partition, None)
        self.switched_off.discard(partition)
        self._buffers.drop(partition)
        self._consumer.forget_position(partition)

    def _start_again(self, partition: TopicPartition) -> None:
        self._forget(partition)
        self._invalid_commits.add(partition)

    def review(self) -> None:
        """Forget the partitions that are no longer assigned, or whose topic or start has changed."""
        positions = self._consumer.positions()
        self._invalid_commits &= self._consumer.assignment()
        for partition, place in list(self._places.items()):
            if partition not in positions:
                self._forget(partition)
            elif self._is_outdated(partition, place, positions[partition]):
                self._start_again(partition)
        self.switched_off = set(filter(self._is_switched_off, self._places))

    def recover(self, faults: dict[TopicPartition, Exception]) -> None:
        """Move each failed partition to an offset that exists, or hold it if its offset was not the cause."""
        self.review()
        for partition in faults.keys() & self._places.keys():
            try:
                self._recover(partition, faults[partition])
            except (KafkaError, KeyError, *DATABASE_UNAVAILABLE) as error:
                self._holds.add([partition], describe_fault(error))

    def _recover(self, partition: TopicPartition, fault: Exception) -> None:
        if not isinstance(fault, OffsetOutOfRangeError | LogTruncationError):
            self._holds.add([partition], describe_fault(fault))
            return
        position = self._consumer.positions()[partition]
        first = self._consumer.beginning_offsets([partition], timeout_ms=KAFKA_WAIT_MS)[partition]
        if position < first:
            report_missed(partition.topic, partition.partition, position, first)
            self._consumer.seek(partition, first)
            return
        log.warning("Partition %d of %s no longer reaches offset %d", partition.partition, partition.topic, position)
        shared_end = fault.divergent_offsets[partition] if isinstance(fault, LogTruncationError) else None
        # Without a topic's id, a log that lost its end cannot be told from a new one.
        if shared_end and self._places[partition].topic_id:
            self._consumer.seek(partition, shared_end.offset)
        else:
            self._start_again(partition)

    def commit(self) -> None:
        """Commit, for each partition, the first offset whose record is not yet in the database."""
        self.review()
        offsets = {}
        for partition, offset in (self._consumer.positions() | self._buffers.first_offsets()).items():
            place = self._places[partition]
            if offset != place.committed:
                notes = urlencode({"topic_id": place.topic_id, "start": place.start_if_unread(offset)})
                offsets[partition] = OffsetAndMetadata(offset, notes, _NO_EPOCH)
        try:
            if offsets:
                self._consumer.commit(offsets, timeout_ms=KAFKA_WAIT_MS)
        except TopicAuthorizationFailedError:
            pass  # Kafka took the other topics' offsets. The next fetch is refused too, and reports the cause.
        except KafkaError as error:
            log.warning("Could not commit offsets yet: %s", first_line(error))
            return
        for partition, committed in offsets.items():
            self._places[partition].committed = committed.offset
