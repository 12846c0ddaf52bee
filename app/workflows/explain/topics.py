"""Where in Kafka an event may be if it never reached Hooklane."""

from collections import Counter

from pydantic import BaseModel, Field

from app.domain.sources.queries import all_counts
from app.foundation.settings import get_settings
from app.workflows.monitoring.topics import TopicState, survey_topics


class TopicsExplained(BaseModel):
    read: list[str]
    waiting: list[str] = Field(description="Their source is off.")
    waiting_records: int = Field(description="The part of the bridge's lag that is in those.")
    unmatched: list[str] = Field(description="On the broker, and matched by no source.")
    skipped: int = Field(description="Tombstones, and records that did not pass a source's filter. They are not kept.")
    skipped_by_topic: dict[str, int]
    error: str | None = Field(description="Why Kafka could not be asked. Only topics that were read are then listed.")


def explain_topics() -> TopicsExplained | None:
    """Return None if the installation does not use Kafka."""
    if not get_settings().kafka_bootstrap_servers:
        return None
    skipped = Counter[str]()
    for row in all_counts():
        if row.skipped:
            skipped[row.topic] += row.skipped
    topics = survey_topics()
    names = {state.value: [topic.name for topic in topics.data if topic.state == state] for state in TopicState}
    return TopicsExplained(
        **names,
        waiting_records=sum(topic.lag or 0 for topic in topics.data if topic.state == TopicState.WAITING),
        skipped=skipped.total(),
        skipped_by_topic=dict(skipped.most_common()),
        error=topics.error,
    )
