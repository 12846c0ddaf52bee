"""What a portal link or a partner's key opens. Whatever belongs to someone else is reported as missing."""

from sqlalchemy import Select, select

from app.domain.deliveries.models import Delivery
from app.domain.deliveries.queries import DeliveryQuery, DeliveryView, LaneDeliveryQuery, get_delivery, list_deliveries
from app.domain.event_types.models import EventType
from app.domain.event_types.registry import all_event_types, event_types_in
from app.domain.grants.grant import Grant
from app.domain.partners.queries import current_grant, get_partner, select_subscriptions
from app.domain.subscriptions.choices import may_receive
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import get_subscription
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.paging import Page
from app.workflows.management.portal_links import Owner


def select_own_subscriptions(owner: Owner) -> Select[Subscription]:
    if owner.partner_id is not None:
        return select_subscriptions(owner.partner_id).order_by(None)
    return select(Subscription).filter_by(id=owner.subscription_id, deleted_at=None)


def own_subscription_ids(owner: Owner) -> list[int]:
    return list(db.session.scalars(select_own_subscriptions(owner).with_only_columns(Subscription.id)))


def get_own_subscription(owner: Owner, subscription_id: int) -> Subscription:
    row = db.session.scalar(select_own_subscriptions(owner).where(Subscription.id == subscription_id))
    if row is None:
        raise Kind.SUBSCRIPTION.missing()
    return row


def get_own_delivery(owner: Owner, delivery_id: int) -> Delivery:
    row = get_delivery(delivery_id)
    if row.subscription_id not in own_subscription_ids(owner):
        raise Kind.DELIVERY.missing()
    return row


def list_own_deliveries(owner: Owner, query: LaneDeliveryQuery) -> Page[DeliveryView]:
    if owner.partner_id is None:
        return list_deliveries(DeliveryQuery.model_construct(**dict(query)), owner.subscription_id or 0)
    return list_deliveries(DeliveryQuery.model_construct(**dict(query), partner_id=owner.partner_id))


def own_grant(owner: Owner) -> Grant | None:
    """A subscription that has no partner has no grant."""
    if owner.partner_id is not None:
        return get_partner(owner.partner_id).grant
    return current_grant(get_subscription(owner.subscription_id or 0))


def own_event_types(owner: Owner) -> list[EventType]:
    """Return the types that the owner may receive, without those that are switched off."""
    if owner.partner_id is not None:
        types = event_types_in(get_partner(owner.partner_id).allowed_events)
    else:
        snapshot, grant = get_subscription(owner.subscription_id or 0).snapshot, own_grant(owner)
        types = [found for found in all_event_types() if may_receive(found.code, snapshot, grant)]
    return [found for found in types if found.is_active]


def replacement_of(event_type: EventType, own_types: list[EventType]) -> str | None:
    """A replacement is named only to an owner that may receive it."""
    return next((found.code for found in own_types if found.code == event_type.replaced_by), None)
