"""Where deliveries and attempts are kept. `transitions.sql` writes these, and `models` reads them through views."""

from typing import Any

from sqlalchemy import (
    ARRAY,
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Computed,
    DateTime,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Table,
    Text,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from app.foundation.database import Base

_TIME = DateTime(timezone=True)
_TIER = "CASE WHEN retry_requested_at IS NOT NULL THEN 0 WHEN is_parked THEN 3 WHEN is_replay THEN 2 ELSE 1 END"
_HAS_FAILED = text("state <> 'delivered'")


def _required(name: str, kind: Any, default: Any = None) -> Column[Any]:
    return Column(name, kind, nullable=False, server_default=default)


def _of_a_failure() -> list[Column[Any]]:
    # The error is a phrase, and `app.foundation.stored_phrases` explains its two columns.
    return [Column("error", JSONB), Column("error_quote", Text), Column("error_kind", Text)]


def _of_an_exchange() -> list[Column[Any]]:
    return [
        Column("signed_at", BigInteger),
        Column("signature", Text),
        Column("request_headers", JSON),
        Column("response_status", SmallInteger),
        Column("response_headers", JSON),
        Column("response_body", LargeBinary),
    ]


def _of_every_delivery() -> list[Column[Any]]:
    # No foreign keys: each insert would lock the one row that all of a lane's deliveries share. The cleanup removes
    # an event, a subscription and its versions only after their last delivery.
    return [
        _required("event_id", BigInteger),
        _required("subscription_id", BigInteger),
        _required("version_id", BigInteger),
        _required("accepted_at", _TIME),  # The created_at of the delivery's event.
        _required("event_type", Text),
        *_of_a_failure(),
    ]


# Deliveries that are unfinished, or that wait for a retry by hand.
queue = Table(
    "webhook_queue",
    Base.metadata,
    Column("id", BigInteger, primary_key=True, server_default=text("nextval('webhook_ids')")),
    *_of_every_delivery(),
    _required("state", Text, "pending"),
    _required("revision", BigInteger, "0"),  # A send changes the state only if this is unchanged.
    _required("created_at", _TIME, func.statement_timestamp()),
    Column("next_attempt_at", _TIME),
    Column("retry_requested_at", _TIME),
    Column("delivered_at", _TIME),
    Column("finished_at", _TIME),
    _required("attempt_number", Integer, "0"),
    _required("attempts_before_replay", Integer, "0"),
    _required("is_replay", Boolean, "false"),
    _required("is_parked", Boolean, "false"),  # It waits behind another delivery of its ordering key.
    Column("also_hidden", ARRAY(Text)),  # A partner's resend hides these paths as well as the grant's current ones.
    Column("order_key", Text),
    Column("order_stream", Text),
    Column("order_at", _TIME),  # The delivery's position in the queue of its ordering key.
    Column("tier", Integer, Computed(_TIER, persisted=True), nullable=False),  # The lowest tier is sent first.
    Column(
        "due_at",
        _TIME,
        Computed("COALESCE(retry_requested_at, next_attempt_at, finished_at)", persisted=True),
        nullable=False,
    ),
    CheckConstraint("state IN ('pending', 'delivered', 'retrying', 'dead', 'ended')", name="state"),
    CheckConstraint("(state IN ('pending', 'retrying')) = (next_attempt_at IS NOT NULL)", name="due"),
    CheckConstraint("(state = 'delivered') = (delivered_at IS NOT NULL)", name="delivered"),
    CheckConstraint("(finished_at IS NULL) = (next_attempt_at IS NOT NULL)", name="finished"),
    Index("ix_webhook_queue_due", "subscription_id", "tier", "due_at", "id", postgresql_where=text("tier < 3")),
    Index(
        "ix_webhook_queue_order",
        *("subscription_id", "order_key", "order_at", "id"),
        postgresql_where=text("next_attempt_at IS NOT NULL AND order_key IS NOT NULL"),
    ),
    Index("ix_webhook_queue_event", "accepted_at", "event_id"),
    Index("ix_webhook_queue_subscription", "subscription_id", "accepted_at"),
)

# Deliveries that are finished.
history = Table(
    "webhook_history",
    Base.metadata,
    _required("id", BigInteger),
    *_of_every_delivery(),
    _required("state", Text),
    _required("finished_at", _TIME),
    _required("attempt_number", Integer),
    Column("created_at", _TIME),  # Null if it equals accepted_at.
    Column("delivered_at", _TIME),  # Null if it equals finished_at, or if the delivery failed.
    Column("duration_ms", Integer),  # Set if the row also holds the attempt that delivered it.
    Column("has_usual_headers", Boolean, server_default="true"),
    *_of_an_exchange(),
    CheckConstraint("state IN ('delivered', 'dead', 'ended')", name="state"),
    Index("ix_webhook_history_id", "id"),
    Index("ix_webhook_history_event", "accepted_at", "event_id"),
    Index("ix_webhook_history_subscription", "subscription_id", "accepted_at"),
    Index("ix_webhook_history_type", "event_type"),
    Index("ix_webhook_history_state", "state", "accepted_at", postgresql_where=_HAS_FAILED),
    Index("ix_webhook_history_failed", "subscription_id", "state", "accepted_at", postgresql_where=_HAS_FAILED),
    Index("ix_webhook_history_finished", "finished_at", postgresql_using="brin"),
    postgresql_partition_by="RANGE (accepted_at)",
)

# The sends that no history row holds. Whatever can be derived from the delivery and its version is left out.
attempts = Table(
    "webhook_attempts",
    Base.metadata,
    _required("delivery_id", BigInteger),
    _required("accepted_at", _TIME),
    _required("created_at", _TIME),
    _required("attempt_number", Integer),
    _required("duration_ms", Integer),
    _required("version_id", BigInteger),
    Column("keys_version_id", BigInteger),  # Null if it equals version_id.
    Column("next_attempt_at", _TIME),
    *_of_a_failure(),
    Column("hidden_fields", ARRAY(Text)),  # The paths that the send left out. Null if there were none.
    Column("request_url", Text),  # Null if it is the version's URL.
    _required("has_usual_headers", Boolean),  # If true, the view adds those headers to request_headers.
    *_of_an_exchange(),
    Index("ix_webhook_attempts_delivery", "delivery_id"),
    postgresql_partition_by="RANGE (accepted_at)",
)

# The deliveries that pullers hold. An offer stays if its delivery is ended, since the puller still has it.
offers = Table(
    "webhook_offers",
    Base.metadata,
    Column("delivery_id", BigInteger, primary_key=True, autoincrement=False),
    _required("subscription_id", BigInteger),
    Column("order_key", Text),
    Column("requested_at", _TIME),  # The retry by hand that this offer answers.
    _required("expires_at", _TIME),
    Index("ix_webhook_offers_expiry", "subscription_id", "expires_at"),
    Index("ix_webhook_offers_key", "subscription_id", "order_key", postgresql_where=text("order_key IS NOT NULL")),
)
