"""Remembering which Kafka records were erased, since the broker still has them and they may be read again."""

from collections import defaultdict
from collections.abc import Iterable

from app.domain.erasures.models import ErasedRecords
from app.foundation.database import db
from app.foundation.statements import Runner, as_rows, run_in_session
from app.wire.records import Record, position_of

_FIND_POSITIONS = """
    SELECT concat_ws(':', r.topic, r.partition, erased.record_offset, erased.record_timestamp) AS position
    FROM json_to_recordset(%(ranges)s) AS r(topic text, partition bigint, low bigint, high bigint)
    CROSS JOIN LATERAL (
        SELECT offsets, timestamps FROM webhook_erased_records
        WHERE topic = r.topic AND partition = r.partition AND last_offset >= r.low AND offsets[1] <= r.high
        OFFSET 0) overlapping
    CROSS JOIN LATERAL unnest(offsets, timestamps) AS erased(record_offset, record_timestamp)
    WHERE erased.record_offset BETWEEN r.low AND r.high"""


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
            timestamps=[timestamp for _, timestamp in sorted(records)],
        )
        for (topic, partition), records in by_partition.items()
    )


def find_erased_positions(run: Runner, records: Iterable[Record]) -> set[str]:
    """Return the erased positions within the records' range of offsets, with one index probe for each partition."""
    offsets: dict[tuple[str, int], list[int]] = defaultdict(list)
    for record in records:
        offsets[record.topic, record.partition].append(record.offset)
    ranges = [
        {"topic": topic, "partition": partition, "low": min(found), "high": max(found)}
        for (topic, partition), found in offsets.items()
    ]
    return {row.position for row in run(_FIND_POSITIONS, ranges=as_rows(ranges))} if ranges else set()


def was_erased(record: Record) -> bool:
    return position_of(record) in find_erased_positions(run_in_session, [record])
