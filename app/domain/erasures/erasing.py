"""Removing content, and whatever echoes it, in the caller's transaction."""

from collections.abc import Collection, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from app.domain.access.hiding import QUOTING
from app.domain.deliveries.statements import TRANSITIONS
from app.domain.lanes.statements import LANE_SQL
from app.domain.subscriptions.signals import signal_change
from app.foundation.statements import Runner, as_array, read_statements, run_in_session

_SQL = read_statements(Path(__file__).with_name("erasing.sql"), LANE_SQL)
_REASON = "Its event's content was erased."


class EventKey(NamedTuple):
    created_at: datetime
    id: int


class Erased(NamedTuple):
    events: int
    quoting_subjects: set[str]
    """Of the alerts that may quote them."""


def _naming(events: Sequence[EventKey]) -> dict[str, object]:
    return {"times": [event.created_at for event in events], "ids": as_array(event.id for event in events)}


def lock_deliveries(events: Sequence[EventKey]) -> list[Any]:
    """They stay as they are given until the transaction ends."""
    lanes = {row.subscription_id for row in run_in_session(_SQL["find_deliveries"], **_naming(events))}
    run_in_session(TRANSITIONS["lock_lanes"], lanes=as_array(lanes))
    return run_in_session(_SQL["find_deliveries"], **_naming(events))


def is_waiting(delivery: Any) -> bool:
    return delivery.finished_at is None or delivery.retry_requested_at is not None


def _erase_replies(run: Runner, deliveries: Sequence[Any], times: Sequence[datetime]) -> set[str]:
    ids, period = as_array(row.id for row in deliveries), {"earliest": min(times), "latest": max(times)}
    quoted = {row.delivery_id for row in run(_SQL["erase_replies"], deliveries=ids, quoting=QUOTING, **period)}
    return {str(row.subscription_id) for row in deliveries if row.id in quoted}


def erase_events(events: Sequence[EventKey], deliveries: Sequence[Any]) -> Erased:
    """`deliveries` are theirs, from `lock_deliveries`."""
    if not events:
        return Erased(0, set())
    if waiting := [row for row in deliveries if is_waiting(row)]:
        lanes, ids = {row.subscription_id for row in waiting}, as_array(row.id for row in waiting)
        run_in_session(TRANSITIONS["end_deliveries"], lanes=as_array(lanes), ids=ids, reason=_REASON)
        for lane in lanes:
            signal_change(lane)
    subjects = _erase_replies(run_in_session, deliveries, [event.created_at for event in events])
    return Erased(len(run_in_session(_SQL["erase_events"], **_naming(events))), subjects)


def erase_late_replies(run: Runner, delivery_ids: Collection[int]) -> None:
    """For sends that were in flight when their event was erased."""
    deliveries = run(_SQL["find_erased_deliveries"], ids=as_array(delivery_ids))
    if deliveries and (subjects := _erase_replies(run, deliveries, [row.accepted_at for row in deliveries])):
        erase_quotes(run, subjects, None)


def erase_rejected(ids: Collection[int]) -> int:
    return len(run_in_session(_SQL["erase_rejected"], ids=as_array(ids)))


def erase_quotes(run: Runner, subjects: Collection[str] | None, before: datetime | None) -> None:
    """Nothing says which event an alert's or a lane's error came from, so all of these subjects' are cut short."""
    run(_SQL["erase_quotes"], subjects=subjects and list(subjects), before=before, quoting=QUOTING)
