from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from app.domain.access.models import ActorName
from app.foundation.database import Base, Count, Id, Now


class ReplayState(StrEnum):
    RUNNING = "running"
    DONE = "done"
    CANCELLED = "cancelled"


class Include(StrEnum):
    DEAD = "dead"
    ENDED = "ended"
    MISSING = "missing"
    DELIVERED = "delivered"


class Skip(StrEnum):
    """Why a replay left out a delivery that was in one of the chosen states."""

    ERASED = "erased"
    NOT_ALLOWED = "not_allowed"
    TOO_OLD = "too_old"
    CONTENT_CHANGED = "content_changed"


class ClosedGap(Base):
    """What a subscription missed while it was off, up to `until`, has been sent or dismissed."""

    __tablename__ = "webhook_closed_gaps"

    subscription_id: Mapped[int] = mapped_column(
        ForeignKey("webhook_subscriptions.id", ondelete="CASCADE"), primary_key=True
    )
    until: Mapped[datetime | None]
    partners_until: Mapped[datetime | None]
    """The partner has dismissed its own reminder up to this time. The operator's reminder stays."""


class Replay(Base):
    __tablename__ = "webhook_replays"
    __table_args__ = (Index("ix_webhook_replays_subscription", "subscription_id", "created_at", "id"),)

    id: Mapped[Id]
    subscription_id: Mapped[int] = mapped_column(ForeignKey("webhook_subscriptions.id", ondelete="CASCADE"))
    actor: Mapped[str]
    actor_name: Mapped[ActorName]
    include: Mapped[list[str]] = mapped_column(JSONB)
    event_type: Mapped[str | None]
    since: Mapped[datetime | None]
    until: Mapped[datetime]
    state: Mapped[str] = mapped_column(server_default=ReplayState.RUNNING)
    # The cursor is the last event examined. It moves in each batch's transaction, so nothing is queued twice.
    cursor_at: Mapped[datetime | None]
    cursor_id: Mapped[Count]
    total: Mapped[int | None]
    # The events are counted a step at a time, by a cursor of their own.
    counted: Mapped[Count]
    counted_to_at: Mapped[datetime | None]
    counted_to_id: Mapped[Count]
    scanned: Mapped[Count]
    reopened: Mapped[Count]
    created: Mapped[Count]
    skipped: Mapped[dict[str, int]] = mapped_column(JSONB, server_default="{}")
    """How many deliveries were left out, for each `Skip`."""
    created_at: Mapped[Now]
    updated_at: Mapped[Now]
    finished_at: Mapped[datetime | None]
