"""Bringing a subscription's waiting deliveries in line with a change, in batches, however many there are.

What is to be done is stored with the change itself, so the sweep finishes the work if we are cut off.
"""

import time

from sqlalchemy import text, update

from app.domain.subscriptions.models import Lane, Subscription
from app.domain.subscriptions.signals import signal_change
from app.foundation import queue
from app.foundation.database import db
from app.foundation.ids import Kind

_BATCH = 1000
_IDS_AT_ONCE = 50_000
_WHILE_ANSWERING_SECONDS = 0.2
_UNFINISHED = "next_attempt_at IS NOT NULL"


def _update_all(subscription_id: int, condition: str, changes: str, deadline: float, **values: object) -> bool:
    """Whether no delivery that meets `condition` is left."""
    find = text(f"SELECT id FROM webhook_deliveries WHERE subscription_id = :lane AND {condition} LIMIT :most")
    # A row that a worker is writing is skipped and met again: waiting for it could deadlock.
    change = text(f"""
        UPDATE webhook_deliveries SET {changes} WHERE id = ANY (ARRAY(
            SELECT id FROM webhook_deliveries WHERE id = ANY (:ids) AND ({condition}) IS TRUE
            FOR NO KEY UPDATE SKIP LOCKED))""")
    most = _BATCH
    while ids := db.session.scalars(find, {"lane": subscription_id, "most": most, **values}).all():
        for start in range(0, len(ids), _BATCH):
            if time.monotonic() > deadline:
                return False
            db.session.execute(change, {"ids": ids[start : start + _BATCH], **values})
            db.session.commit()
        most = min(4 * most, _IDS_AT_ONCE)
    return True


def end_waiting(subscription_id: int, reason: str, deadline: float) -> bool:
    ended = """state = 'ended', next_attempt_at = NULL, finished_at = now(), is_parked = false, error = :reason,
        error_kind = NULL, revision = revision + 1"""
    return _update_all(
        subscription_id, "retry_requested_at IS NOT NULL", "retry_requested_at = NULL", deadline
    ) and _update_all(subscription_id, _UNFINISHED, ended, deadline, reason=reason)


def settle(subscription_id: int, seconds: float) -> None:
    """Work for about `seconds`, and leave the rest to another task."""
    subscription = db.session.get(Subscription, subscription_id, populate_existing=True)
    if subscription is None:
        return
    if _settle(subscription, time.monotonic() + seconds):
        signal_change(subscription_id)
        db.session.commit()
        queue.wake([subscription_id])
    else:
        db.session.commit()
        queue.send(queue.SETTLE, Kind.SUBSCRIPTION.show(subscription_id))


def settle_soon(subscription_id: int) -> None:
    """From a request: a short queue is settled before we answer, and a long one does not delay the answer."""
    settle(subscription_id, _WHILE_ANSWERING_SECONDS)


def _settle(subscription: Subscription, deadline: float) -> bool:
    number, lane = subscription.id, subscription.lane
    this_lane = update(Lane).where(Lane.subscription_id == number)
    if subscription.deleted_at and not end_waiting(number, "The subscription was deleted.", deadline):
        return False
    if version := lane.retarget_version_id:
        moved = "version_id = :version, next_attempt_at = least(next_attempt_at, now()), revision = revision + 1"
        if not _update_all(number, f"{_UNFINISHED} AND version_id < :version", moved, deadline, version=version):
            return False
        db.session.execute(this_lane.where(Lane.retarget_version_id == version).values(retarget_version_id=None))
        db.session.commit()
    if lane.is_unparking:
        parked = f"{_UNFINISHED} AND is_parked"
        if not subscription.ordered and not _update_all(number, parked, "is_parked = false", deadline):
            return False
        db.session.execute(this_lane.values(is_unparking=False))
    return True
