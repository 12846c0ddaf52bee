"""The sources in order, and which of them reads a topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from app.domain.sources.models import BUILT_IN_ID
from app.domain.sources.statements import SQL
from app.foundation.settings import get_settings
from app.foundation.statements import Runner
from app.foundation.topic_patterns import match_topic
from app.wire.records import Layout, built_in_layout

BUILT_IN_NAME = "built-in"


@dataclass(frozen=True, slots=True)
class SourceRules:
    """A source as it was when it was read. Two are equal unless something has changed."""

    id: int
    name: str
    layout: Layout
    """For `app.wire.records.reader_for`."""
    start_at: datetime | None = None
    """Where a partition that the group has not read begins: null for its earliest record.

    The built-in source follows KAFKA_AUTO_OFFSET_RESET instead.
    """
    is_active: bool = True

    @property
    def is_built_in(self) -> bool:
        return self.id == BUILT_IN_ID

    def matches(self, topic: str) -> bool:
        if self.is_built_in:
            return get_settings().kafka_topic_pattern.fullmatch(topic) is not None
        return match_topic(self.layout.topic_pattern, topic)


def read_sources(run: Runner) -> list[SourceRules]:
    """Oldest first, on or off, and the built-in one last."""
    own = [
        SourceRules(row.id, row.name, Layout.of(row), row.start_at, row.is_active) for row in run(SQL["read_sources"])
    ]
    return [*own, SourceRules(BUILT_IN_ID, BUILT_IN_NAME, built_in_layout())]


def source_of(topic: str, sources: Sequence[SourceRules]) -> SourceRules | None:
    """The source that a topic belongs to. If that one is off, the topic is not to be read: its records wait.

    It is the oldest active source that matches. One that is off still keeps its topics from the built-in source.
    """
    matching = (source for source in sources if source.matches(topic))
    return min(matching, key=lambda source: (source.is_built_in, not source.is_active), default=None)
