"""Which previewed records hold content that has been erased. The broker keeps such a record until its own retention."""

import sys
from collections.abc import Iterator
from contextlib import suppress

from app.domain.erasures.records import was_erased
from app.domain.events.queries import registered_spelling
from app.foundation.database import db
from app.wire.records import Reader, Record, Skipped
from app.workflows.erasure.sought import was_sought
from app.workflows.intake.records import NotReadableNow, Sources, read_record
from app.workflows.source_previews.repeats import find_stored
from app.workflows.source_previews.views import show_record


def _readers(record: Record, draft_reader: Reader, sources: Sources) -> Iterator[Reader]:
    yield draft_reader
    if source := sources.of(record.topic):
        with suppress(NotReadableNow):
            yield sources.reader(source)


def _repeats_an_erased_event(record: Record, reader: Reader) -> bool:
    candidate = read_record(reader, record)
    if isinstance(candidate, Skipped):
        return False
    candidate.item.type = registered_spelling(candidate.item.type) or candidate.item.type
    digest = candidate.digest()
    first = find_stored(digest) if digest else None
    db.session.commit()
    return first is not None and first.is_erased


def _texts_of(record: Record, reader: Reader) -> Iterator[str]:
    shown = show_record(reader, record, max_value_bytes=sys.maxsize)
    yield from filter(None, (shown.key, shown.value, *(header.value for header in shown.headers)))


def is_erased(record: Record, draft_reader: Reader, sources: Sources) -> bool:
    """A repeat is known by its id, and a record that was never stored by its values. Raises NotReadableNow."""
    is_at_erased_offset = was_erased(record)
    db.session.commit()
    return (
        is_at_erased_offset
        or any(_repeats_an_erased_event(record, reader) for reader in _readers(record, draft_reader, sources))
        or was_sought(_texts_of(record, draft_reader), record.timestamp)
    )
