from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index, text
from sqlalchemy.orm import Mapped, mapped_column

from app.foundation.database import Base, Id, Now
from app.wire.protocols.envelope import Envelope


class Source(StrEnum):
    KAFKA = "kafka"
    HTTP = "http"
    MDP = "mdp"
    SQL = "sql"
    PYTHON = "python"
    TEST = "test"
    ALERT = "alert"


class Reason(StrEnum):
    NOT_JSON = "not_json"
    NO_FRANCHISE = "no_franchise"
    UNREGISTERED_TYPE = "unregistered_type"
    SCHEMA_MISMATCH = "schema_mismatch"
    TOO_LARGE = "too_large"
    ID_CONFLICT = "id_conflict"


class _Announcement(Base):
    """What a producer told us, at whichever stage."""

    __abstract__ = True

    id: Mapped[Id]
    created_at: Mapped[Now]
    type: Mapped[str]
    """For a callback, its method."""
    source: Mapped[str]
    source_position: Mapped[str | None]
    """A Kafka record's `topic:partition:offset:timestamp`."""
    source_event_id: Mapped[str | None]
    franchise_id: Mapped[str | None]
    store_id: Mapped[str | None]
    ordering_key: Mapped[str | None]
    produced_at: Mapped[datetime | None]
    target_subscription_id: Mapped[int | None]
    callback_version: Mapped[str | None]
    notify_url: Mapped[str | None]
    data: Mapped[bytes] = mapped_column(deferred=True)


def _index_where_set(table: str, column: str, *more: str, unique: bool = False) -> Index:
    name = f"{'uq' if unique else 'ix'}_{table}_{column}"
    return Index(name, column, *more, unique=unique, postgresql_where=text(f"{column} IS NOT NULL"))


class Event(_Announcement):
    __tablename__ = "webhook_events"
    __table_args__ = (
        _index_where_set(__tablename__, "source_event_id", "repeat_scope", unique=True),
        _index_where_set(__tablename__, "ordering_key"),
        _index_where_set(__tablename__, "target_subscription_id", "created_at", "id"),
        Index("ix_webhook_events_created", "created_at", "id"),
        Index("ix_webhook_events_type", "type", "created_at", "id"),
        Index("ix_webhook_events_franchise", "franchise_id", "created_at", "id"),
        Index("ix_webhook_events_franchise_type", "franchise_id", "type", "created_at", "id"),
    )

    occurred_at: Mapped[datetime]
    format: Mapped[str]
    repeat_scope: Mapped[int]
    """A hash of the type, franchise, store and target, within which `source_event_id` is unique."""

    def envelope(self) -> Envelope:
        return Envelope(
            self.id,
            self.type,
            self.occurred_at,
            self.franchise_id,
            self.store_id,
            self.ordering_key,
            self.data,
            self.format,
            self.callback_version,
        )


class RejectedEvent(_Announcement):
    __tablename__ = "webhook_rejected_events"
    __table_args__ = (
        _index_where_set(__tablename__, "source_position", unique=True),
        _index_where_set(__tablename__, "source_event_id"),
        _index_where_set(__tablename__, "ordering_key"),
        Index("ix_webhook_rejected_events_created", "created_at", "id"),
        Index(
            "ix_webhook_rejected_events_open",
            "reason",
            "created_at",
            "id",
            postgresql_where=text("reprocessed_at IS NULL"),
        ),
    )

    occurred_at: Mapped[datetime | None]
    reason: Mapped[str]
    detail: Mapped[str]
    reprocessed_at: Mapped[datetime | None]
    event_id: Mapped[int | None]
    """The event that reprocessing made of it."""


class OutboxEntry(_Announcement):
    """Written in a publisher's transaction. Its id becomes the event's."""

    __tablename__ = "webhook_outbox"

    occurred_at: Mapped[datetime | None]
