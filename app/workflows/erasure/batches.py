"""Running an erasure in batches: first the rejected events, then the events, and last the alerts that quote them."""

import time
from collections.abc import Sequence

from sqlalchemy import func, select

from app.domain.erasures.erasing import Erased, EventKey, erase_events, erase_rejected, is_waiting, lock_deliveries
from app.domain.erasures.models import Erasure
from app.domain.erasures.records import remember_erased_records
from app.domain.events.models import OutboxEntry
from app.foundation import queue
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.runtime import in_slices
from app.foundation.statements import run_in_session
from app.workflows.erasure.choosing import copies_not_yet_counted, next_events, next_rejected
from app.workflows.erasure.echoes import erase_echoes
from app.workflows.wake_ups import wake_lanes

MAX_SAMPLE = 5
"""How many events, and how many rejected events, a dry run shows."""
_PAUSE_PER_SECOND_OF_WORK = 0.5
"""An erasure pauses between batches, so that deliveries go first."""


def run_erasure(erasure_id: int, seconds: float) -> None:
    """Work for about `seconds`, then continue in another task. The sweep resumes an erasure that was interrupted."""
    deadline = time.monotonic() + seconds
    while (started_at := time.monotonic()) < deadline:
        erasure = db.session.get(Erasure, erasure_id, populate_existing=True)
        if erasure is None or erasure.finished_at:
            return
        has_more = _run_event_batch(erasure) if erasure.has_passed_rejected else _run_rejected_batch(erasure)
        db.session.commit()
        if not has_more:
            return
        time.sleep((time.monotonic() - started_at) * _PAUSE_PER_SECOND_OF_WORK)
    queue.send(queue.ERASE, Kind.ERASURE.show(erasure_id))


def _claim_batch(erasure: Erasure) -> bool:
    """Lock the erasure's row. Return False if another task has advanced the erasure since it was read."""
    stored = db.session.scalar(select(Erasure.batches).where(Erasure.id == erasure.id).with_for_update())
    if stored != erasure.batches:
        return False
    erasure.batches, erasure.updated_at = stored + 1, func.now()
    return True


def _count_matches(erasure: Erasure, event_ids: Sequence[int], rejected_ids: Sequence[int]) -> None:
    erasure.events_erased += len(event_ids)
    erasure.rejected_erased += len(rejected_ids)
    erasure.sample_event_ids = [*erasure.sample_event_ids, *event_ids][:MAX_SAMPLE]
    erasure.sample_rejected_ids = [*erasure.sample_rejected_ids, *rejected_ids][:MAX_SAMPLE]


def _count_erased(erasure: Erasure, erased: Erased) -> None:
    erasure.events_erased += erased.events
    erasure.rejected_erased += erased.rejected_events
    erasure.quoting_subjects = sorted({*erasure.quoting_subjects, *erased.quoting_subjects})
    remember_erased_records(erased.source_positions)


def _run_rejected_batch(erasure: Erasure) -> bool:
    chosen = next_rejected(erasure)
    if not _claim_batch(erasure):
        return False
    if not chosen.scanned:
        erasure.has_passed_rejected = True
        return True
    ids, erasure.rejected_cursor = [row.id for row in chosen.rows], chosen.scanned[-1].id
    if erasure.dry_run:
        _count_matches(erasure, [], ids)
    else:
        _count_erased(erasure, erase_rejected(run_in_session, ids))
    return True


def _run_event_batch(erasure: Erasure) -> bool:
    is_outbox_behind = db.session.scalar(select(OutboxEntry.id).where(OutboxEntry.id < erasure.id).limit(1))
    chosen = next_events(erasure)
    if not chosen.scanned:
        if not is_outbox_behind:
            _finish(erasure)
        return False
    ids = [row.id for row in chosen.rows]
    copy_ids = copies_not_yet_counted(erasure, ids) if erasure.dry_run and ids else []
    if not _claim_batch(erasure):
        return False
    erasure.cursor_at, erasure.cursor_id = chosen.scanned[-1].created_at, chosen.scanned[-1].id
    erasure.events_scanned += len(chosen.scanned)
    if erasure.dry_run:
        _count_matches(erasure, ids, copy_ids)
    elif ids:
        events = [EventKey(row.created_at, row.id, row.ordering_key, row.order_id) for row in in_slices(chosen.rows)]
        deliveries = lock_deliveries(events)
        _count_erased(erasure, erase_events(events, deliveries))
        db.session.commit()
        # The next delivery of each ordering key may go now.
        wake_lanes({row.subscription_id for row in in_slices(deliveries) if is_waiting(row)})
    return True


def _finish(erasure: Erasure) -> None:
    if erasure.quoting_subjects:
        erase_echoes(erasure.quoting_subjects)
    if _claim_batch(erasure):
        erasure.finished_at = func.now()
        erasure.event_ids = erasure.ordering_key = erasure.filter = None
