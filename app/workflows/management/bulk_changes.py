"""Bringing a subscription's waiting deliveries in line with a change, in batches, however many there are.

The pending work is stored with the change itself, so the sweep finishes it if this process is interrupted.
"""

import time
from collections.abc import Collection

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import InstrumentedAttribute

from app.domain.deliveries.statements import TRANSITIONS
from app.domain.deliveries.tables import queue as waiting
from app.domain.lanes.changes import change_lanes
from app.domain.subscriptions.models import Lane, Subscription
from app.domain.subscriptions.signals import signal_change
from app.foundation import queue
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.statements import as_array, run_alone
from app.foundation.stored_phrases import as_parameter
from app.workflows.management.moves import list_moves
from app.workflows.management.narrowing import finish_narrowing, wait_for_writers

_BATCH = 1000
_WHILE_ANSWERING_SECONDS = 0.2
_MAX_AWAITED_LANES = 5


def change_waiting(
    subscription_id: int, condition: ColumnElement[bool], transition: str, deadline: float, **values: object
) -> bool:
    """Apply the transition to each delivery that meets `condition`. Return False if the deadline came first."""
    first = select(waiting.c.id, waiting.c.accepted_at).where(waiting.c.subscription_id == subscription_id, condition)
    following = first = first.order_by(waiting.c.accepted_at).fetch(_BATCH, with_ties=True)
    while rows := db.session.execute(following).all():
        db.session.commit()
        if time.monotonic() > deadline:
            return False
        ids = as_array(row.id for row in rows)
        run_alone(TRANSITIONS[transition], lanes=as_array([subscription_id]), ids=ids, **values)
        following = first.where(waiting.c.accepted_at > rows[-1].accepted_at)
    return True


def end_waiting(subscription_id: int, reason: Phrase, deadline: float, while_true: ColumnElement[bool]) -> bool:
    """End the waiting deliveries. `while_true` is a condition on the subscription, and is checked for each batch."""
    is_still_so = select(Subscription.id).where(Subscription.id == subscription_id, while_true).exists()
    return change_waiting(subscription_id, is_still_so, "end_deliveries", deadline, reason=as_parameter(reason))


def settle(subscription_id: int, seconds: float) -> None:
    """Work for about `seconds`, and leave the rest to another task."""
    subscription = db.session.get(Subscription, subscription_id, populate_existing=True)
    if subscription is None:
        return
    is_done = _settle(subscription, time.monotonic() + seconds)
    signal_change(subscription_id)
    db.session.commit()
    queue.wake([subscription_id])
    if not is_done:
        queue.send(queue.SETTLE, Kind.SUBSCRIPTION.show(subscription_id))


def settle_soon(*subscription_ids: int) -> None:
    """Settle short queues before the request is answered, and leave long ones to a task."""
    deadline = time.monotonic() + _WHILE_ANSWERING_SECONDS * min(len(subscription_ids), _MAX_AWAITED_LANES)
    for number in subscription_ids:
        if time.monotonic() < deadline:
            settle(number, _WHILE_ANSWERING_SECONDS)
        else:
            queue.send(queue.SETTLE, Kind.SUBSCRIPTION.show(number))


def _finish_moves(subscription_id: int, deadline: float) -> bool:
    """Return False if the deadline came first, or if the partner has made another move meanwhile."""
    moves = list_moves(subscription_id)
    for version, taken_over in moves:
        is_left_behind = waiting.c.finished_at.is_(None) & waiting.c.version_id.in_(taken_over)
        if not change_waiting(subscription_id, is_left_behind, "retarget", deadline, version=version):
            return False
    return list_moves(subscription_id) == moves


def _has_waiting(subscription_id: InstrumentedAttribute[int]) -> ColumnElement[bool]:
    return select(waiting.c.id).where(waiting.c.subscription_id == subscription_id).exists()


def _settle_empty(subscription_ids: Collection[int]) -> set[int]:
    """Settle those of the lanes that have no delivery to bring in line, all at once. Return their ids."""
    marks = select(Lane.subscription_id, Lane.narrowed_at).where(Lane.subscription_id.in_(subscription_ids))
    marked = set(db.session.execute(marks).tuples())
    if not wait_for_writers(time.monotonic() + _WHILE_ANSWERING_SECONDS):
        return set()
    change_lanes(subscription_ids, "lock_lanes")
    empty = db.session.execute(marks.where(~Lane.is_retargeting, ~_has_waiting(Lane.subscription_id))).tuples()
    settled = {number for number, _ in marked.intersection(empty)}  # A lane that was narrowed again is left.
    change_lanes(settled, "finish_narrowing")
    change_lanes(settled, "finish_unparking")
    db.session.commit()
    return settled


def settle_many(changed_ids: Collection[int], unsettled_ids: Collection[int]) -> None:
    """Follow up on many changed subscriptions. Most have nothing waiting, and those cost no task and no wake-up."""
    if unsettled_ids:
        settle_soon(*set(unsettled_ids) - _settle_empty(unsettled_ids))
    busy = select(Subscription.id).where(Subscription.id.in_(changed_ids), _has_waiting(Subscription.id))
    busy_ids = db.session.scalars(busy).all()
    db.session.commit()
    queue.wake(busy_ids)


def _settle(subscription: Subscription, deadline: float) -> bool:
    number, lane = subscription.id, subscription.lane
    if subscription.deleted_at and not end_waiting(number, Phrase("ended_with_subscription"), deadline, true()):
        return False
    if not finish_narrowing(lane, deadline):
        return False
    if lane.is_retargeting:
        version = lane.retargeted_version_id
        is_left_behind = waiting.c.finished_at.is_(None) & (waiting.c.version_id < version)
        if not change_waiting(number, is_left_behind, "retarget", deadline, version=version):
            return False
        if not _finish_moves(number, deadline):
            return False
        change_lanes([number], "finish_retargeting", version=version)
        db.session.commit()
    if lane.is_unparking:
        if not subscription.ordered and not change_waiting(number, waiting.c.is_parked, "unpark", deadline):
            return False
        change_lanes([number], "finish_unparking")
    return True
