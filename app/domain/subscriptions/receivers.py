"""The subscriptions that receive an event type, by its code or by a pattern."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.dialects.postgresql import array

from app.domain.event_types.codes import patterns_covering
from app.domain.event_types.models import EventType
from app.domain.grants.models import StoredGrant
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import SubscriptionView, show_subscription
from app.foundation.database import db
from app.foundation.paging import Page, PageQuery, read_page


class ReceiverCounts(NamedTuple):
    by_code: int
    by_pattern: int


def _names(event_type: EventType) -> ColumnElement[bool]:
    names: ColumnElement[bool] = Subscription.events.has_key(event_type.code)
    return names


def _select_receivers(event_type: EventType) -> Select[Subscription]:
    """Those that are switched off are included, since they receive it again when they are switched on."""
    covering = array([event_type.code, *patterns_covering(event_type.code)])
    asks = _names(event_type) if event_type.is_opt_in else Subscription.events.has_any(covering)
    is_withdrawn = Subscription.withdrawn_events.has_any(covering) & ~Subscription.allowed_events.has_any(covering)
    granted = select(StoredGrant.id).where(StoredGrant.allowed_events.has_any(covering))
    is_granted = Subscription.partner_id.is_(None) | Subscription.partner_id.in_(granted)
    return select(Subscription).where(Subscription.deleted_at.is_(None), asks, ~is_withdrawn, is_granted)


def count_receivers(event_type: EventType) -> ReceiverCounts:
    counts = func.count().filter(_names(event_type)), func.count().filter(~_names(event_type))
    return ReceiverCounts(*db.session.execute(_select_receivers(event_type).with_only_columns(*counts)).one())


def list_receivers(event_type: EventType, query: PageQuery) -> Page[SubscriptionView]:
    order = Subscription.created_at, Subscription.id
    return read_page(_select_receivers(event_type), query, order, show_subscription)
