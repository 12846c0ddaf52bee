from datetime import datetime
from enum import StrEnum

from sqlalchemy import JSON, Index, select, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, column_property, foreign, mapped_column, relationship

from app.domain.access.models import ActorName
from app.domain.events.models import Event
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.foundation.content import PrivateUrl
from app.foundation.database import Base, Id, Now, View
from app.foundation.phrases import Phrase
from app.foundation.stored_phrases import PhraseJson, read_if_set


class State(StrEnum):
    """A delivery's state. Its position in this list is the API's `exec_status`."""

    PENDING = "pending"
    DELIVERED = "delivered"
    RETRYING = "retrying"
    DEAD = "dead"
    ENDED = "ended"


class _MayFail(View):
    __abstract__ = True

    error_phrase: Mapped[PhraseJson | None] = mapped_column(JSONB)
    error_quote: Mapped[str | None]
    error_kind: Mapped[str | None]

    @property
    def error(self) -> Phrase | None:
        return read_if_set(self.error_phrase, self.error_quote)


class Delivery(_MayFail):
    """A delivery, read through the view that joins the queue and the history. `tables` explains the columns."""

    __tablename__ = "webhook_deliveries"

    id: Mapped[int] = mapped_column(primary_key=True)
    event_id: Mapped[int]
    subscription_id: Mapped[int] = mapped_column()
    version_id: Mapped[int]
    accepted_at: Mapped[datetime]
    created_at: Mapped[datetime]
    next_attempt_at: Mapped[datetime | None]
    delivered_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    retry_requested_at: Mapped[datetime | None]
    attempt_number: Mapped[int]
    attempts_before_replay: Mapped[int]
    state: Mapped[str]
    event_type: Mapped[str]
    order_key: Mapped[str | None]

    current_subscriber_name: Mapped[str] = column_property(
        select(Subscription.subscriber_name)
        .where(Subscription.id == subscription_id)
        .correlate_except(Subscription)
        .scalar_subquery()
    )
    event: Mapped[Event] = relationship(
        Event, primaryjoin=lambda: foreign(Delivery.event_id) == Event.id, viewonly=True
    )
    version: Mapped[SubscriptionVersion] = relationship(
        SubscriptionVersion, primaryjoin=lambda: foreign(Delivery.version_id) == SubscriptionVersion.id, viewonly=True
    )

    @property
    def subscriber_name(self) -> str:
        return self.version.snapshot.subscriber_name

    @property
    def webhook_url(self) -> str | None:
        usual = self.version.snapshot.webhook_url
        return (self.event.notify_url or usual) if usual else None

    @property
    def destination_type(self) -> str:
        return self.version.snapshot.destination_type.name

    @property
    def address(self) -> str | None:
        return PrivateUrl(self.webhook_url) if self.webhook_url else self.version.snapshot.address


class Attempt(_MayFail):
    """One send. Its body is not stored, because it can be rebuilt byte for byte from the event and the versions."""

    __tablename__ = "webhook_delivery_attempts"

    delivery_id: Mapped[int] = mapped_column(primary_key=True)
    attempt_number: Mapped[int] = mapped_column(primary_key=True)
    accepted_at: Mapped[datetime]
    version_id: Mapped[int]
    keys_version_id: Mapped[int]
    created_at: Mapped[datetime]
    next_attempt_at: Mapped[datetime | None]
    delivered_at: Mapped[datetime | None]
    duration_ms: Mapped[int]
    response_status: Mapped[int | None]
    request_url: Mapped[str | None]
    request_headers: Mapped[dict[str, str] | None] = mapped_column(JSON, deferred=True)
    response_headers: Mapped[dict[str, str] | None] = mapped_column(JSON)
    response_body: Mapped[bytes | None]


class DeliveryAction(Base):
    """A record of who retried, ended or replayed a delivery."""

    __tablename__ = "webhook_delivery_actions"
    __table_args__ = (
        Index("ix_webhook_delivery_actions_delivery", "delivery_id"),
        Index("ix_webhook_delivery_actions_replay", "replay_id", postgresql_where=text("replay_id IS NOT NULL")),
    )

    id: Mapped[Id]
    delivery_id: Mapped[int]
    created_at: Mapped[Now]
    actor: Mapped[str]
    actor_name: Mapped[ActorName]
    action: Mapped[str]
    replay_id: Mapped[int | None]
