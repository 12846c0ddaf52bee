"""Retrying and ending deliveries by hand. Both are safe against a send in flight."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sqlalchemy import func, select, text

from app.domain.deliveries.models import Delivery, DeliveryAction, State
from app.domain.deliveries.ordering import unpark_next
from app.domain.deliveries.queries import get_delivery
from app.domain.subscriptions.models import Actor, Lane, Subscription
from app.domain.subscriptions.queries import get_subscription
from app.domain.subscriptions.signals import signal_change
from app.errors import Conflict, Forbidden, Problem
from app.foundation import queue
from app.foundation.database import db
from app.foundation.paging import Input

_UNPARK = text(unpark_next("(VALUES (CAST(:lane AS bigint), :key)) AS k(subscription_id, order_key)"))


class Retry(Input):
    use_current_config: bool = False


def _lock(delivery_id: int, subscription_id: int | None) -> Delivery:
    delivery = get_delivery(delivery_id, subscription_id=subscription_id)
    # The lane first, as a worker does.
    lane = select(Lane.subscription_id).where(Lane.subscription_id == delivery.subscription_id)
    db.session.execute(lane.with_for_update(key_share=True))
    db.session.refresh(delivery, with_for_update={"key_share": True})
    return delivery


def _commit(delivery: Delivery, actor: Actor, action: str) -> Delivery:
    db.session.add(DeliveryAction(delivery_id=delivery.id, actor=actor, action=action))
    signal_change(delivery.subscription_id)
    db.session.refresh(delivery)
    db.session.commit()
    queue.wake([delivery.subscription_id])
    return delivery


def partner_refusal(delivery: Delivery, subscription: Subscription) -> str | None:
    """Why a partner may not have this delivery sent again, if they may not."""
    if subscription.is_suspended:
        return "The operator has suspended this subscription."
    if delivery.state == State.ENDED:
        return "The operator ended this delivery."
    if delivery.accepted_at < subscription.created_at:
        return "This event is older than the subscription."
    return None


def retry_delivery(
    delivery_id: int, actor: Actor, *, use_current_config: bool = False, subscription_id: int | None = None
) -> Delivery:
    """Ask for one attempt now, from any state. With `subscription_id`, only of that subscription."""
    delivery = _lock(delivery_id, subscription_id)
    subscription = get_subscription(delivery.subscription_id, deleted_too=True)
    if subscription.deleted_at:
        raise Conflict("Its subscription was deleted.")
    if actor == Actor.PORTAL and (refusal := partner_refusal(delivery, subscription)):
        raise Forbidden(refusal)
    delivery.retry_requested_at = func.clock_timestamp()
    if use_current_config and delivery.version_id != subscription.version_id:
        delivery.version_id, delivery.revision = subscription.version_id, delivery.revision + 1
    return _commit(delivery, actor, "retried")


def end_delivery(delivery_id: int, actor: Actor) -> Delivery:
    """A finished delivery is left as it is."""
    delivery = _lock(delivery_id, None)
    if delivery.finished_at:
        db.session.commit()
        return delivery
    delivery.state, delivery.finished_at, delivery.revision = State.ENDED, func.now(), delivery.revision + 1
    delivery.error, delivery.error_kind = (
        f"Ended by hand, from the {'API' if actor == Actor.API else actor}.",
        None,
    )
    delivery.next_attempt_at, delivery.retry_requested_at, delivery.is_parked = None, None, False
    db.session.flush()
    if delivery.order_key is not None:
        db.session.execute(_UNPARK, {"lane": delivery.subscription_id, "key": delivery.order_key})
    return _commit(delivery, actor, "ended")


class Bulk(NamedTuple):
    done: list[Delivery]
    refusals: list[str]


def for_each(delivery_ids: Iterable[int], act: Callable[[int], Delivery]) -> Bulk:
    """Retry or end several, each in a transaction of its own, so that one refusal does not stop the rest."""
    bulk = Bulk([], [])
    for delivery_id in delivery_ids:
        try:
            bulk.done.append(act(delivery_id))
        except Problem as problem:
            db.session.rollback()
            bulk.refusals.append(problem.detail)
    return bulk
