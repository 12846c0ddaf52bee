"""A Kafka record as an incoming event. Intake reads the ids inside it; these are the fallbacks."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from app.domain.events.incoming import Incoming
from app.domain.events.models import Source
from app.foundation.fields import id_from


def as_incoming(record: Any) -> Incoming:
    # With the timestamp, so that a topic which is deleted and made again does not seem to repeat itself.
    position = f"{record.topic}:{record.partition}:{record.offset}:{record.timestamp}"
    produced_at = None
    if record.timestamp > 0:
        with suppress(ValueError, OverflowError):
            produced_at = datetime.fromtimestamp(record.timestamp / 1000, UTC)
    return Incoming(
        type=record.topic,
        data=bytes(record.value),
        source=Source.KAFKA,
        source_position=position,
        source_event_id=id_from(position),
        ordering_key=id_from(bytes(record.key).decode(errors="backslashreplace")) if record.key else None,
        occurred_at=produced_at,
        produced_at=produced_at,
    )
