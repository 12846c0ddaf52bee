"""Removing content, and every copy or quote of it, in the caller's transaction."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from app.domain.deliveries.statements import TRANSITIONS
from app.domain.events.key_hashes import KeyHasher, current_hasher
from app.domain.events.models import Reason
from app.domain.lanes.statements import LANE_SQL
from app.domain.subscriptions.signals import signal_change
from app.foundation.database import db
from app.foundation.phrases import Phrase
from app.foundation.runtime import in_slices
from app.foundation.statements import Runner, as_array, as_rows, read_statements, run_in_session
from app.foundation.stored_phrases import as_parameter

_SQL = read_statements(Path(__file__).with_name("erasing.sql"), LANE_SQL)
_REASON = as_parameter(Phrase("ended_by_erasure"))


class EventKey(NamedTuple):
    """An event's primary key, and the values that an erasure replaces with hashes."""

    created_at: datetime
    id: int
    ordering_key: str | None = None
    order_id: str | None = None


@dataclass
class Erased:
    events: int = 0
    rejected_events: int = 0
    source_positions: list[str] = field(default_factory=list)
    """The positions in Kafka of what was erased."""
    quoting_subjects: set[str] = field(default_factory=set)
    """The subjects of the alerts that may quote what was erased."""


def _as_text_array(texts: Iterable[str | None]) -> str:
    """One literal costs Python and PostgreSQL far less than a list. Times and hashes need no quoting in it."""
    return f"{{{','.join(text or 'NULL' for text in texts)}}}"


def _event_parameters(events: Sequence[EventKey]) -> dict[str, object]:
    times = _as_text_array(event.created_at.isoformat() for event in in_slices(events))
    return {"times": times, "ids": as_array(event.id for event in events)}


def _hash_all(hasher: KeyHasher, keys: Iterable[str | None]) -> str:
    return _as_text_array(key and hasher.hash(key) for key in in_slices(keys))


def _positions_of(rows: Sequence[Any]) -> list[str]:
    return [row.source_position for row in rows if row.source_position]


def lock_deliveries(events: Sequence[EventKey]) -> list[Any]:
    """Return the events' deliveries, which nobody else can change until the transaction ends."""
    parameters = _event_parameters(events)
    lanes = [row.subscription_id for row in run_in_session(_SQL["find_lanes"], **parameters)]
    run_in_session(TRANSITIONS["lock_lanes"], lanes=as_array(lanes))
    # An event may have many deliveries, so their rows are decoded in slices.
    return list(in_slices(db.session.connection().exec_driver_sql(_SQL["find_deliveries"], parameters)))


def is_waiting(delivery: Any) -> bool:
    return delivery.finished_at is None or delivery.retry_requested_at is not None


def _erase_replies(run: Runner, deliveries: Sequence[Any], times: Sequence[datetime]) -> set[str]:
    ids, period = as_array(row.id for row in in_slices(deliveries)), {"earliest": min(times), "latest": max(times)}
    quoted = {row.delivery_id for row in run(_SQL["erase_replies"], deliveries=ids, **period)}
    return {str(row.subscription_id) for row in deliveries if row.id in quoted} if quoted else set()


def erase_events(events: Sequence[EventKey], deliveries: Sequence[Any]) -> Erased:
    """Erase the events, their replies and their rejected copies. `deliveries` come from `lock_deliveries`."""
    if not events:
        return Erased()
    if waiting := [row for row in in_slices(deliveries) if is_waiting(row)]:
        lanes, ids = {row.subscription_id for row in waiting}, as_array(row.id for row in waiting)
        run_in_session(TRANSITIONS["end_deliveries"], lanes=as_array(lanes), ids=ids, reason=_REASON)
        for lane in lanes:
            signal_change(lane)
    subjects = _erase_replies(run_in_session, deliveries, [event.created_at for event in events])
    hasher = current_hasher(run_in_session)
    rows = run_in_session(
        _SQL["erase_events"],
        key_hashes=_hash_all(hasher, (event.ordering_key for event in events)),
        order_hashes=_hash_all(hasher, (event.order_id for event in events)),
        **_event_parameters(events),
    )
    copies = erase_rejected(run_in_session, find_rejected_copies(run_in_session, [event.id for event in events]))
    positions = _positions_of(rows) + copies.source_positions
    return Erased(len(rows), copies.rejected_events, positions, subjects | copies.quoting_subjects)


def erase_late_replies(run: Runner, delivery_ids: Collection[int]) -> None:
    """Erase the replies to sends that were in flight when their event was erased."""
    deliveries = run(_SQL["find_erased_deliveries"], ids=as_array(delivery_ids))
    if deliveries and (subjects := _erase_replies(run, deliveries, [row.accepted_at for row in deliveries])):
        erase_quotes(run, subjects, None)


def find_rejected_copies(run: Runner, event_ids: Collection[int]) -> list[int]:
    """Return the ids of the rejected events that became these events, and still have their content."""
    return [row.id for row in run(_SQL["find_rejected_copies"], ids=as_array(event_ids))]


def erase_rejected(run: Runner, ids: Collection[int]) -> Erased:
    locked = run(_SQL["lock_rejected"], ids=as_array(ids)) if ids else []
    if not locked:
        return Erased()
    hasher = current_hasher(run)
    hashed = [{"id": row.id, "ordering_key": row.ordering_key and hasher.hash(row.ordering_key)} for row in locked]
    rows = run(_SQL["erase_rejected"], rows=as_rows(hashed), ids=as_array(ids))
    # An alert of any reason may quote them, since reprocessing may have changed their reason.
    return Erased(rejected_events=len(rows), source_positions=_positions_of(rows), quoting_subjects=set(Reason))


def erase_late_copies(run: Runner, event_ids: Collection[int]) -> None:
    """Erase each rejected event that reprocessing has just found to repeat an erased event among `event_ids`."""
    if erased := [row.id for row in run(_SQL["find_erased_events"], ids=as_array(event_ids))]:
        erase_rejected(run, find_rejected_copies(run, erased))


def erase_quotes(run: Runner, subjects: Collection[str] | None, before: datetime | None) -> None:
    """An alert's or a lane's error does not name its event, so the quotes of all these subjects are erased."""
    run(_SQL["erase_quotes"], subjects=subjects and list(subjects), before=before)
