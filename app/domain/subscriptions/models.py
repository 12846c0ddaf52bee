from datetime import datetime
from functools import cached_property
from typing import Any

from sqlalchemy import BigInteger, Column, Computed, Double, ForeignKey, Index, LargeBinary, Table, func, text
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.orm import Mapped, foreign, mapped_column, relationship

from app.domain.access.models import ActorName
from app.domain.grants.models import StoredGrant
from app.domain.subscriptions.salvage import salvage_snapshot
from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.database import Base, Count, Flag, Id, Now
from app.foundation.ids import Kind
from app.foundation.stored_phrases import PhraseJson
from app.foundation.text_search import trigram_index

_OF_SUBSCRIPTION = "webhook_subscriptions.id"
_OF_PARTNER = "webhook_partners.id"
SEARCHED_IN_SUBSCRIPTIONS = ("subscriber_name", "external_id", "destination_key")


class SubscriptionVersion(Base):
    """Each change adds one immutable version. Deliveries use versions as snapshots, and the history lists them."""

    __tablename__ = "webhook_subscription_versions"
    __table_args__ = (
        Index("ix_webhook_versions_subscription", "subscription_id", "created_at", "id"),
        Index("ix_webhook_versions_franchise", "franchise_id"),
        Index(
            "ix_webhook_versions_of_all",
            "subscription_id",
            postgresql_where=text("franchise_id = '*' AND settings ->> 'partner_id' IS NULL"),
        ),
        Index("ix_webhook_versions_certificates", "id", postgresql_where=text("settings ? 'certificates'")),
    )

    id: Mapped[Id]
    subscription_id: Mapped[int] = mapped_column(ForeignKey(_OF_SUBSCRIPTION, ondelete="CASCADE"))
    created_at: Mapped[Now]
    actor: Mapped[str]
    actor_name: Mapped[ActorName]
    action: Mapped[str]
    changed: Mapped[list[str]] = mapped_column(JSONB)
    franchise_id: Mapped[str | None]
    settings: Mapped[dict[str, Any]] = mapped_column(JSONB)
    credentials_encrypted: Mapped[str | None]

    @cached_property
    def snapshot(self) -> Snapshot:
        """The settings for display and repair. A setting that cannot be read has its default."""
        return salvage_snapshot(self.settings)


class Lane(Base):
    """The state of a subscription's sending, which is kept between tasks."""

    __tablename__ = "webhook_lanes"

    subscription_id: Mapped[int] = mapped_column(ForeignKey(_OF_SUBSCRIPTION, ondelete="CASCADE"), primary_key=True)
    lease_owner: Mapped[str | None]
    lease_epoch: Mapped[Count]
    lease_expires_at: Mapped[datetime | None]
    held_until: Mapped[datetime | None]
    failure_streak: Mapped[Count]
    failing_since: Mapped[datetime | None]
    last_failure_at: Mapped[datetime | None]
    last_error: Mapped[PhraseJson | None] = mapped_column(JSONB(none_as_null=True))
    last_error_quote: Mapped[str | None]
    is_slow: Mapped[Flag]
    recent_sends: Mapped[list[float] | None] = mapped_column(ARRAY(Double))
    """Unix times of the sends that still count against the rate limit."""
    woken_at: Mapped[datetime | None]
    armed_for: Mapped[datetime | None]
    retargeted_version_id: Mapped[int | None]
    """An unfinished delivery of an earlier version is sent with this version's settings."""
    is_retargeting: Mapped[Flag]
    """True until every unfinished delivery's row has the new version and is due."""
    progress_at: Mapped[datetime | None]
    """When the worker that holds the lease last reported sends."""
    pulled_at: Mapped[datetime | None]
    """When a pull last took something."""
    stall_grace_until: Mapped[datetime | None]
    """Until this time the lane waits for a reason of its own, such as its rate limit, and does not count as late."""
    behind_at: Mapped[datetime | None]
    behind_seconds: Mapped[float | None] = mapped_column(Double)
    """How late the lane's sends were at `behind_at`, when its worker was saturated."""
    problem: Mapped[PhraseJson | None] = mapped_column(JSONB(none_as_null=True))
    """Why the last worker that held the lease could not read the subscription."""
    is_unparking: Mapped[Flag]
    """After `ordered` is turned off, this is true until all parked deliveries are released."""
    narrowed_at: Mapped[datetime | None]
    """While this is set, nothing is sent, and the waiting deliveries that are no longer allowed are being ended."""
    narrowed_up_to: Mapped[datetime | None]
    """The narrowing has checked the deliveries that were accepted up to this time."""


