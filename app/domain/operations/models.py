from datetime import date, datetime
from typing import Any

from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from app.foundation.database import Base, Now


class Heartbeat(Base):
    __tablename__ = "webhook_heartbeats"

    part: Mapped[str] = mapped_column(primary_key=True)
    instance: Mapped[str] = mapped_column(primary_key=True)
    seen_at: Mapped[Now]
    details: Mapped[dict[str, Any]] = mapped_column(JSONB)
    stopped_at: Mapped[datetime | None]


class ScheduledJob(Base):
    """When a job is next due. The first process to find that this time has passed takes the job."""

    __tablename__ = "webhook_schedule"

    name: Mapped[str] = mapped_column(primary_key=True)
    due_at: Mapped[datetime]
    trouble_since: Mapped[datetime | None]
    """For a job that watches something, the time since which it has seen a problem."""


class Downtime(Base):
    """A period in which no sweep ran, so Hooklane may not have been sending."""

    __tablename__ = "webhook_downtimes"

    started_at: Mapped[datetime] = mapped_column(primary_key=True)
    ended_at: Mapped[datetime]


class Partition(Base):
    """A range of whole UTC days of acceptance. Events, history and attempts each have a partition for it."""

    __tablename__ = "webhook_partitions"

    starts_on: Mapped[date] = mapped_column(primary_key=True)
    ends_on: Mapped[date]


class KafkaStart(Base):
    """Where the partitions ended when a consumer group first read a pattern with KAFKA_AUTO_OFFSET_RESET=latest."""

    __tablename__ = "webhook_kafka_starts"

    group_id: Mapped[str] = mapped_column(primary_key=True)
    pattern_hash: Mapped[bytes] = mapped_column(primary_key=True)
    """The key holds a hash, because a pattern may be too long for an index."""
    topic_pattern: Mapped[str]
    created_at: Mapped[Now]
    ends: Mapped[dict[str, int]] = mapped_column(JSONB)
    """The end offsets, keyed by `topic:partition:topic id`."""
