from datetime import datetime
from enum import StrEnum

from sqlalchemy import BigInteger, Index, Integer, PrimaryKeyConstraint, text
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.orm import Mapped, mapped_column

from app.domain.events.content import unpack
from app.foundation.database import Base, Id, Now
from app.foundation.phrases import Phrase
from app.foundation.stored_phrases import PhraseJson
from app.wire.protocols.envelope import Envelope

OUTBOX_CHANNEL = "webhook_outbox"
"""A notification on this channel gives the outbox id to read from."""


class Source(StrEnum):
    KAFKA = "kafka"
    HTTP = "http"
    INTEGRATOR = "integrator"
    """A callback by HTTP whose `notify_url` an integrator gave. That URL is guarded as a partner's is."""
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
    UNSTORABLE = "unstorable"
    NO_TYPE = "no_type"
    UNDECODABLE = "undecodable"
    FILTER_ERROR = "filter_error"
    DISABLED_TYPE = "disabled_type"
    INCOMPLETE_ROW = "incomplete_row"

    @property
    def phrase(self) -> Phrase:
        """The reason in a few words."""
        return Phrase(f"reason_{self}")


REASON_WORDS: dict[str, str] = {reason: str(reason.phrase) for reason in Reason}
UNPARSED = (Reason.NOT_JSON, Reason.TOO_LARGE, Reason.NO_TYPE, Reason.FILTER_ERROR, Reason.UNDECODABLE)
"""A record that was rejected for one of these reasons may have none of its ids."""


class _PublishedEvent(Base):
    """The columns that an event has in the outbox, once accepted, and once rejected."""

    __abstract__ = True

    id: Mapped[Id]
    created_at: Mapped[Now]
    type: Mapped[str]
    """The event's code, or a callback's method."""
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


def _index_where_set(table: str, column: str, *, unique: bool = False) -> Index:
    name = f"{'uq' if unique else 'ix'}_{table}_{column}"
    return Index(name, column, unique=unique, postgresql_where=text(f"{column} IS NOT NULL"))


def _index_where_cased(table: str, column: str) -> Index:
    """For a search in any letter case. An id in lower case is found without this index, and costs it nothing."""
    has_capitals = text(f"{column} <> lower({column})")
    return Index(f"ix_{table}_cased_{column}", text(f"hashtext(lower({column}))"), postgresql_where=has_capitals)


_FRANCHISE_HASH = "hashtext(COALESCE(franchise_id, ''::text))"


class Event(_PublishedEvent):
    """An accepted event. The table is partitioned by the time of acceptance, as deliveries and attempts are."""

    __tablename__ = "webhook_events"
    __table_args__ = (
        PrimaryKeyConstraint("created_at", "id"),
        Index("ix_webhook_events_id", "id"),
        # Hashes take half the space of the ids themselves. `queries` has the conditions that use them.
        Index("ix_webhook_events_franchise", text(_FRANCHISE_HASH), "created_at"),
        Index("ix_webhook_events_type", "type", text(_FRANCHISE_HASH)),
        Index(
            "ix_webhook_events_ordering_key",
            text("hashtext(lower(ordering_key))"),
            postgresql_where=text("ordering_key IS NOT NULL"),
        ),
        Index(
            "ix_webhook_events_order", text("hashtext(lower(order_id))"), postgresql_where=text("order_id IS NOT NULL")
        ),
        _index_where_cased(__tablename__, "source_event_id"),
        Index(
            "ix_webhook_events_target",
            "target_subscription_id",
            "created_at",
            postgresql_where=text("target_subscription_id IS NOT NULL"),
        ),
        {"postgresql_partition_by": "RANGE (created_at)"},
    )
    __mapper_args__ = {"primary_key": ["id"]}  # noqa: RUF012

    created_at: Mapped[Now] = mapped_column(primary_key=True)
    occurred_at: Mapped[datetime]
    format: Mapped[str]
    size: Mapped[int] = mapped_column(Integer)
    content: Mapped[bytes] = mapped_column(deferred=True, nullable=True)
    """The data, packed by `content.pack` with the help of the ids above. No other column depends on it."""
    expired_for: Mapped[list[int] | None] = mapped_column(ARRAY(BigInteger))
    """The subscriptions whose deliveries the cleanup has removed, while another delivery kept the event."""
    note: Mapped[str | None]
    """What in the event's Kafka record could not be used. An explanation shows this note."""
    traceparent: Mapped[str | None]
    """The parent span of the event's attempts."""
    fingerprint: Mapped[bytes | None]
    """A keyed hash of all that would make another event a repeat of this one. Idempotency keys follow from it."""
    order_id: Mapped[str | None]
    """The order's id from the data, for searches. It is null if it equals the ordering key."""
    erased_at: Mapped[datetime | None]
    """From this time on, the content is JSON's null, and the ordering key and the order's id are keyed hashes."""

    @property
    def data(self) -> bytes:
        return unpack(self.content, self.size, self)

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


class EventDigest(Base):
    """Each event with a producer's id has a digest. Digests are not partitioned, so they are unique across time."""

    __tablename__ = "webhook_event_digests"

    id_hash: Mapped[int] = mapped_column(primary_key=True)
    scope_hash: Mapped[int] = mapped_column(primary_key=True)
    event_id: Mapped[int]
    accepted_at: Mapped[datetime]


class RejectedEvent(_PublishedEvent):
    __tablename__ = "webhook_rejected_events"
    __table_args__ = (
        _index_where_set(__tablename__, "source_position", unique=True),
        _index_where_set(__tablename__, "source_event_id"),
        _index_where_set(__tablename__, "ordering_key"),
        _index_where_set(__tablename__, "event_id"),
        _index_where_cased(__tablename__, "source_event_id"),
        _index_where_cased(__tablename__, "ordering_key"),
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
    data: Mapped[bytes] = mapped_column(deferred=True)
    event_data: Mapped[bytes | None] = mapped_column(deferred=True)
    """The data that a Kafka source decoded or built, if that is not a part of `data`. An erasure matches it."""
    record_key: Mapped[bytes | None] = mapped_column(deferred=True)
    record_headers: Mapped[str | None] = mapped_column(deferred=True)
    """JSON pairs of a name and a value in base64. For a Kafka record `data` is its whole value, still encoded."""
    reason: Mapped[str]
    detail: Mapped[PhraseJson] = mapped_column(JSONB)
    detail_quote: Mapped[str | None]
    reprocessed_at: Mapped[datetime | None]
    event_id: Mapped[int | None]
    """The event that reprocessing made of this one. Erasing that event erases this copy too."""
    dismissed_at: Mapped[datetime | None]
    erased_at: Mapped[datetime | None]
    """An erasure also dismisses the rejected event."""


class OutboxEntry(_PublishedEvent):
    """An entry is written in a publisher's transaction, and its id becomes the event's id."""

    __tablename__ = "webhook_outbox"

    id: Mapped[int] = mapped_column(primary_key=True, server_default=text("webhook_next_id()"))
    occurred_at: Mapped[datetime | None]
    data: Mapped[bytes] = mapped_column(deferred=True)
