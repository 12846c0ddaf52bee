"""Recording finished attempts in batches. Through an outage, the recorder keeps trying."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import gevent
from gevent.event import Event

from app.domain.erasures.erasing import erase_late_replies
from app.domain.event_types.codes import SYSTEM_CODES
from app.domain.sums.tables import DELIVERY_SECONDS_BOUNDS
from app.foundation.logs import first_line
from app.foundation.statements import Runner, as_array, as_rows, run_alone, transaction
from app.workflows.lanes.operations import Operation, Operations
from app.workflows.lanes.results import Result
from app.workflows.lanes.scheduling.values import Tier, WakeUp
from app.workflows.lanes.statements import SQL, worker_name
from app.workflows.lanes.work import DeliveryJob, WorkerLane, WorkerScheduler

log = logging.getLogger(__name__)

_BATCH = 500
_GATHER_SECONDS = 0.1
_TRICKLE = range(2, 20)
"""When a usual wait keeps gathering only this many results, the write costs more than their sends did."""
_TRICKLE_STEP_SECONDS = 0.04
_MAX_GATHER_SECONDS = 0.5
_REST_AFTER_FAILURE_SECONDS = 60
_ALERT_CODES = list(SYSTEM_CODES)
_BOUNDS = as_array(DELIVERY_SECONDS_BOUNDS)


@dataclass(slots=True)
class Finished:
    lane: WorkerLane
    job: DeliveryJob
    result: Result
    ended_at: float
    behind_seconds: float | None
    """How late the send was, if it was late because the worker was saturated."""
    follow_up: Callable[[], None] | None = None
    """Work to do after the attempt is recorded, and before its lane is released."""
    may_be_logged: bool = False
    """Whether the attempt was part of a write whose outcome the worker did not learn."""


def _run(name: str, batch: Sequence[Finished], run: Runner = run_alone, **parameters: object) -> list[Any]:
    now = time.monotonic()
    for finished in batch:
        finished.result.ended_ago = now - finished.ended_at
    return run(
        SQL[name],
        owner=worker_name(),
        lanes=as_array({finished.lane.id for finished in batch}),
        ids=as_array(finished.job.id for finished in batch),
        results=as_rows([finished.result for finished in batch]),
        alert_codes=_ALERT_CODES,
        bounds=_BOUNDS,
        states=None,
        **parameters,
    )


def _as_row(lane: WorkerLane, behind_seconds: float | None, now: float) -> dict[str, object]:
    health = lane.health
    return {
        "id": lane.id,
        "version_id": lane.lease.version_id,
        "streak": health.streak,
        "is_slow": health.is_slow,
        "held_for": health.held_until - now if health.held_until > now else None,
        "has_succeeded": health.has_succeeded,
        **(health.error or {}),
        "behind_seconds": behind_seconds,
    }


class Recorder:
    def __init__(
        self, scheduler: WorkerScheduler, operations: Operations, after_batch: Callable[[Sequence[Finished]], None]
    ) -> None:
        self._scheduler, self._operations, self._after_batch = scheduler, operations, after_batch
        self._recording = Operation(attrgetter("lane.id"), self._write, self._give_up, self._finish)
        self._finished: list[Finished] = []
        self._has_work, self._is_urgent = Event(), Event()
        self._longer_by = 0.0
        """How much longer than usual the recorder gathers results, because they have been arriving in a trickle."""
        self._is_waiting_longer = False
        self._reported_behind_at = 0.0
        self._wake_ups: dict[int, list[WakeUp]] = defaultdict(list)
        """Wake-ups by lane. They wait until the batch is finished, as an earlier read would skip its deliveries."""

    def __len__(self) -> int:
        return len(self._finished)

    def add(self, finished: Finished) -> None:
        self._finished.append(finished)
        self._has_work.set()
        # The key's next delivery waits for this record unless it was read ahead. So does this delivery's own retry.
        is_followed = finished.job.followers and finished.result.send_error is None
        holds_up_its_key = finished.job.key is not None and not is_followed
        is_retried_soon = finished.result.wait is not None and finished.result.wait < 2 * _MAX_GATHER_SECONDS
        if holds_up_its_key or is_retried_soon or len(self._finished) >= _BATCH:
            self._is_urgent.set()
        if finished.job.key is not None and self._is_waiting_longer:
            self._is_urgent.set()
        if finished.behind_seconds:
            if finished.ended_at > self._reported_behind_at + _GATHER_SECONDS:
                self._is_urgent.set()  # Publishers keep running ahead until this is written.
            self._reported_behind_at = finished.ended_at

    def _gather(self) -> None:
        """Wait for more results to share the write. During a steady trickle, the wait grows step by step.

        An ordered delivery never waits longer, because a crash would then repeat it after its key's later ones.
        """
        self._is_urgent.wait(_GATHER_SECONDS)
        if len(self._finished) in _TRICKLE and all(finished.job.key is None for finished in self._finished):
            self._is_waiting_longer = True
            self._is_urgent.wait(self._longer_by)
            self._is_waiting_longer = False
            self._longer_by = min(self._longer_by + _TRICKLE_STEP_SECONDS, _MAX_GATHER_SECONDS - _GATHER_SECONDS)
        else:
            self._longer_by /= 2
        self._is_urgent.clear()

    def run(self) -> None:
        while True:
            self._has_work.wait()
            self._gather()
            batch = self._finished[:_BATCH]
            self._operations.run(self._recording, batch)
            del self._finished[: len(batch)]
            if not self._finished:
                self._has_work.clear()
            elif len(batch) == _BATCH:
                self._is_urgent.set()

    def _finish(self, batch: Sequence[Finished]) -> None:
        self._after_batch(batch)
        jobs, now = defaultdict(list), time.monotonic()
        for finished in batch:
            for wake_up in self._wake_ups.pop(finished.lane.id, ()):
                self._scheduler.wake(wake_up, now)
            if finished.follow_up:
                gevent.spawn(self._follow_up, finished, finished.follow_up)
            else:
                jobs[finished.lane].append(finished.job)
        for lane in jobs:
            self._scheduler.finish_record(lane, jobs[lane], now)

    def _follow_up(self, finished: Finished, follow_up: Callable[[], None]) -> None:
        follow_up()
        self._scheduler.finish_record(finished.lane, [finished.job], time.monotonic())
        self._after_batch([])

    def _give_up(self, finished: Finished, error: Exception) -> None:
        log.error("Could not record an attempt, which will be repeated: %s", first_line(error))
        self._scheduler.close(finished.lane, time.monotonic(), _REST_AFTER_FAILURE_SECONDS)

    def _write(self, batch: Sequence[Finished]) -> None:
        if any(finished.may_be_logged for finished in batch):
            logged = {row.id for row in _run("find_logged", batch)}
            for lane_id in {finished.lane.id for finished in batch if finished.job.id in logged}:
                self._wake_ups[lane_id].append(WakeUp(lane_id))
            batch = [finished for finished in batch if finished.job.id not in logged]
        for finished in batch:
            finished.may_be_logged = True
        rows = self._write_with_health(batch)
        self._wake_for(rows)
        if absent := {row.absent_id for row in rows} - {None}:
            with transaction() as run:
                self._wake_for(_run("record_late_attempts", [one for one in batch if one.job.id in absent], run))
                erase_late_replies(run, absent)

    def _write_with_health(self, batch: Sequence[Finished]) -> list[Any]:
        lanes = {one.lane: one.behind_seconds for one in batch if one.behind_seconds or one.lane.health.changes}
        if not lanes:
            return _run("record_attempts", batch)
        now, saved = time.monotonic(), [(lane.health, lane.health.changes) for lane in lanes]
        health = as_rows([_as_row(lane, behind_seconds, now) for lane, behind_seconds in lanes.items()])
        rows = _run("record_with_health", batch, health=health)
        for lane_health, changes in saved:
            lane_health.note_saved(changes)
        return rows

    def _wake_for(self, rows: Sequence[Any]) -> None:
        for row in rows:
            if row.absent_id is None:
                wake_up = WakeUp(row.subscription_id, Tier(row.tier), row.due_at, row.due_in)
                self._wake_ups[row.subscription_id].append(wake_up)
