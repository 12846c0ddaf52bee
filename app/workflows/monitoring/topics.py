"""Each topic with the source that it belongs to, its lag, and what became of its records."""

from collections import Counter
from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel, Field

from app.domain.sources.models import TopicCount
from app.domain.sources.queries import all_counts
from app.domain.sources.routing import SourceRules, read_sources, source_of
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.statements import run_in_session
from app.workflows.monitoring.heartbeats import details_of_living, health_of


class TopicState(StrEnum):
    READ = "read"
    WAITING = "waiting"
    UNMATCHED = "unmatched"


class Counts(BaseModel):
    accepted: int = 0
    skipped: int = 0
    rejected: int = 0


class Topic(Counts):
    name: str
    state: TopicState = Field(description="`waiting` while its source is off, `unmatched` if it has none.")
    source_id: str | None = Field(default=None, description="Null for the built-in source too.")
    source_name: str | None = None
    lag: int | None = Field(default=None, description="Records not yet read. Null if no bridge is measuring it.")
    last_read_at: datetime | None = None
    problem: str | None = Field(default=None, description="Why a bridge cannot read it for now.")


class Topics(BaseModel):
    data: list[Topic] = Field(description="By name. The counts are those of each topic's present source.")
    error: str | None = Field(description="Why Kafka could not be asked. Only topics that were read are then listed.")


def _lags() -> Counter[str]:
    by_partition = {
        name: lag for details in details_of_living("bridge") for name, lag in details.get("lag", {}).items()
    }
    lags = Counter[str]()
    for name, lag in by_partition.items():
        lags[name.rpartition(":")[0]] += lag
    return lags


def lag_by_source() -> dict[str, int]:
    """The lag of each source by its name, as the running bridges last measured it."""
    sources = read_sources(run_in_session)
    lags = dict.fromkeys((source.name for source in sources), 0)
    for topic, lag in _lags().items():
        if source := source_of(topic, sources):
            lags[source.name] += lag
    return lags


def _describe(name: str, source: SourceRules, counts: TopicCount | None, lag: int | None) -> Topic:
    return Topic(
        name=name,
        state=TopicState.READ if source.is_active else TopicState.WAITING,
        source_id=None if source.is_built_in else Kind.KAFKA_SOURCE.show(source.id),
        source_name=source.name,
        lag=lag,
        **{field: getattr(counts, field) for field in (*Counts.model_fields, "last_read_at") if counts},
    )


def survey_topics() -> Topics:
    from app.wire.broker.topics import list_topics  # Kafka's client is 9 MB, and most web processes never need it.

    sources, lags = read_sources(run_in_session), _lags()
    counts = {(row.source_id, row.topic): row for row in all_counts()}
    problems = {held.topic: held.cause for held in health_of("bridge").held_topics}
    db.session.commit()
    listing = list_topics()
    names = {*lags, *(topic for _, topic in counts)} if listing.error else listing.topics
    topics = [
        _describe(name, source, counts.get((source.id, name)), lags.get(name))
        if (source := source_of(name, sources))
        else Topic(name=name, state=TopicState.UNMATCHED)
        for name in sorted(names)
    ]
    for topic in topics:
        topic.problem = problems.get(topic.name)
    return Topics(data=topics, error=listing.error)
