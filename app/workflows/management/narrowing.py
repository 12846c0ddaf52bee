"""Ending the waiting deliveries that a narrower grant, or narrower `allowed_events`, no longer allow.

The change itself marks the lane, and no worker serves a marked lane. So none of them is sent, however long this takes.
"""

import time
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from app.domain.deliveries.statements import TRANSITIONS
from app.domain.lanes.changes import change_lanes
from app.domain.partners.queries import current_grant
from app.domain.subscriptions.matching import is_forbidden
from app.domain.subscriptions.models import Lane
from app.domain.subscriptions.queries import get_subscription
from app.foundation.database import db
from app.foundation.statements import as_array, read_statements, run_in_session

_SQL = read_statements(Path(__file__).with_name("narrowing.sql"))
_BATCH = 1000
_POLL_SECONDS = 0.01
_REASON = "The operator no longer allows its event type or franchise."


def start_narrowing(subscription_ids: Sequence[int]) -> None:
    """In the transaction of the change. The caller signals it, and settles the lanes after the commit."""
    change_lanes(subscription_ids, "start_narrowing")


def _find_writers() -> set[str]:
    names = {row.name for row in run_in_session(_SQL["find_queue_writers"])}
    db.session.commit()
    return names


def _outwait_writers(deadline: float) -> bool:
    """Intake may have confirmed the old grant just before it changed, and not yet have committed its deliveries."""
    writers = _find_writers()
    while writers and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        writers &= _find_writers()
    return not writers


def _narrow_batch(subscription_id: int, narrowed_at: datetime) -> datetime | None:
    """The lane's `narrowed_at` afterwards. It is another if the lane was narrowed again, and null once all is done."""
    lane = db.session.get_one(Lane, subscription_id, with_for_update={"key_share": True}, populate_existing=True)
    if lane.narrowed_at != narrowed_at:
        return lane.narrowed_at
    subscription = get_subscription(subscription_id, deleted_too=True, afresh=True)
    snapshot, grant = subscription.snapshot, current_grant(subscription)
    rows = run_in_session(_SQL["read_waiting"], lane=subscription_id, after=lane.narrowed_up_to, most=_BATCH)
    if ids := [row.id for row in rows if is_forbidden(row, snapshot, grant)]:
        lanes = as_array([subscription_id])
        run_in_session(TRANSITIONS["end_deliveries"], lanes=lanes, ids=as_array(ids), reason=_REASON)
    if not rows:
        change_lanes([subscription_id], "finish_narrowing")
        return None
    change_lanes([subscription_id], "advance_narrowing", up_to=max(row.accepted_at for row in rows))
    return narrowed_at


def finish_narrowing(lane: Lane, deadline: float) -> bool:
    """Whether it is finished, and the lane may send again."""
    narrowed_at, outwaited = lane.narrowed_at, None
    while narrowed_at is not None:
        if narrowed_at != outwaited and not _outwait_writers(deadline):
            return False
        outwaited, narrowed_at = narrowed_at, _narrow_batch(lane.subscription_id, narrowed_at)
        db.session.commit()
        if narrowed_at is not None and time.monotonic() > deadline:
            return False
    return True
