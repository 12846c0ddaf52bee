"""Comparing the database's clock with the time of the last sweep, to notice downtime and a clock that was set back."""

import logging
import math
from datetime import timedelta

from psycopg2.errors import LockNotAvailable
from sqlalchemy import func

from app.domain.deliveries.tables import queue
from app.foundation.database import db
from app.foundation.settings import get_settings
from app.foundation.statements import limit_lock_waits, run_in_session
from app.workflows.maintenance.statements import CLOCK_SQL
from app.workflows.management.bulk_changes import change_waiting
from app.workflows.wake_ups import wake_lanes

log = logging.getLogger(__name__)

_MAX_MISSED_SWEEPS = 3
_MAX_DRIFT_SECONDS = 1
_MAX_LOCK_WAIT_SECONDS = 1


def check_clock() -> None:
    settings = get_settings()
    (gap,) = run_in_session(CLOCK_SQL["measure_gap"])
    if gap.seconds > _MAX_MISSED_SWEEPS * settings.webhook_sweep_seconds:
        run_in_session(CLOCK_SQL["note_downtime"])
    elif gap.seconds < -_MAX_DRIFT_SECONDS:
        log.warning("The database's clock has gone back by at least %.0f s", -gap.seconds)
        run_in_session(CLOCK_SQL["correct_times"], lease=timedelta(seconds=settings.webhook_lease_seconds))
    run_in_session(CLOCK_SQL["note_sweep"])
    db.session.commit()


def bring_deliveries_forward() -> int:
    """After the clock was set back, waiting deliveries would be late by as much. Returns the number of lanes."""
    lane_ids = [row.id for row in run_in_session(CLOCK_SQL["find_lanes_to_correct"])]
    corrected = [lane_id for lane_id in lane_ids if _bring_forward(lane_id)]
    if len(corrected) == len(lane_ids):
        run_in_session(CLOCK_SQL["note_corrected"])
    db.session.commit()
    wake_lanes(corrected)
    return len(corrected)


def _bring_forward(lane_id: int) -> bool:
    """False if the lane is locked, and must be left to the next sweep."""
    try:
        with limit_lock_waits(_MAX_LOCK_WAIT_SECONDS):
            return change_waiting(lane_id, queue.c.due_at > func.now(), "bring_forward", math.inf)
    except LockNotAvailable:
        return False
