"""The subscriptions that an event could have been meant for."""

from sqlalchemy import ColumnElement, any_, false, func, select, union
from sqlalchemy.dialects.postgresql import JSONB, array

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


def _find_ids_of_franchise(franchise_id: str | None) -> list[int]:
    """Find the subscriptions that take the franchise, or once did. Each part has an index, however many there are.

    A partner's subscription to "*" counts only if the partner is granted the franchise, or once was.
    """
    version = SubscriptionVersion
    franchises = [ALL_FRANCHISES] if franchise_id is None else [ALL_FRANCHISES, franchise_id]
    granted = PartnerVersion.settings.op("->", return_type=JSONB)("franchise_ids").has_any(array(franchises))
    partner_ids = select(PartnerVersion.partner_id).where(granted).scalar_subquery()
    took_all = version.franchise_id == ALL_FRANCHISES
    has_taken_all = select(version.id).where(version.subscription_id == Subscription.id, took_all).limit(1)
    of_partners = select(Subscription.id).where(
        Subscription.partner_id == any_(func.array(partner_ids)), has_taken_all.scalar_subquery().is_not(None)
    )
    partner_now = select(Subscription.partner_id).where(Subscription.id == version.subscription_id).scalar_subquery()
    without_partner = select(version.subscription_id).where(
        took_all, version.settings["partner_id"].astext.is_(None), partner_now.is_(None)
    )
    by_name = select(version.subscription_id).where(version.franchise_id == franchise_id)
    return list(db.session.scalars(union(by_name, without_partner, of_partners)))


def _is_of_other_stores(event: Event) -> ColumnElement[bool]:
    """The partner has only some stores of the event's franchise, and nothing has ever named the event's store."""
    if event.franchise_id is None:
        return false()
    stores = select(Partner.stores.has_key(event.franchise_id)).where(Partner.id == Subscription.partner_id)
    has_some_stores = stores.scalar_subquery().is_(True)
    if event.store_id is None:
        return has_some_stores
    names_store = PartnerVersion.settings["stores"][event.franchise_id].has_key(event.store_id)
    naming = select(PartnerVersion.id).where(PartnerVersion.partner_id == Subscription.partner_id, names_store)
    had_store = naming.limit(1).scalar_subquery().is_not(None)
    return has_some_stores & ~had_store & Subscription.store_id.is_distinct_from(event.store_id)


def find_candidates(event: Event) -> list[Subscription]:
    """Return those that have a delivery of the event, then those of its store, then the rest of its franchise's.

    Partners that have other stores are listed only if they are few. Among many, none is more likely than the rest.
    """
    if event.target_subscription_id:
        return list(db.session.scalars(select(Subscription).where(Subscription.id == event.target_subscription_id)))
    served = db.session.scalars(select(Delivery.subscription_id).where(is_of(event))).all()
    ids = {*served, *_find_ids_of_franchise(event.franchise_id)}
    is_served, is_of_other_stores = Subscription.id.in_(served), _is_of_other_stores(event)
    is_of_store = Subscription.store_id.is_(None) | Subscription.store_id.is_not_distinct_from(event.store_id)
    statement = (
        select(Subscription)
        .where(Subscription.id.in_(ids))
        .order_by(is_served.desc(), is_of_store.desc(), Subscription.id)
    )
    likely = db.session.scalars(statement.where(is_served | ~is_of_other_stores).limit(MAX_SUBSCRIPTIONS)).all()
    others = db.session.scalars(statement.where(~is_served, is_of_other_stores).limit(_MAX_OF_OTHER_STORES + 1)).all()
    return [*likely, *others] if len(others) <= _MAX_OF_OTHER_STORES else list(likely)
