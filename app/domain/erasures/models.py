from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, Index
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.orm import Mapped, mapped_column

from app.domain.access.models import ActorName
from app.foundation.database import Base, Count, Flag, Id, Now


class Erasure(Base):
    """An erasure covers the events that were published before it, which are those with a lower id."""

    __tablename__ = "webhook_erasures"

    id: Mapped[Id]
    actor: Mapped[str]
    actor_name: Mapped[ActorName]
    dry_run: Mapped[bool]
    event_ids: Mapped[list[int] | None] = mapped_column(ARRAY(BigInteger))
    ordering_key: Mapped[str | None]
    filter: Mapped[str | None]
    """The filter, the ordering key and the ids may name a person, so they are cleared when the erasure finishes."""
    sought_hashes: Mapped[dict[str, Any] | None] = mapped_column(JSONB(none_as_null=True))
    """Keyed hashes of the values that the erasure looked for, by which a preview knows a record that was not stored."""
    franchise_id: Mapped[str | None]
    since: Mapped[datetime | None]
    until: Mapped[datetime | None]
    # The progress, which is updated in the same transaction as each batch.
    rejected_cursor: Mapped[Count]
    has_passed_rejected: Mapped[Flag]
    cursor_at: Mapped[datetime | None]
    cursor_id: Mapped[Count]
    batches: Mapped[Count]
    events_scanned: Mapped[Count]
    events_erased: Mapped[Count]
    rejected_erased: Mapped[Count]
    quoting_subjects: Mapped[list[str]] = mapped_column(JSONB, server_default="[]")
    """The subjects of the alerts that may quote what has been erased so far."""
    sample_event_ids: Mapped[list[int]] = mapped_column(ARRAY(BigInteger), server_default="{}")
    sample_rejected_ids: Mapped[list[int]] = mapped_column(ARRAY(BigInteger), server_default="{}")
    """A dry run keeps the ids of its first matches, and no copy of their content."""
    created_at: Mapped[Now]
    updated_at: Mapped[Now]
    finished_at: Mapped[datetime | None]


class ErasedRecords(Base):
    """The Kafka records of one partition that one batch erased. The row outlasts their events, as the records may."""

    __tablename__ = "webhook_erased_records"
    __table_args__ = (Index("ix_webhook_erased_records_offset", "topic", "partition", "last_offset"),)

    id: Mapped[Id]
    topic: Mapped[str]
    partition: Mapped[int]
    offsets: Mapped[list[int]] = mapped_column(ARRAY(BigInteger))
    """In ascending order."""
    last_offset: Mapped[int]
    timestamps: Mapped[list[int]] = mapped_column(ARRAY(BigInteger))
    """One for each offset, in Unix milliseconds. A record with another belongs to a topic that was created again."""
