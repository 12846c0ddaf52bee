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
    """When a job is next due. Whichever process first finds that time passed takes the job."""

    __tablename__ = "webhook_schedule"

    name: Mapped[str] = mapped_column(primary_key=True)
    due_at: Mapped[datetime]
    trouble_since: Mapped[datetime | None]
    """For a job that watches something: since when it has found it amiss."""


class Downtime(Base):
    """A period in which no sweep ran, so Hooklane may not have been sending."""

    __tablename__ = "webhook_downtimes"

    started_at: Mapped[datetime] = mapped_column(primary_key=True)
    ended_at: Mapped[datetime]


class Partition(Base):
    """Some whole UTC days of acceptance. Events, history and attempts each have a table for them."""

    __tablename__ = "webhook_partitions"

    starts_on: Mapped[date] = mapped_column(primary_key=True)
    ends_on: Mapped[date]


class KafkaStart(Base):
    """Where the partitions ended when a consumer group first read a pattern with KAFKA_AUTO_OFFSET_RESET=latest."""

    __tablename__ = "webhook_kafka_starts"

    group_id: Mapped[str] = mapped_column(primary_key=True)
    pattern_hash: Mapped[bytes] = mapped_column(primary_key=True)
    """A pattern may be too long for an index."""
    topic_pattern: Mapped[str]
    created_at: Mapped[Now]
    ends: Mapped[dict[str, int]] = mapped_column(JSONB)
    """By `topic:partition:topic id`."""
