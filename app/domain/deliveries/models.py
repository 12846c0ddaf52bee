from datetime import datetime
from enum import StrEnum

from sqlalchemy import JSON, CheckConstraint, Double, ForeignKey, Index, Integer, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.domain.events.models import Event
from app.domain.subscriptions.models import SubscriptionVersion
from app.foundation.database import Base, Count, Flag, Id, Now


class State(StrEnum):
    """In the order of `exec_status`."""

    PENDING = "pending"
    DELIVERED = "delivered"
    RETRYING = "retrying"
    DEAD = "dead"
    ENDED = "ended"


class ErrorKind(StrEnum):
    HTTP_STATUS = "http_status"
    BAD_REPLY = "bad_reply"
    TIMEOUT = "timeout"
    DNS = "dns"
    CONNECT = "connect"
    TLS = "tls"
    BLOCKED_ADDRESS = "blocked_address"
    TRANSFORM = "transform"


def _index(name: str, *columns: str, where: str | None = None) -> Index:
    return Index(f"ix_webhook_deliveries_{name}", *columns, postgresql_where=text(where) if where else None)


class Delivery(Base):
    __tablename__ = "webhook_deliveries"
    __table_args__ = (
        CheckConstraint("state IN ('pending', 'delivered', 'retrying', 'dead', 'ended')", name="state"),
        CheckConstraint("(state IN ('pending', 'retrying')) = (next_attempt_at IS NOT NULL)", name="due"),
        CheckConstraint("(state = 'delivered') = (delivered_at IS NOT NULL)", name="delivered"),
        CheckConstraint("(finished_at IS NULL) = (next_attempt_at IS NOT NULL)", name="finished"),
        Index("uq_webhook_deliveries_pair", "event_id", "subscription_id", unique=True),
        _index(
            "due",
            *("subscription_id", "is_parked", "is_replay", "next_attempt_at", "id"),
            where="next_attempt_at IS NOT NULL",
        ),
        _index("requested", "subscription_id", "retry_requested_at", where="retry_requested_at IS NOT NULL"),
        _index(
            "turn",
            *("subscription_id", "order_key", "order_at", "id"),
            where="next_attempt_at IS NOT NULL AND order_key IS NOT NULL",
        ),
        _index("accepted", "accepted_at", "id"),
        _index("subscription", "subscription_id", "accepted_at", "id"),
        _index("type", "event_type", "accepted_at", "id"),
        _index("state", "state", "accepted_at", "id", where="state <> 'delivered'"),
        _index(
            "failed",
            "subscription_id",
            "state",
            "accepted_at",
            "id",
            where="state IN ('retrying', 'dead', 'ended')",
        ),
    )

    id: Mapped[Id]
    event_id: Mapped[int] = mapped_column(ForeignKey("webhook_events.id"))
    # No foreign keys on these two: each insert would lock the one row that all of a lane's deliveries share.
    # The cleanup removes a subscription and its versions only after its last delivery.
    subscription_id: Mapped[int]
    version_id: Mapped[int]
    accepted_at: Mapped[datetime]
    created_at: Mapped[Now]
    next_attempt_at: Mapped[datetime | None]
    delivered_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    retry_requested_at: Mapped[datetime | None]
    attempt_number: Mapped[Count] = mapped_column(Integer)
    attempts_before_replay: Mapped[Count] = mapped_column(Integer)
    revision: Mapped[Count] = mapped_column(Integer)
    """Raised by every transition. A send changes the state only if this is still what it read."""
    last_attempt_token: Mapped[int | None]
    """Lets a worker repeat a write whose commit it did not hear of."""
    state: Mapped[str] = mapped_column(server_default=State.PENDING)
    event_type: Mapped[str]
    error: Mapped[str | None]
    error_kind: Mapped[str | None]
    is_replay: Mapped[Flag]
    """Sent only when no live delivery is due."""
    is_parked: Mapped[Flag]
    """Waiting behind another delivery of its key, and out of the lane's sight until then."""
    order_key: Mapped[str | None]
    order_stream: Mapped[str | None]
    order_at: Mapped[datetime | None]
    """Its place in its key's queue: when it happened, but never before an earlier one of its stream."""

    event: Mapped[Event] = relationship(viewonly=True)
    version: Mapped[SubscriptionVersion] = relationship(
        primaryjoin="foreign(Delivery.version_id) == SubscriptionVersion.id", viewonly=True
    )

    @property
    def webhook_url(self) -> str:
        return self.event.notify_url or self.version.snapshot.webhook_url


class Attempt(Base):
    """One send. Its body is not stored: the event and the two versions give it again, byte for byte."""

    __tablename__ = "webhook_delivery_attempts"
    __table_args__ = (Index("ix_webhook_attempts_subscription", "subscription_id", text("created_at DESC")),)

    delivery_id: Mapped[int] = mapped_column(ForeignKey("webhook_deliveries.id", ondelete="CASCADE"), primary_key=True)
    subscription_id: Mapped[int]
    version_id: Mapped[int]
    keys_version_id: Mapped[int]
    created_at: Mapped[datetime]
    next_attempt_at: Mapped[datetime | None]
    delivered_at: Mapped[datetime | None]
    event_age_seconds: Mapped[float] = mapped_column(Double)
    attempt_number: Mapped[int] = mapped_column(Integer, primary_key=True)
    duration_ms: Mapped[int] = mapped_column(Integer)
    response_status: Mapped[int | None] = mapped_column(Integer)
    error: Mapped[str | None]
    error_kind: Mapped[str | None]
    request_url: Mapped[str]
    request_headers: Mapped[dict[str, str] | None] = mapped_column(JSON(none_as_null=True))
    response_headers: Mapped[dict[str, str] | None] = mapped_column(JSON(none_as_null=True))
    response_body: Mapped[bytes | None]


class DeliveryAction(Base):
    """Who asked for a retry or an end."""

    __tablename__ = "webhook_delivery_actions"
    __table_args__ = (Index("ix_webhook_delivery_actions_delivery", "delivery_id"),)

    id: Mapped[Id]
    delivery_id: Mapped[int] = mapped_column(ForeignKey("webhook_deliveries.id", ondelete="CASCADE"))
    created_at: Mapped[Now]
    actor: Mapped[str]
    action: Mapped[str]
