"""Working through an erasure: the rejected events, the events, and last whatever quotes them."""

import time

from sqlalchemy import func, select

from app.domain.erasures.erasing import EventKey, erase_events, erase_rejected, is_waiting, lock_deliveries
from app.domain.erasures.models import Erasure
from app.domain.events.models import OutboxEntry, Reason
from app.foundation import queue
from app.foundation.database import db
from app.foundation.ids import Kind
from app.workflows.erasure.choosing import next_events, next_rejected
from app.workflows.erasure.echoes import erase_echoes
from app.workflows.wake_ups import wake_lanes

_REST_FOR_EACH_SECOND = 0.5
"""Of work, so that deliveries go first."""


def run_erasure(erasure_id: int, seconds: float) -> None:
    """Work for about `seconds`, then go on in another task. The sweep takes up one that was cut off."""
    deadline = time.monotonic() + seconds
    while (started_at := time.monotonic()) < deadline:
        erasure = db.session.get(Erasure, erasure_id, populate_existing=True)
        if erasure is None or erasure.finished_at:
            return
        goes_on = _pass_events(erasure) if erasure.has_passed_rejected else _pass_rejected(erasure)
        db.session.commit()
        if not goes_on:
            return
        time.sleep((time.monotonic() - started_at) * _REST_FOR_EACH_SECOND)
    queue.send(queue.ERASE, Kind.ERASURE.show(erasure_id))


def _claim_batch(erasure: Erasure) -> bool:
    """False if another task has moved it on since it was read."""
    stored = db.session.scalar(select(Erasure.batches).where(Erasure.id == erasure.id).with_for_update())
    if stored != erasure.batches:
        return False
    erasure.batches, erasure.updated_at = stored + 1, func.now()
    return True


def _pass_rejected(erasure: Erasure) -> bool:
    chosen = next_rejected(erasure)
    if not _claim_batch(erasure):
        return False
    if not chosen.looked_at:
        erasure.has_passed_rejected = True
        return True
    ids, erasure.rejected_cursor = [row.id for row in chosen.rows], chosen.looked_at[-1].id
    erasure.rejected_erased += len(ids) if erasure.dry_run else erase_rejected(ids)
    if ids and not erasure.dry_run:  # Of any reason, since reprocessing may have changed theirs.
        erasure.quoting_subjects = sorted({*erasure.quoting_subjects, *Reason})
    return True


def _pass_events(erasure: Erasure) -> bool:
    is_outbox_behind = db.session.scalar(select(OutboxEntry.id).where(OutboxEntry.id < erasure.id).limit(1))
    chosen = next_events(erasure)
    if not chosen.looked_at:
        if not is_outbox_behind:
            _finish(erasure)
        return False
    if not _claim_batch(erasure):
        return False
    erasure.cursor_at, erasure.cursor_id = chosen.looked_at[-1].created_at, chosen.looked_at[-1].id
    erasure.events_scanned += len(chosen.looked_at)
    events = [EventKey(row.created_at, row.id) for row in chosen.rows]
    if erasure.dry_run or not events:
        erasure.events_erased += len(events)
        return True
    deliveries = lock_deliveries(events)
    erased = erase_events(events, deliveries)
    erasure.events_erased += erased.events
    erasure.quoting_subjects = sorted({*erasure.quoting_subjects, *erased.quoting_subjects})
    db.session.commit()
    wake_lanes({row.subscription_id for row in deliveries if is_waiting(row)})  # For the next of each ordering key.
    return True


def _finish(erasure: Erasure) -> None:
    if erasure.quoting_subjects:
        erase_echoes(erasure.quoting_subjects)
    if _claim_batch(erasure):
        erasure.finished_at = func.now()
        erasure.event_ids = erasure.ordering_key = erasure.filter = None
