"""A Kafka record, as its producer wrote it."""

from collections.abc import Sequence
from typing import NamedTuple


class Record(NamedTuple):
    """kafka-python's ConsumerRecord has these names too, and can be passed as it is."""

    topic: str
    partition: int
    offset: int
    timestamp: int
    """This is in Unix milliseconds, or -1 if the record has none."""
    key: bytes | None
    value: bytes | None
    headers: Sequence[tuple[str, bytes | None]] = ()


def position_of(record: Record) -> str:
    # The timestamp is included, so that the records of a topic that was deleted and made again are not repeats.
    return f"{record.topic}:{record.partition}:{record.offset}:{record.timestamp}"
