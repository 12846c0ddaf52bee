"""Which previewed records hold content that has been erased. The broker keeps such a record until its own retention."""

from collections.abc import Iterator
from contextlib import suppress

from app.domain.erasures.records import was_erased
from app.domain.events.queries import registered_spelling
from app.foundation.database import db
from app.wire.records import Reader, Record, Skipped
from app.workflows.intake.records import NotReadableNow, Sources, read_record
from app.workflows.source_previews.repeats import find_stored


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


def is_erased(record: Record, draft_reader: Reader, sources: Sources) -> bool:
    """A repeat of an erased record is at another offset, and is known by its id. Raises NotReadableNow."""
    is_at_erased_offset = was_erased(record)
    db.session.commit()
    return is_at_erased_offset or any(
        _repeats_an_erased_event(record, reader) for reader in _readers(record, draft_reader, sources)
    )
