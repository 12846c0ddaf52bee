from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from app.foundation.database import Base, Count, Id, Now
from app.foundation.stored_phrases import PhraseJson


class AlertKind(StrEnum):
    DELIVERY_DEAD = "delivery_dead"
    SUBSCRIPTION_DISABLED = "subscription_disabled"
    EVENT_REJECTED = "event_rejected"
    SUBSCRIPTION_UNREADABLE = "subscription_unreadable"
    NOT_PULLED = "not_pulled"
    WORK_STALLED = "work_stalled"
    RECORDS_MISSED = "records_missed"
    CERTIFICATE_EXPIRING = "certificate_expiring"
    FAULTY_EXPRESSION = "faulty_expression"


class Alert(Base):
    """Until it is announced, an alert counts all further trouble of its kind and subject."""

    __tablename__ = "webhook_alerts"
    __table_args__ = (
        Index(
            "uq_webhook_alerts_open",
            "kind",
            "subject",
            unique=True,
            postgresql_where=text("announced_at IS NULL"),
        ),
        Index("ix_webhook_alerts_subject", "kind", "subject", "announced_at"),
        Index("ix_webhook_alerts_created", "created_at", "id"),
    )

    id: Mapped[Id]
    kind: Mapped[str]
    subject: Mapped[str]
    """The subscription's number, a rejection's reason, the stalled work, a topic, a certificate or an expression."""
    subscription_id: Mapped[int | None]
    subscriber_name: Mapped[str | None]
    webhook_url: Mapped[str | None]
    last_error: Mapped[PhraseJson] = mapped_column(JSONB)
    last_error_quote: Mapped[str | None]
    count: Mapped[Count]
    created_at: Mapped[Now]
    updated_at: Mapped[Now]
    announced_at: Mapped[datetime | None]
    acknowledged_at: Mapped[datetime | None]
    acknowledged_by: Mapped[str | None]


class Email(Base):
    """An email is kept until the mail server has accepted it."""

    __tablename__ = "webhook_emails"

    id: Mapped[Id]
    recipient: Mapped[str]
    subject: Mapped[str]
    body: Mapped[str]
    """The text without any quote of an event or a reply."""
    body_with_quotes: Mapped[str | None]
    """The text that is sent, unless an erasure has cleared it."""
    created_at: Mapped[Now]
    next_attempt_at: Mapped[Now]
    failures: Mapped[Count]
    error: Mapped[str | None]
