"""Passing the newest records through the bridge's own steps, up to the one that stores."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from app.domain.events.incoming import Rejection
from app.domain.sources.counts import RecordOutcome
from app.domain.sources.inputs import SourceDraft
from app.domain.sources.routing import SourceRules, read_sources
from app.errors import Unavailable, phrase_of
from app.foundation.content import Content
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.runtime import let_others_run
from app.foundation.statements import run_alone
from app.foundation.topic_patterns import match_topic
from app.wire.records import Layout, Reader, Record, Skipped, reader_for
from app.workflows.intake.batches import MAX_BATCH_ROWS
from app.workflows.intake.preparing import prepare
from app.workflows.intake.records import NotReadableNow, Sources, read_record
from app.workflows.source_previews.erased import is_erased
from app.workflows.source_previews.notes import find_notes
from app.workflows.source_previews.repeats import Repeats
from app.workflows.source_previews.views import PreviewedRecord, SourcePreview, show_event, show_record, withhold

USUAL_RECORDS = 20
_MAX_SECONDS = 5
"""The time allowed for trying the records, once they have been fetched."""


def _judge(reader: Reader, record: Record, repeats: Repeats) -> dict[str, Any]:
    candidate = read_record(reader, record)
    if isinstance(candidate, Skipped):
        return {"outcome": RecordOutcome.SKIPPED, "detail": candidate.detail}
    prepare([candidate], MAX_BATCH_ROWS, afresh=True)
    try:
        if candidate.rejection:
            raise candidate.rejection
        repeat = repeats.judge(candidate, f"record at offset {record.offset} of {record.topic}:{record.partition}")
    except Rejection as rejection:
        return {"outcome": RecordOutcome.REJECTED, "reason": rejection.reason, "detail": rejection.detail}
    note = Phrase("event_note", quote=candidate.note) if candidate.note else None
    return {"outcome": RecordOutcome.ACCEPTED, "detail": repeat or note, "event": show_event(candidate.item)}


def _try_records(reader: Reader, records: Sequence[Record], sources: Sources) -> list[PreviewedRecord]:
    """Try as many records as there is time for, oldest first as the bridge would."""
    tried, repeats, deadline = [], Repeats(), time.monotonic() + _MAX_SECONDS
    for record in reversed(records):
        place = {"topic": record.topic, "partition": record.partition, "offset": record.offset}
        previewed = PreviewedRecord(**place, **_judge(reader, record, repeats), record=show_record(reader, record))
        tried.append(withhold(previewed) if is_erased(record, reader, sources) else previewed)
        if time.monotonic() > deadline:
            break
        let_others_run()
    return tried[::-1]


def _is_saved_as(source: SourceRules, draft: SourceDraft, source_id: int | None) -> bool:
    return source.id == source_id if source_id else source.name.lower() == (draft.name or "").lower()


def preview_source(draft: SourceDraft, count: int = USUAL_RECORDS, source_id: int | None = None) -> SourcePreview:
    """The draft changes the source with this id, or else the one with its name, or is new. Raises Unavailable."""
    from app.wire.broker.newest import read_newest  # Kafka's client is 9 MB, and most web processes never need it.

    db.session.commit()
    sample = read_newest(partial(match_topic, draft.topic_pattern), count)
    sources = read_sources(run_alone)
    try:
        tried = _try_records(reader_for(Layout.of(draft)), sample.records, Sources(sources))
    except NotReadableNow as error:
        raise Unavailable(Phrase("preview_would_wait", cause=phrase_of(error))) from None
    sample = sample._replace(is_partial=sample.is_partial or len(tried) < len(sample.records))
    saved = next((source for source in sources if _is_saved_as(source, draft, source_id)), None)
    records = Content[list[PreviewedRecord]](
        lambda: tried, blank=[], about=Kind.KAFKA_SOURCE.show(source_id) if source_id else None
    )
    return SourcePreview(data=records, topics=sample.topics, notes=list(find_notes(draft, saved, sources, sample)))
