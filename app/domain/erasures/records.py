"""Remembering which Kafka records were erased, since the broker still has them and a preview reads them again."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import any_, literal, select

from app.domain.erasures.models import ErasedRecords
from app.foundation.database import db
from app.wire.records import Record


def remember_erased_records(source_positions: Iterable[str]) -> None:
    by_partition: dict[tuple[str, int], list[tuple[int, int]]] = defaultdict(list)
    for position in source_positions:
        topic, partition, offset, timestamp = position.rsplit(":", 3)
        by_partition[topic, int(partition)].append((int(offset), int(timestamp)))
    db.session.add_all(
        ErasedRecords(
            topic=topic,
            partition=partition,
            offsets=sorted(offset for offset, _ in records),
            last_offset=max(offset for offset, _ in records),
            last_timestamp=max(timestamp for _, timestamp in records),
        )
        for (topic, partition), records in by_partition.items()
    )


def was_erased(record: Record) -> bool:
    found = select(ErasedRecords.id).where(
        ErasedRecords.topic == record.topic,
        ErasedRecords.partition == record.partition,
        ErasedRecords.last_offset >= record.offset,
        ErasedRecords.last_timestamp >= record.timestamp,
        literal(record.offset) == any_(ErasedRecords.offsets),
    )
    return db.session.scalar(found.limit(1)) is not None
