"""The subscriptions that an event could have been meant for."""

from sqlalchemy import ColumnElement, false, or_, select
from sqlalchemy.dialects.postgresql import array

from app.domain.deliveries.models import Delivery
from app.domain.events.models import Event
from app.domain.grants.grant import ALL_FRANCHISES
from app.domain.partners.models import Partner, PartnerVersion
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.foundation.database import db

MAX_SUBSCRIPTIONS = 200
_MAX_OF_OTHER_STORES = 5


def is_of(event: Event) -> ColumnElement[bool]:
    return (Delivery.accepted_at == event.created_at) & (Delivery.event_id == event.id)


def _has_taken(franchise_id: str | None) -> ColumnElement[bool]:
    versions = select(SubscriptionVersion.subscription_id).where(SubscriptionVersion.franchise_id == franchise_id)
    return Subscription.id.in_(versions)


def _partner_has_had(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    return Subscription.partner_id.in_(select(PartnerVersion.partner_id).where(condition))


def _is_of_franchise(event: Event) -> ColumnElement[bool]:
    """A partner's subscription to "*" counts only if the partner is granted the franchise, or once was."""
    franchises = [ALL_FRANCHISES] if event.franchise_id is None else [ALL_FRANCHISES, event.franchise_id]
    was_granted = _partner_has_had(PartnerVersion.settings["franchise_ids"].has_any(array(franchises)))
    takes_all = _has_taken(ALL_FRANCHISES) & (Subscription.partner_id.is_(None) | was_granted)
    return _has_taken(event.franchise_id) | takes_all


def _is_of_other_stores(event: Event) -> ColumnElement[bool]:
    """The partner has only some stores of the event's franchise, and nothing has ever named the event's store."""
    if event.franchise_id is None:
        return false()
    with_some_stores = select(Partner.id).where(Partner.stores.has_key(event.franchise_id))
    has_some_stores = Subscription.partner_id.is_not(None) & Subscription.partner_id.in_(with_some_stores)
    if event.store_id is None:
        return has_some_stores
    had_store = _partner_has_had(PartnerVersion.settings["stores"][event.franchise_id].has_key(event.store_id))
    return has_some_stores & ~had_store & Subscription.store_id.is_distinct_from(event.store_id)


def find_candidates(event: Event) -> list[Subscription]:
    """Return those that have a delivery of the event, then those of its store, then the rest of its franchise's.

    Partners that have other stores are listed only if they are few. Among many, none is more likely than the rest.
    """
    if event.target_subscription_id:
        return list(db.session.scalars(select(Subscription).where(Subscription.id == event.target_subscription_id)))
    served = select(Delivery.subscription_id).where(is_of(event))
    franchise = SubscriptionVersion.franchise_id
    takers = select(SubscriptionVersion.subscription_id).where(
        or_(franchise == event.franchise_id, franchise == ALL_FRANCHISES)
    )
    is_served, is_of_other_stores = Subscription.id.in_(served), _is_of_other_stores(event)
    is_of_store = Subscription.store_id.is_(None) | Subscription.store_id.is_not_distinct_from(event.store_id)
    statement = (
        select(Subscription)
        .where(Subscription.id.in_(takers.union(served)), is_served | _is_of_franchise(event))
        .order_by(is_served.desc(), is_of_store.desc(), Subscription.id)
    )
    likely = db.session.scalars(statement.where(is_served | ~is_of_other_stores).limit(MAX_SUBSCRIPTIONS)).all()
    others = db.session.scalars(statement.where(~is_served, is_of_other_stores).limit(_MAX_OF_OTHER_STORES + 1)).all()
    return [*likely, *others] if len(others) <= _MAX_OF_OTHER_STORES else list(likely)
