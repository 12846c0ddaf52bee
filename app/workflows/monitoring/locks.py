"""Naming the connection whose lock keeps Hooklane waiting."""

from typing import Any

from app.foundation.phrases import Phrase
from app.foundation.statements import as_array, run_alone, run_in_session
from app.workflows.monitoring.statements import MONITORING_SQL

_OUR_APPLICATION_NAMES = "hooklane%"


def _describe(session: Any) -> Phrase:
    return Phrase("lock_holder", pid=session.pid, role=session.role, application=session.application_name or "unnamed")


def find_blocker() -> Phrase | None:
    """Another program's connection for which one of Hooklane's is waiting at this moment."""
    sessions = run_in_session(MONITORING_SQL["find_blocker"], ours=_OUR_APPLICATION_NAMES)
    return _describe(sessions[0]) if sessions else None


def find_lane_blocker(lane_id: int) -> Phrase | None:
    """Workers do not wait on a locked lane, so the holder of that lock is found through the lane's row."""
    if not run_alone(MONITORING_SQL["find_locked_lanes"], lanes=as_array([lane_id])):
        return find_blocker()
    sessions = run_in_session(MONITORING_SQL["find_lane_locker"], ours=_OUR_APPLICATION_NAMES, lane=lane_id)
    return _describe(sessions[0]) if sessions else find_blocker() or Phrase("lock_holder_unknown")
