"""Writing finished attempts down, in batches, for as long as it takes."""

import logging
import time
from collections.abc import Callable
from typing import NamedTuple

import gevent
from gevent.event import Event

from app.foundation.database import DATABASE_UNAVAILABLE, as_rows, background_app
from app.foundation.logs import first_line
from app.workflows.lanes import queries
from app.workflows.lanes.lane import Job, Lane
from app.workflows.lanes.sending import Result, is_gone
from app.workflows.lanes.store import Store
from app.workflows.management.subscriptions import disable_subscription

log = logging.getLogger(__name__)

_BATCH = 500
_GATHER_SECONDS = 0.03
_REST_AFTER_BUG_SECONDS = 60


class _Finished(NamedTuple):
    lane: Lane
    job: Job
    result: Result
    ended_at: float


class Recorder:
    def __init__(self, store: Store, notice: Callable[[Lane], None]) -> None:
        self._store, self._notice = store, notice
        self._finished: list[_Finished] = []
        self._has_work, self._is_urgent = Event(), Event()

    def __len__(self) -> int:
        return len(self._finished)

    def add(self, lane: Lane, job: Job, result: Result) -> None:
        self._finished.append(_Finished(lane, job, result, time.monotonic()))
        self._has_work.set()
        # The next delivery of its key waits for this one's record.
        if job.order_key is not None or len(self._finished) >= _BATCH:
            self._is_urgent.set()

    def run(self) -> None:
        while True:
            self._has_work.wait()
            self._is_urgent.wait(_GATHER_SECONDS)
            self._is_urgent.clear()
            batch = self._finished[:_BATCH]
            self._record(batch)
            del self._finished[: len(batch)]
            if not self._finished:
                self._has_work.clear()
            elif len(self._finished) >= _BATCH:
                self._is_urgent.set()
            for lane, job, result, _ in batch:
                lane.forget(job)
                lane.ticket.outcomes["failed" if result.error else "delivered"] += 1
            for lane in {finished.lane for finished in batch}:
                self._notice(lane)

    def _record(self, batch: list[_Finished]) -> None:
        while True:
            try:
                return self._write(batch)
            except DATABASE_UNAVAILABLE as error:
                log.warning("Could not record %d attempts yet: %s", len(batch), first_line(error))
                gevent.sleep(1)
            except Exception as error:
                # One row that can never be written must not stop every lane.
                if len(batch) == 1:
                    log.error("Could not record an attempt, which will be repeated: %s", first_line(error))
                    return batch[0].lane.close(_REST_AFTER_BUG_SECONDS)
                self._record(batch[: len(batch) // 2])
                batch = batch[len(batch) // 2 :]

    def _write(self, batch: list[_Finished]) -> None:
        now = time.monotonic()
        for finished in batch:
            finished.result.ended_ago = now - finished.ended_at
        keys = [
            {"subscription_id": lane.id, "order_key": job.order_key}
            for lane, job, result, _ in batch
            if job.order_key is not None and result.wait is None
        ]
        changed = {lane: (lane.health, lane.health.changes) for lane, *_ in batch if lane.health.changes}
        health = [{"id": lane.id, "version_id": lane.version_id, **lane.health.as_row(now)} for lane in changed]
        locked = {lane.id for lane in changed} | {lane.id for lane, job, *_ in batch if job.order_key is not None}
        sql = queries.RECORD + (queries.UNPARK if keys else "") + (queries.RECORD_HEALTH if health else "")
        results = as_rows([finished.result for finished in batch])
        self._store.run(
            queries.LOCK + sql if locked else sql,
            list(locked),
            results=results,
            keys=as_rows(keys),
            health=as_rows(health),
        )
        for saved, changes in changed.values():
            saved.note_saved(changes)
        for lane_id, url in {(lane.id, job.url) for lane, job, result, _ in batch if is_gone(lane, job, result)}:
            with background_app().app_context():
                disable_subscription(lane_id, url, "The receiver answered 410 Gone.")
