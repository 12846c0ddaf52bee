"""A subscription's status, in one word. Pages, the API and messages all take it from here."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Select, column, select, table
from sqlalchemy.orm import QueryableAttribute

from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.database import db

_DELIVERIES = table("webhook_deliveries", column("subscription_id"), column("attempt_number"))
"""The view is named here, because the package of deliveries depends on this one."""


class SubscriptionStatus(StrEnum):
    """A subscription has the first of these statuses that applies."""

    DELETED = "deleted"
    UNREADABLE = "unreadable"
    SUSPENDED = "suspended"
    DISABLED = "disabled"
    PAUSED = "paused"
    RECEIVES_NOTHING = "receives_nothing"
    HELD = "held"
    FAILING = "failing"
    UNTRIED = "untried"
    HEALTHY = "healthy"


def why_off(snapshot: Snapshot, *, is_partner_suspended: bool) -> SubscriptionStatus | None:
    """Return the reason why new events get no delivery, or None if the subscription is switched on.

    Queries use the column `is_on`, which PostgreSQL computes from the same switches.
    """
    if snapshot.is_deleted:
        return SubscriptionStatus.DELETED
    if snapshot.is_suspended or is_partner_suspended:
        return SubscriptionStatus.SUSPENDED
    if not snapshot.is_active:
        return SubscriptionStatus.DISABLED if snapshot.disabled_reason else SubscriptionStatus.PAUSED
    return None


def select_attempted(subscription_id: int | QueryableAttribute[int]) -> Select[Any]:
    """Select the subscription's deliveries that have had an attempt."""
    of_it = select(_DELIVERIES.c.subscription_id).where(_DELIVERIES.c.subscription_id == subscription_id)
    return of_it.where(_DELIVERIES.c.attempt_number > 0)


def _has_been_sent_to(row: Subscription) -> bool:
    """A worker reports its progress only every few seconds, so until then the deliveries are asked."""
    if row.lane.progress_at is not None:
        return True
    return db.session.scalar(select_attempted(row.id).limit(1)) is not None


def status_of(row: Subscription, *, is_readable: bool) -> SubscriptionStatus:
    off = why_off(row.snapshot, is_partner_suspended=row.is_partner_suspended)
    if row.deleted_at:
        return SubscriptionStatus.DELETED
    if not is_readable:
        return SubscriptionStatus.UNREADABLE
    if off:
        return off
    if row.receives_nothing:
        return SubscriptionStatus.RECEIVES_NOTHING
    if row.lane.held_until and row.lane.held_until > datetime.now(UTC):
        return SubscriptionStatus.HELD
    if row.lane.failure_streak:
        return SubscriptionStatus.FAILING
    return SubscriptionStatus.HEALTHY if _has_been_sent_to(row) else SubscriptionStatus.UNTRIED
