"""Switching a subscription on for the sake of one event."""

from sqlalchemy import select

from app.domain.access.rights import Actor
from app.domain.deliveries.models import Delivery
from app.domain.deliveries.queries import is_of_event
from app.domain.events.queries import get_event
from app.domain.subscriptions.inputs import SubscriptionChange
from app.foundation.database import db
from app.workflows.management.deliveries import retry_delivery
from app.workflows.management.subscriptions import change_subscription
from app.workflows.replay.batches import replay_event


def switch_on_for_event(event_id: int, subscription_id: int, actor: Actor) -> None:
    """Switch the subscription on, and send the event even if it has no delivery, or a dead one."""
    own = select(Delivery).where(is_of_event(get_event(event_id).id), Delivery.subscription_id == subscription_id)
    delivery = db.session.scalar(own)
    change_subscription(
        subscription_id, SubscriptionChange.model_validate({"is_active": True, "is_suspended": False}), actor
    )
    if delivery is None:
        replay_event(event_id, subscription_id, actor)
    elif delivery.finished_at and not delivery.delivered_at:
        retry_delivery(delivery.id, actor, use_current_config=True)
