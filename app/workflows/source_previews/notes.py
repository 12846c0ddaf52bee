"""Notes on what would keep a source from reading records, beyond the outcome of each record."""

import difflib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from app.domain.sources.inputs import EARLIEST, SourceDraft
from app.domain.sources.routing import SourceRules, source_of
from app.foundation.phrases import Phrase

if TYPE_CHECKING:
    from app.wire.broker.newest import Sample

_MAX_NAMED_TOPICS = 5


def _describe_no_match(pattern: str, topics: Sequence[str]) -> Phrase:
    nearest = difflib.get_close_matches(pattern.replace("\\", ""), topics, n=1)
    return Phrase("preview_no_topic_but_near", nearest=nearest[0]) if nearest else Phrase("preview_no_topic")


def _is_of_built_in(topic: str, sources: Sequence[SourceRules]) -> bool:
    source = source_of(topic, sources)
    return source is not None and source.is_built_in


def find_notes(
    draft: SourceDraft, saved: SourceRules | None, sources: Sequence[SourceRules], sample: "Sample"
) -> Iterator[Phrase]:
    """`saved` is the source that the draft would change, or None if the draft is new."""
    if not sample.topics:
        yield _describe_no_match(draft.topic_pattern, sample.other_topics)
    elif not sample.records and not sample.is_partial:
        yield Phrase("preview_no_records")
    older = sources[: sources.index(saved)] if saved else sources
    readers = [source for source in older if source.is_active and not source.is_built_in]
    taken = [(topic, source) for topic in sample.topics if (source := source_of(topic, readers))]
    for topic, source in taken[:_MAX_NAMED_TOPICS]:
        yield Phrase("preview_older_source", source=source.name, topic=topic)
    if saved is None and (built_ins := [topic for topic in sample.topics if _is_of_built_in(topic, sources)]):
        yield Phrase("preview_takes_built_in_topics", count=len(built_ins), topic=built_ins[0])
    if saved is None and draft.start_at != EARLIEST:
        start = draft.start_at or datetime.now(UTC)
        if any(record.timestamp < start.timestamp() * 1000 for record in sample.records):
            yield Phrase("preview_before_start")
    if sample.is_partial:
        yield Phrase("preview_partial")
