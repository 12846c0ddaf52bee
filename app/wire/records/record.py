"""A Kafka record, as its producer wrote it."""

from collections.abc import Sequence
from typing import NamedTuple


class Record(NamedTuple):
    """kafka-python's ConsumerRecord has these names too, and can be passed as it is."""

    topic: str
    partition: int
    offset: int
    timestamp: int
    """Unix milliseconds, or -1."""
    key: bytes | None
    value: bytes | None
    headers: Sequence[tuple[str, bytes | None]] = ()


def position_of(record: Record) -> str:
    # With the timestamp, so that a topic which is deleted and made again does not seem to repeat itself.
    return f"{record.topic}:{record.partition}:{record.offset}:{record.timestamp}"
