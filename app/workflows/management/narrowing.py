"""Ending the waiting deliveries that a narrower grant, or narrower `allowed_events`, no longer allow.

The change itself marks the lane, and no worker serves a marked lane. So none of them is sent, however long this takes.
"""

import time
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import undefer

from app.domain.deliveries.statements import TRANSITIONS
from app.domain.events.models import Event
from app.domain.lanes.changes import change_lanes
from app.domain.partners.queries import current_grant
from app.domain.subscriptions.matching import is_forbidden
from app.domain.subscriptions.models import Lane
from app.domain.subscriptions.queries import get_subscription
from app.foundation.database import db
from app.foundation.phrases import Phrase
from app.foundation.statements import as_array, read_statements, run_in_session
from app.foundation.stored_phrases import as_parameter
from app.workflows.management.stored_events import filters_outside_transaction

_SQL = read_statements(Path(__file__).with_name("narrowing.sql"))
_BATCH = 1000
_POLL_SECONDS = 0.01
_MAX_BYTES_READ_AHEAD = 8192
_REASON = as_parameter(Phrase("ended_as_not_allowed"))


class _Judged(NamedTuple):
    forbidden_ids: list[int]
    up_to: datetime | None
    """When the last of the judged deliveries was accepted. Null if none was left to judge."""


def start_narrowing(subscription_ids: Sequence[int]) -> None:
    """Mark the lanes in the change's own transaction. The caller signals them, and settles them after the commit."""
    change_lanes(subscription_ids, "start_narrowing")


def _find_writers() -> set[str]:
    names = {row.name for row in run_in_session(_SQL["find_queue_writers"])}
    db.session.commit()
    return names


def wait_for_writers(deadline: float) -> bool:
    """Wait for the transactions that are writing deliveries now, and return whether all of them have ended.

    Intake may have confirmed the old grant just before it changed, and not yet have committed its deliveries.
    """
    writers = _find_writers()
    while writers and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        writers &= _find_writers()
    return not writers


def _read_events(rows: Sequence[Any], *, with_content: bool) -> dict[int, Event]:
    """Small contents are read along with their events. A large one is read only when a filter needs it."""
    ids, first, last = [row.event_id for row in rows], rows[0].accepted_at, rows[-1].accepted_at
    events = select(Event).where(Event.id.in_(ids), Event.created_at.between(first, last))
    if with_content:
        small = events.where(Event.size <= _MAX_BYTES_READ_AHEAD).options(undefer(Event.content))
        large = events.where(Event.size > _MAX_BYTES_READ_AHEAD)
        return {event.id: event for part in (small, large) for event in db.session.scalars(part)}
    return {event.id: event for event in db.session.scalars(events)}


def _judge_batch(lane: Lane, deadline: float) -> _Judged:
    """Judge the lane's next deliveries. No transaction is open while a filter runs."""
    subscription = get_subscription(lane.subscription_id, deleted_too=True, afresh=True)
    snapshot, grant = subscription.snapshot, current_grant(subscription)
    rows = run_in_session(_SQL["read_waiting"], lane=subscription.id, after=lane.narrowed_up_to, most=_BATCH)
    events = _read_events(rows, with_content=grant is not None and grant.depends_on_content) if rows else {}
    db.session.commit()
    forbidden_ids: list[int] = []
    up_to = None
    for row in rows:
        if up_to not in (None, row.accepted_at) and time.monotonic() > deadline:
            break
        event, up_to = events.get(row.event_id), row.accepted_at
        if event and is_forbidden(event, snapshot, grant, filters_outside_transaction(event)):
            forbidden_ids.append(row.id)
    return _Judged(forbidden_ids, up_to)


def _narrow_batch(subscription_id: int, narrowed_at: datetime, deadline: float) -> datetime | None:
    """Return the lane's `narrowed_at` afterwards: a later time if it was narrowed again, and null once all is done."""
    lane = db.session.get_one(Lane, subscription_id, populate_existing=True)
    if lane.narrowed_at != narrowed_at:
        return lane.narrowed_at
    judged = _judge_batch(lane, deadline)
    db.session.refresh(lane, with_for_update={"key_share": True})
    if lane.narrowed_at != narrowed_at:
        return lane.narrowed_at
    if judged.forbidden_ids:
        lanes, ids = as_array([subscription_id]), as_array(judged.forbidden_ids)
        run_in_session(TRANSITIONS["end_deliveries"], lanes=lanes, ids=ids, reason=_REASON)
    if judged.up_to is None:
        change_lanes([subscription_id], "finish_narrowing")
        return None
    change_lanes([subscription_id], "advance_narrowing", up_to=judged.up_to)
    return narrowed_at


def finish_narrowing(lane: Lane, deadline: float) -> bool:
    """Narrow the lane until the deadline. Return whether that is finished, so the lane may send again."""
    narrowed_at, waited_for = lane.narrowed_at, None
    while narrowed_at is not None:
        if narrowed_at != waited_for and not wait_for_writers(deadline):
            return False
        waited_for, narrowed_at = narrowed_at, _narrow_batch(lane.subscription_id, narrowed_at, deadline)
        db.session.commit()
        if narrowed_at is not None and time.monotonic() > deadline:
            return False
    return True
