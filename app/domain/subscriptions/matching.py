"""Whether an event is for a subscription, and if not, the first condition that fails.

Intake asks the same of many subscriptions at once in SQL, and shares `passes_filter` and `is_too_old`.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

from app.domain.event_types.codes import covers
from app.domain.events.models import Event
from app.domain.subscriptions.snapshot import ALL_FRANCHISES, Snapshot
from app.foundation import expressions

_GRACE = timedelta(hours=1)


class Miss(StrEnum):
    NOT_SUBSCRIBED = "not_subscribed"
    OTHER_FRANCHISE = "other_franchise"
    OTHER_STORE = "other_store"
    FILTERED_OUT = "filtered_out"
    INACTIVE = "inactive"
    SUSPENDED = "suspended"
    DELETED = "deleted"
    CREATED_LATER = "created_later"


class Filtered(NamedTuple):
    passes: bool
    error: str | None = None


def passes_filter(expression: str, document: Callable[[], Any]) -> Filtered:
    """A filter that fails lets nothing through: it may be all that keeps one partner's data from another."""
    try:
        return Filtered(expressions.holds(expression, document()))
    except expressions.ExpressionError as error:
        return Filtered(False, str(error))


def is_too_old(produced_at: datetime | None, subscribed_at: datetime) -> bool:
    """So that a first start on a long-lived topic sends no old orders."""
    return produced_at is not None and produced_at < subscribed_at - _GRACE


def find_content_miss(event: Event, subscription_id: int, snapshot: Snapshot) -> Miss | None:
    """Judged by what the subscription asks for, whatever its switches."""
    if event.target_subscription_id is not None:
        return None if event.target_subscription_id == subscription_id else Miss.NOT_SUBSCRIBED
    if snapshot.franchise_id not in (ALL_FRANCHISES, event.franchise_id):
        return Miss.OTHER_FRANCHISE
    if snapshot.store_id not in (None, event.store_id):
        return Miss.OTHER_STORE
    if not covers(snapshot.events, event.type):
        return Miss.NOT_SUBSCRIBED
    if snapshot.filter and not passes_filter(snapshot.filter, event.envelope().document).passes:
        return Miss.FILTERED_OUT
    return None


def find_miss(event: Event, subscription_id: int, snapshot: Snapshot) -> Miss | None:
    if snapshot.is_deleted:
        return Miss.DELETED
    if miss := find_content_miss(event, subscription_id, snapshot):
        return miss
    if snapshot.is_suspended:
        return Miss.SUSPENDED
    return None if snapshot.is_active else Miss.INACTIVE
