"""Taking, renewing and releasing leases, for many lanes at a time."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from gevent.pool import Group

from app.domain.subscriptions.decryption import Unreadable
from app.foundation import queue
from app.foundation.ids import Kind
from app.foundation.logs import first_line
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.foundation.statements import as_array, as_rows, run_alone
from app.foundation.stored_phrases import PhraseJson, json_of
from app.workflows.lanes.operations import Operation, Operations
from app.workflows.lanes.rows import LeaseRow
from app.workflows.lanes.scheduling.scheduler import REST_SECONDS
from app.workflows.lanes.scheduling.values import Lease
from app.workflows.lanes.statements import SQL, worker_name
from app.workflows.lanes.subscriptions import OpenSubscription
from app.workflows.lanes.work import WorkerLane, WorkerScheduler
from app.workflows.wake_ups import wake_lanes

log = logging.getLogger(__name__)

_TRUSTED_PART = 0.8
"""The part of a lease's time for which the worker relies on it. It stops well before another may take the lane."""
_COUNTDOWN_STEP_SECONDS = 0.05
_HOLDERS_HEAD_START_SECONDS = 1
"""When a lock on a lane ends, the worker that held the lane records its sends first, so that none is repeated."""


def _run(name: str, lanes: Sequence[WorkerLane], **parameters: object) -> dict[int, Any]:
    rows = run_alone(SQL[name], lanes=as_array(lane.id for lane in lanes), owner=worker_name(), **parameters)
    return {row.id: row for row in rows}


def _log(lane: WorkerLane, message: str, error: Exception) -> None:
    log.error(message, first_line(error), extra={"subscription_id": Kind.SUBSCRIPTION.show(lane.id)})


def _log_failed_release(lane: WorkerLane, error: Exception) -> None:
    _log(lane, "Its lease will run out: %s", error)


class Leases:
    def __init__(self, scheduler: WorkerScheduler, operations: Operations) -> None:
        self._scheduler, self._operations = scheduler, operations
        lane_id_of = attrgetter("id")
        self._taking = Operation(lane_id_of, self._take, self.set_aside, seconds_after_lock=_HOLDERS_HEAD_START_SECONDS)
        self._renewing = Operation(lane_id_of, self._renew, self.set_aside)
        self._releasing = Operation(lane_id_of, self._release, _log_failed_release, self._forget)
        self._seconds = get_settings().webhook_lease_seconds
        self._problems: dict[WorkerLane, PhraseJson] = {}
        self.renew_at = 0.0
        self.messages = Group()
        """The greenlets that are sending messages to Celery."""

    def set_aside(self, lane: WorkerLane, error: Exception) -> None:
        """Closes a lane that cannot be served. The lane makes no attempt, and its release raises an alert."""
        _log(lane, "Nothing is sent for now: %s", error)
        cause = error.phrase if isinstance(error, Unreadable) else Phrase("cannot_be_served", cause=first_line(error))
        self._problems[lane] = json_of(cause)
        self._scheduler.close(lane, time.monotonic(), REST_SECONDS)

    def exchange(self, to_take: Sequence[WorkerLane], to_release: Sequence[WorkerLane]) -> None:
        self._operations.run(self._taking, to_take)
        self._operations.run(self._releasing, to_release)

    def _forget(self, lanes: Sequence[WorkerLane]) -> None:
        for lane in lanes:
            self._problems.pop(lane, None)
            self._scheduler.finish_release(lane, time.monotonic())

    def _take(self, lanes: Sequence[WorkerLane]) -> None:
        valid_until = time.monotonic() + _TRUSTED_PART * self._seconds
        rows = _run("lease", lanes, seconds=self._seconds)
        now = time.monotonic()
        for lane in lanes:
            try:
                lease = _as_lease(rows[lane.id], valid_until, now) if lane.id in rows else None
            except Exception as error:
                self.set_aside(lane, error)
            else:
                self._scheduler.finish_lease(lane, lease, now)
        wake_lanes([lane.id for lane in lanes if lane.id not in rows], passed_on_by=worker_name())

    def renew(self) -> None:
        now = time.monotonic()
        self.renew_at = now + self._seconds / 5
        lanes = [lane for lane in self._scheduler.leased_lanes() if not self._operations.is_waiting(lane.id)]
        self._operations.run(self._renewing, lanes)

    def _renew(self, lanes: Sequence[WorkerLane]) -> None:
        asked_at = time.monotonic()
        reports = [{"id": lane.id, **lane.take_report(asked_at)._asdict()} for lane in lanes]
        rows = _run("renew", lanes, seconds=self._seconds, reports=as_rows(reports))
        now, valid_until = time.monotonic(), asked_at + _TRUSTED_PART * self._seconds
        for lane in lanes:
            # A different epoch means that a crash of PostgreSQL lost this lease and left an earlier one of ours.
            is_ours = lane.id in rows and rows[lane.id].epoch == lane.lease.epoch
            version_id = rows[lane.id].version_id if is_ours else None
            self._scheduler.finish_renewal(lane, version_id, valid_until, now)

    def _release(self, lanes: Sequence[WorkerLane]) -> None:
        now = time.monotonic()
        reports = [
            {
                "id": lane.id,
                **lane.take_report(now)._asdict(),
                "send_ages": [now - sent_at for sent_at in lane.pacer.sent_at(now)] if lane.pacer else None,
                "rest_seconds": lane.rest_seconds,
                "problem": self._problems.get(lane),
            }
            for lane in lanes
        ]
        rows = _run(
            "release", lanes, reports=as_rows(reports), max_countdown=get_settings().webhook_max_countdown_seconds
        )
        countdowns: dict[float, list[int]] = defaultdict(list)
        for row in rows.values():
            if row.countdown is not None:
                steps = max(0, math.ceil(row.countdown / _COUNTDOWN_STEP_SECONDS))
                countdowns[steps * _COUNTDOWN_STEP_SECONDS].append(row.id)
        for seconds, lane_ids in countdowns.items():
            self.pass_on(lane_ids, seconds)

    def pass_on(self, lane_ids: Sequence[int], seconds: float = 0) -> None:
        """Wakes the lanes through Celery, so that a worker with less to do may take them."""
        self.messages.spawn(queue.wake, lane_ids, seconds or None)


def _as_lease(row: LeaseRow, valid_until: float, now: float) -> Lease[OpenSubscription]:
    subscription = OpenSubscription(row, now)
    # A send that seems to lie in the future means that the database's clock has been set back.
    sent_at = [now - max(0, row.database_time - sent_at) for sent_at in row.recent_sends or ()]
    return Lease(
        epoch=row.epoch,
        version_id=row.version_id,
        valid_until=valid_until,
        limits=subscription.limits(),
        failure_streak=row.failure_streak,
        is_slow=row.is_slow,
        held_until=now + (row.held_for or 0),
        sent_at=[now] if row.is_takeover else sent_at,  # A worker that died did not say when it last sent.
        subscription=subscription,
    )
