"""Notes on what would keep a source from reading records, beyond the outcome of each record."""

import difflib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from app.domain.sources.inputs import EARLIEST, SourceDraft
from app.domain.sources.routing import SourceRules, source_of

if TYPE_CHECKING:
    from app.wire.broker.newest import Sample

_MAX_NAMED_TOPICS = 5


def _describe_no_match(pattern: str, topics: Sequence[str]) -> str:
    nearest = difflib.get_close_matches(pattern.replace("\\", ""), topics, n=1)
    example = f", such as {nearest[0]}" if nearest else ""
    return f"No topic on the broker matches. The pattern must match the whole name{example}."


def _is_of_built_in(topic: str, sources: Sequence[SourceRules]) -> bool:
    source = source_of(topic, sources)
    return source is not None and source.is_built_in


def find_notes(
    draft: SourceDraft, saved: SourceRules | None, sources: Sequence[SourceRules], sample: "Sample"
) -> Iterator[str]:
    """`saved` is the source that the draft would change, or None if the draft is new."""
    if not sample.topics:
        yield _describe_no_match(draft.topic_pattern, sample.other_topics)
    elif not sample.records and not sample.is_partial:
        yield "The topics that match hold no records."
    older = sources[: sources.index(saved)] if saved else sources
    readers = [source for source in older if source.is_active and not source.is_built_in]
    taken = [(topic, source) for topic in sample.topics if (source := source_of(topic, readers))]
    for topic, source in taken[:_MAX_NAMED_TOPICS]:
        yield f"The older source {source.name} matches {topic}, and reads it in place of this one."
    if saved is None and (built_ins := [topic for topic in sample.topics if _is_of_built_in(topic, sources)]):
        yield f"It would take {len(built_ins):,} of the built-in source's topics from it, such as {built_ins[0]}."
    if saved is None and draft.start_at != EARLIEST:
        start = draft.start_at or datetime.now(UTC)
        if any(record.timestamp < start.timestamp() * 1000 for record in sample.records):
            yield "Records from before start_at are shown too. To have them read, set it earlier, or to earliest."
    if sample.is_partial:
        yield "The preview met its limit on time, size or partitions, so it may lack some of the newest records."
