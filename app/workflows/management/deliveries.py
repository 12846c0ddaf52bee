"""Retrying and ending deliveries by hand. Both are safe against a send in flight."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from sqlalchemy import func, select

from app.domain.access.audit import audit
from app.domain.access.rights import Actor
from app.domain.deliveries.models import Delivery, DeliveryAction, State
from app.domain.deliveries.queries import get_delivery
from app.domain.deliveries.resending import find_refusal, version_to_resend_by
from app.domain.deliveries.sharing import hidden_at_first_send, is_outside_grant, set_also_hidden
from app.domain.deliveries.statements import TRANSITIONS
from app.domain.partners.queries import current_grant
from app.domain.subscriptions.queries import get_subscription
from app.domain.subscriptions.signals import signal_change
from app.errors import Conflict, Forbidden, Problem
from app.foundation import queue
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.paging import Input
from app.foundation.phrases import Phrase
from app.foundation.statements import as_array, run_in_session
from app.foundation.stored_phrases import as_parameter


class Retry(Input):
    use_current_config: bool = False


def _lock(delivery_id: int, subscription_id: int | None) -> Delivery:
    lane_id = get_delivery(delivery_id, subscription_id=subscription_id).subscription_id
    run_in_session(TRANSITIONS["lock_lanes"], lanes=as_array([lane_id]))
    return get_delivery(delivery_id)


def _run_transition(delivery: Delivery, transition: str, **values: object) -> None:
    lanes, ids = as_array([delivery.subscription_id]), as_array([delivery.id])
    run_in_session(TRANSITIONS[transition], lanes=lanes, ids=ids, **values)


def _commit(delivery: Delivery, actor: Actor, action: str) -> Delivery:
    db.session.add(DeliveryAction(delivery_id=delivery.id, actor=actor, action=action))
    audit(f"delivery.{action}", Kind.DELIVERY.show(delivery.id))
    signal_change(delivery.subscription_id)
    delivery = get_delivery(delivery.id)
    db.session.commit()
    queue.wake([delivery.subscription_id])
    return delivery


def retry_delivery(
    delivery_id: int, actor: Actor, *, use_current_config: bool = False, subscription_id: int | None = None
) -> Delivery:
    """Ask for one attempt now, from any state. With `subscription_id`, the delivery must be that subscription's."""
    delivery = _lock(delivery_id, subscription_id)
    subscription = get_subscription(delivery.subscription_id, deleted_too=True, afresh=True)
    if subscription.deleted_at:
        raise Conflict(Phrase("subscription_deleted"))
    db.session.refresh(delivery.event, ["erased_at"])
    if delivery.event.erased_at:
        raise Conflict(Phrase("delivery_erased"))
    version = subscription.version_id if use_current_config else None
    if actor == Actor.PORTAL:
        if refusal := find_refusal(delivery, subscription, current_grant(subscription)):
            raise Forbidden(refusal)
        version = version_to_resend_by(delivery.version, subscription)
    elif is_outside_grant(delivery, subscription):
        raise Conflict(Phrase("delivery_outside_grant"))
    key = delivery.event.ordering_key if subscription.ordered else None
    also_hidden = hidden_at_first_send(delivery, subscription) if actor == Actor.PORTAL else []
    _run_transition(delivery, "request_retry", version=version, key=key, states=None)
    set_also_hidden(subscription, [(delivery.event, also_hidden)])
    return _commit(delivery, actor, "retried")


def end_delivery(delivery_id: int, actor: Actor) -> Delivery:
    """End the delivery. A finished delivery is left as it is."""
    delivery = _lock(delivery_id, None)
    if delivery.finished_at:
        db.session.commit()
        return delivery
    reason = Phrase("ended_by_hand", place="API" if actor == Actor.API else actor)
    _run_transition(delivery, "end_deliveries", reason=as_parameter(reason))
    return _commit(delivery, actor, "ended")


def count_delivered(delivery_ids: Collection[int], *, among: Collection[int] | None = None) -> int:
    """With `among`, only the deliveries of those subscriptions count."""
    found = select(func.count()).where(Delivery.id.in_(delivery_ids), Delivery.state == State.DELIVERED)
    return db.session.execute(found if among is None else found.where(Delivery.subscription_id.in_(among))).scalar_one()


def end_unfinished(delivery_id: int, actor: Actor) -> Delivery:
    """End the delivery, and raise Conflict if it has already finished."""
    if _lock(delivery_id, None).finished_at:
        raise Conflict(Phrase("already_finished"))
    return end_delivery(delivery_id, actor)


class Bulk(NamedTuple):
    done: list[Delivery]
    refusals: list[Phrase]


def for_each(delivery_ids: Iterable[int], act: Callable[[int], Delivery]) -> Bulk:
    """Retry or end each delivery in a transaction of its own, so that one refusal does not stop the rest."""
    bulk = Bulk([], [])
    for delivery_id in delivery_ids:
        try:
            bulk.done.append(act(delivery_id))
        except Problem as problem:
            db.session.rollback()
            bulk.refusals.append(problem.phrase)
    return bulk
