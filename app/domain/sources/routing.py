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
    """A snapshot of a source. Two snapshots are equal unless the source changed between them."""

    id: int
    name: str
    layout: Layout
    """`app.wire.records.reader_for` takes this."""
    start_at: datetime | None = None
    """A partition that the group has not read begins at this time. None means its earliest record.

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
    """Return every source, active or not, oldest first and with the built-in source last."""
    own = [
        SourceRules(row.id, row.name, Layout.of(row), row.start_at, row.is_active) for row in run(SQL["read_sources"])
    ]
    return [*own, SourceRules(BUILT_IN_ID, BUILT_IN_NAME, built_in_layout())]


def source_of(topic: str, sources: Sequence[SourceRules]) -> SourceRules | None:
    """Return the source that a topic belongs to. If that source is off, the topic's records wait in Kafka.

    The oldest active source that matches has the topic. A source that is off still goes before the built-in source.
    """
    matching = (source for source in sources if source.matches(topic))
    return min(matching, key=lambda source: (source.is_built_in, not source.is_active), default=None)
