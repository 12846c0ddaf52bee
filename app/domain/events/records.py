"""Storing a rejected Kafka record whole, so that it can be read again."""

from typing import Any

import msgspec

from app.wire.records import Record

Headers = list[tuple[str, bytes | None]]

read_headers = msgspec.json.Decoder(Headers).decode


def as_columns(record: Record) -> dict[str, Any]:
    """Return the record as columns of a rejected event, whose `source_position` holds the rest."""
    headers = msgspec.json.encode(record.headers).decode()
    return {"data": record.value, "record_key": record.key, "record_headers": headers}


def from_columns(row: Any) -> Record:
    topic, *numbers = row.source_position.rsplit(":", 3)
    partition, offset, timestamp = map(int, numbers)
    key = None if row.record_key is None else bytes(row.record_key)
    return Record(topic, partition, offset, timestamp, key, bytes(row.data), read_headers(row.record_headers))
