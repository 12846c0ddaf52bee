"""Turning Kafka records into candidates, each by the source that its topic belongs to."""

from collections.abc import Sequence

from app.domain.events.incoming import Incoming, Rejection
from app.domain.events.models import Reason, Source
from app.domain.sources.routing import SourceRules, source_of
from app.foundation.fields import id_from
from app.foundation.tracing import read_traceparent
from app.wire.protocols.envelope import Format
from app.wire.records import (
    Event,
    Fault,
    Reader,
    Record,
    RegistryUnavailable,
    Rejected,
    Skipped,
    position_of,
    reader_for,
)
from app.workflows.intake.preparing import Candidate, as_rejection


class NotReadableNow(Exception):
    """The record is not at fault, and must be read again later. The message is a whole sentence."""


def _traceparent_of(record: Record) -> str | None:
    for name, value in record.headers:
        if value and name.lower() in ("traceparent", "ce_traceparent"):
            return read_traceparent(value.decode("latin-1"))
    return None


def _as_candidate(event: Event, record: Record) -> Candidate:
    item = Incoming(
        type=event.type,
        data=event.data,
        source=Source.KAFKA,
        source_position=event.source_position,
        source_event_id=event.source_event_id,
        franchise_id=event.franchise_id,
        store_id=event.store_id,
        ordering_key=event.ordering_key,
        occurred_at=event.occurred_at,
        produced_at=event.produced_at,
        traceparent=_traceparent_of(record),
    )
    candidate = Candidate(item, format=Format.JSON, record=record, id_scope=event.id_scope)
    candidate.is_id_of_content = event.is_id_of_content
    if event.unread_time is not None:
        candidate.note = f'Its time, "{event.unread_time}", could not be read, so the record\'s timestamp was used.'
    return candidate


def _as_rejected(record: Record, rejection: Rejection, event: Event | None = None) -> Candidate:
    """`event` holds the fields that were read before the fault was found."""
    candidate = _as_candidate(event or Event(record.topic, record.value or b"", position_of(record)), record)
    candidate.format, candidate.rejection = None, rejection
    if candidate.item.ordering_key is None and record.key:  # A search for the key must find the record.
        candidate.item.ordering_key = id_from(record.key.decode(errors="backslashreplace"))
    return candidate


def read_record(reader: Reader, record: Record) -> Candidate | Skipped:
    """Raises NotReadableNow."""
    try:
        outcome = reader.read(record)
    except RegistryUnavailable as error:
        raise NotReadableNow(str(error)) from None
    except Exception as error:
        return _as_rejected(record, as_rejection(error))
    if isinstance(outcome, Event):
        return _as_candidate(outcome, record)
    if not isinstance(outcome, Rejected):
        return outcome
    rejection = Rejection(Reason(outcome.reason), outcome.detail)
    if outcome.reason != Fault.NO_FRANCHISE:
        return _as_rejected(record, rejection, outcome.event)
    candidate = _as_candidate(outcome.event, record)
    candidate.rejection_if_registered = rejection
    return candidate


class Sources:
    """The sources as they were at one moment."""

    def __init__(self, rules: Sequence[SourceRules]) -> None:
        self.rules = rules
        self._by_topic: dict[str, SourceRules | None] = {}
        self._readers: dict[int, Reader] = {}

    def of(self, topic: str) -> SourceRules | None:
        """Return the topic's source, even if that source is switched off."""
        if topic not in self._by_topic:
            self._by_topic[topic] = source_of(topic, self.rules)
        return self._by_topic[topic]

    def reader(self, source: SourceRules) -> Reader:
        """Raises NotReadableNow."""
        if source.id not in self._readers:
            try:
                self._readers[source.id] = reader_for(source.layout)
            except ValueError as error:
                raise NotReadableNow(f"The source {source.name} must be corrected: {error}.") from None
        return self._readers[source.id]
