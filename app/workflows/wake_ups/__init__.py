"""Waking lanes after a commit. A lane that is leased or pulled gets a nudge by NOTIFY, and any other a Celery task."""

import hashlib
import logging
from collections.abc import Collection
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from app.foundation import queue
from app.foundation.logs import first_line
from app.foundation.statements import as_array, read_statements, run_alone

log = logging.getLogger(__name__)

WAKE_UPS = read_statements(Path(__file__).with_name("wake_ups.sql"))
PULLERS = "pullers"
"""This name stands for the holder of every lane that is pulled. The web processes listen on its channel."""


class Nudge(NamedTuple):
    lane_ids: list[int]
    since: datetime | None
    """The earliest due time of the new deliveries. Null if anything else may have changed too."""


def channel_of(holder: str) -> str:
    return "webhook_" + hashlib.md5(holder.encode(), usedforsecurity=False).hexdigest()


def read_nudge(payload: str) -> Nudge:
    since, _, ids = payload.partition("|")
    return Nudge(list(map(int, ids.split(","))), datetime.fromisoformat(since) if since else None)


def wake_lanes(lane_ids: Collection[int], since: datetime | None = None, *, passed_on_by: str = "") -> float:
    """Wakes the lanes, and returns how many seconds they are behind because their workers are saturated.

    This never raises. `passed_on_by` names a worker that could not lease the lanes: then only their holders are told.
    """
    if not lane_ids:
        return 0
    try:
        (found,) = run_alone(
            WAKE_UPS["nudge_holders"],
            lanes=as_array(lane_ids),
            since=since.isoformat() if since else "",
            sender=passed_on_by,
            pullers=PULLERS,
        )
    except Exception as error:  # The caller has committed, so no error may reach it.
        log.warning("Could not wake some lanes; the sweep will make up for it: %s", first_line(error))
        return 0
    if not passed_on_by:
        queue.wake(found.unleased)
    return float(found.behind_seconds)
