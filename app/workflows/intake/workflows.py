"""Intake's transactions. Lanes are woken only after the commit."""

import logging
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Select, delete, func, select
from sqlalchemy.orm import undefer

from app.domain.events.incoming import Incoming, Rejection
from app.domain.events.models import OutboxEntry, Reason, RejectedEvent
from app.errors import Conflict, Invalid, Problem, TooLarge
from app.foundation import queue
from app.foundation.database import db
from app.foundation.ids import Kind
from app.workflows.intake.admission import Accepted, Admission, Outcome, admit, keep_rejected

log = logging.getLogger(__name__)

_BATCH_ROWS = 500
_BATCH_BYTES = 8 * 1_048_576
_REPROCESS_SECONDS = 10


def _finish(items: Sequence[Incoming], admission: Admission) -> None:
    rejected = keep_rejected(items, admission.outcomes)
    db.session.commit()
    queue.wake(admission.lanes)
    for item, rejection in rejected:
        ids = {"rejected_event_id": Kind.REJECTED_EVENT.show(item.id or 0)}
        log.warning("Rejected an event of type %s as %s", item.type, rejection.reason, extra=ids)


def accept(items: Sequence[Incoming]) -> list[Outcome]:
    """Accept what can be used and keep the rest as rejected events. On return, all is committed."""
    admission = admit(items)
    _finish(items, admission)
    return admission.outcomes


def as_problem(rejection: Rejection, prefix: str = "") -> Problem:
    extra: dict[str, object] = {"reason": rejection.reason}
    if rejection.rejected_event_id:
        extra["rejected_event_id"] = Kind.REJECTED_EVENT.show(rejection.rejected_event_id)
    if rejection.reason == Reason.ID_CONFLICT:
        return Conflict(rejection.detail, f"{prefix}source_event_id", **extra)
    if rejection.reason == Reason.UNREGISTERED_TYPE:
        return Invalid(rejection.detail, f"{prefix}type", **extra)
    return (TooLarge if rejection.reason == Reason.TOO_LARGE else Invalid)(rejection.detail, f"{prefix}data", **extra)


def accept_all(items: Sequence[Incoming], field: str | None = None) -> list[Accepted]:
    """Accept every item or none. Those at fault are kept as rejected events, and the first is raised.

    `field` names the list that the items came in.
    """
    admission = admit(items)
    faults = [(n, outcome) for n, outcome in enumerate(admission.outcomes) if isinstance(outcome, Rejection)]
    if faults:
        db.session.rollback()
        admission.lanes.clear()
    _finish(items, admission)
    if faults:
        position, rejection = faults[0]
        raise as_problem(rejection, f"{field}.{position}." if field else "")
    return [outcome for outcome in admission.outcomes if isinstance(outcome, Accepted)]


def _lock_batch(table: type[OutboxEntry] | type[RejectedEvent], candidates: Select[Any]) -> Sequence[Any]:
    """The first of `candidates` by id, as many as fit in memory."""
    sized = candidates.add_columns(func.octet_length(table.data)).order_by(table.id).limit(_BATCH_ROWS)
    ids, total = [], 0
    for number, size in db.session.execute(sized.with_for_update()):
        ids.append(number)
        if (total := total + size) >= _BATCH_BYTES:
            break
    rows = select(table).options(undefer(table.data)).where(table.id.in_(ids)).order_by(table.id)
    return db.session.scalars(rows).all() if ids else []


def drain_outbox() -> int:
    """Accept one batch of what publishers have committed, and return its size."""
    # One drain at a time keeps the order in which they were published.
    db.session.execute(select(func.pg_advisory_xact_lock(func.hashtext("webhook_outbox"))))
    entries = _lock_batch(OutboxEntry, select(OutboxEntry.id))
    items = [Incoming.from_row(entry) for entry in entries]
    if entries:
        db.session.execute(delete(OutboxEntry).where(OutboxEntry.id.in_([entry.id for entry in entries])))
    accept(items)
    return len(items)


def _readmit(rows: Sequence[RejectedEvent]) -> list[Outcome]:
    """All of `rows` have one reason."""
    items = [Incoming.from_row(row) for row in rows]
    admission = admit(items, despite_conflict=rows[0].reason == Reason.ID_CONFLICT)
    for row, outcome in zip(rows, admission.outcomes, strict=True):
        if isinstance(outcome, Rejection):
            row.reason, row.detail, outcome.rejected_event_id = outcome.reason, outcome.detail, row.id
        else:
            row.reprocessed_at, row.event_id = func.now(), outcome.event_id
    db.session.commit()
    queue.wake(admission.lanes)
    return admission.outcomes


def reprocess(rejected_event_id: int) -> Accepted:
    """Put a rejected event through intake again. If it still cannot be used, its reason is brought up to date."""
    row = db.session.get(RejectedEvent, rejected_event_id, with_for_update=True, populate_existing=True)
    if row is None:
        raise Kind.REJECTED_EVENT.missing()
    if row.event_id is not None:
        db.session.commit()
        return Accepted(row.event_id, is_repeat=True)
    (outcome,) = _readmit([row])
    if isinstance(outcome, Rejection):
        raise as_problem(outcome)
    return outcome


class Reprocessed(NamedTuple):
    accepted: int
    still_rejected: int
    next_after: int | None
    """Where to go on from, if time ran out first."""


def reprocess_all(reason: Reason, event_type: str | None = None, after: int = 0) -> Reprocessed:
    """Reprocess the rejected events of one reason, oldest first, a batch at a time, for up to ten seconds."""
    table = RejectedEvent
    candidates = select(table.id).where(table.reprocessed_at.is_(None), table.reason == reason)
    if event_type:
        candidates = candidates.where(func.lower(table.type) == event_type.lower())
    accepted = rejected = 0
    deadline = time.monotonic() + _REPROCESS_SECONDS
    while rows := _lock_batch(table, candidates.where(table.id > after)):
        after = rows[-1].id
        done = sum(isinstance(outcome, Accepted) for outcome in _readmit(rows))
        accepted, rejected = accepted + done, rejected + len(rows) - done
        if time.monotonic() > deadline:
            return Reprocessed(accepted, rejected, after)
    db.session.commit()
    return Reprocessed(accepted, rejected, None)