class Subscription(Base):
    """The current version holds every setting. The settings that queries need are repeated here as columns."""

    __tablename__ = "webhook_subscriptions"
    __table_args__ = (
        Index(
            "uq_webhook_subs",
            "franchise_id",
            "store_id",
            "partner_id",
            text("md5(destination_key)"),  # With the whole key, an index row could be too large.
            unique=True,
            postgresql_nulls_not_distinct=True,
            postgresql_where=text(
                "is_active AND deleted_at IS NULL AND NOT shares_url AND destination_key IS NOT NULL"
            ),
        ),
        Index("uq_webhook_subs_external", "external_id", unique=True, postgresql_where=text("deleted_at IS NULL")),
        Index("ix_webhook_subs_partner", "partner_id", postgresql_where=text("partner_id IS NOT NULL")),
        Index("ix_webhook_subs_franchise", "franchise_id", postgresql_where=text("is_active")),
        Index(
            "ix_webhook_subs_matching",
            text("COALESCE(franchise_id, ''::text)"),
            text("COALESCE(store_id, ''::text)"),
            # A partner's subscription to every franchise is found through its grant.
            postgresql_where=text("is_on AND (partner_id IS NULL OR franchise_id IS DISTINCT FROM '*')"),
        ),
        Index("ix_webhook_subs_created", "created_at", "id"),
        trigram_index("ix_webhook_subs_search", SEARCHED_IN_SUBSCRIPTIONS),
    )

    id: Mapped[Id]
    partner_id: Mapped[int | None] = mapped_column(ForeignKey(_OF_PARTNER))
    external_id: Mapped[str | None]
    franchise_id: Mapped[str | None]
    store_id: Mapped[str | None]
    subscriber_name: Mapped[str]
    webhook_url: Mapped[str | None]
    destination_key: Mapped[str | None]
    is_pulled: Mapped[Flag]
    """The partner fetches the deliveries, so no worker serves the lane."""
    shares_url: Mapped[Flag]
    """A portal user chose a URL that another subscription has. A refusal would have revealed that subscription."""
    events: Mapped[list[str]] = mapped_column(JSONB)
    allowed_events: Mapped[list[str]] = mapped_column(JSONB, server_default="[]")
    withdrawn_events: Mapped[list[str]] = mapped_column(JSONB, server_default="[]")
    filter: Mapped[str | None]
    ordered: Mapped[Flag]
    is_active: Mapped[bool] = mapped_column(server_default="true")
    is_suspended: Mapped[Flag]
    is_partner_suspended: Mapped[Flag]
    is_on: Mapped[bool] = mapped_column(
        Computed("is_active AND NOT is_suspended AND NOT is_partner_suspended AND deleted_at IS NULL", persisted=True)
    )
    switched_off_at: Mapped[datetime | None]
    secret_encrypted: Mapped[str]
    previous_secret_expires_at: Mapped[datetime | None]
    public_key: Mapped[str | None]
    version_id: Mapped[int]
    rotated_version_id: Mapped[int | None]
    """Deliveries on an earlier version take their protocol's keys from this version."""
    created_at: Mapped[Now]
    updated_at: Mapped[Now] = mapped_column(onupdate=func.statement_timestamp())
    deleted_at: Mapped[datetime | None]

    version: Mapped[SubscriptionVersion] = relationship(
        primaryjoin="foreign(Subscription.version_id) == SubscriptionVersion.id",
        viewonly=True,
        lazy="selectin",
    )
    lane: Mapped[Lane] = relationship(viewonly=True, lazy="selectin")
    stored_grant: Mapped[StoredGrant | None] = relationship(
        StoredGrant, primaryjoin=lambda: foreign(Subscription.partner_id) == StoredGrant.id, viewonly=True
    )

    @property
    def snapshot(self) -> Snapshot:
        return self.version.snapshot

    @property
    def public_id(self) -> str:
        return Kind.SUBSCRIPTION.show(self.id)

    @property
    def receives_nothing(self) -> bool:
        """Whether every event that the subscription asks for is outside its partner's grant."""
        if self.stored_grant is None:
            return False
        return not self.stored_grant.grant.has_any_of(self.franchise_id, self.store_id, self.snapshot.events)


catalog = Table(
    "webhook_catalog",
    Base.metadata,
    Column("version", BigInteger, nullable=False),
    # Events' fingerprints are made with this secret. Unlike WEBHOOK_SECRET_KEY, it is never rotated.
    Column("fingerprint_key", LargeBinary, nullable=False, server_default=text("uuid_send(gen_random_uuid())")),
)
"""A trigger updates this one row when a subscription, partner or event type changes, so intake sees a stale cache."""


class PortalLink(Base):
    """A link opens the portal for one subscription or for one partner."""

    __tablename__ = "webhook_portal_links"
    __table_args__ = (
        Index("uq_webhook_portal_links_token", "token_hash", unique=True),
        Index("ix_webhook_portal_links_subscription", "subscription_id"),
        Index("ix_webhook_portal_links_partner", "partner_id"),
    )

    id: Mapped[Id]
    subscription_id: Mapped[int | None] = mapped_column(ForeignKey(_OF_SUBSCRIPTION, ondelete="CASCADE"))
    partner_id: Mapped[int | None] = mapped_column(ForeignKey(_OF_PARTNER, ondelete="CASCADE"))
    token_hash: Mapped[bytes]
    actor: Mapped[str]
    created_at: Mapped[Now]
    expires_at: Mapped[datetime]
    revoked_at: Mapped[datetime | None]
    read_only: Mapped[bool] = mapped_column(server_default="false")
    locale: Mapped[str | None]
    user: Mapped[str | None] = mapped_column("user_name")
    return_url: Mapped[str | None]

    def opens(self, subscription: Subscription) -> bool:
        if self.partner_id is None:
            return self.subscription_id == subscription.id
        return self.partner_id == subscription.partner_id
