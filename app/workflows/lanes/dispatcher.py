"""The loop that tells the scheduler what happened, and has its answers carried out.

A worker has one dispatcher, which all its delivery tasks share. The loop itself waits for no server.
"""

import logging
import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import gevent
from gevent.event import Event

from app.foundation import queue
from app.foundation.runtime import let_others_run
from app.foundation.settings import get_settings
from app.workflows.lanes.greenlets import run_in_greenlet
from app.workflows.lanes.leases import Leases
from app.workflows.lanes.load import LoadMeter
from app.workflows.lanes.operations import Operations
from app.workflows.lanes.reading import Reader
from app.workflows.lanes.recorder import Finished, Recorder
from app.workflows.lanes.scheduling.budgets import Budgets
from app.workflows.lanes.scheduling.values import WakeUp
from app.workflows.lanes.sender import Sender
from app.workflows.lanes.task_counts import SendCounts, TaskCounts
from app.workflows.lanes.work import WorkerScheduler
from app.workflows.monitoring.probes import pulse

log = logging.getLogger(__name__)

_MAX_UNRECORDED = 2000
_SAMPLE_SECONDS = 0.04
_TIDY_SECONDS = 0.5
_MAX_TASK_SECONDS_AFTER_STOP = 30
"""Celery waits for every task before it exits, even if PostgreSQL is down and no lane can be released."""


class Dispatcher:
    def __init__(self) -> None:
        settings = get_settings()
        self._budgets = Budgets(settings.worker_max_sockets, settings.worker_max_bytes)
        self._scheduler = WorkerScheduler(settings.worker_max_lanes, self._budgets)
        self._has_news, self._load = Event(), LoadMeter()
        self._operations = Operations(self._has_news.set)
        self._leases = Leases(self._scheduler, self._operations)
        self._reader = Reader(self._scheduler, self._operations, self._leases.set_aside)
        self._recorder = Recorder(self._scheduler, self._operations, self._count)
        self._sender = Sender(self._scheduler, self._recorder, self._load, self._has_news.set)
        self._tasks = TaskCounts(self._scheduler, settings.worker_max_lanes)
        self._under_way: set[str] = set()
        self._stopped_at: float | None = None
        self._sample_at = self._tidy_at = 0.0
        gevent.spawn(self._recorder.run).link_exception(_exit)
        gevent.spawn(self._operations.retry_forever).link_exception(_exit)
        self._loop = gevent.spawn(self._run)
        self._loop.link_exception(_exit)

    def wake(self, wake_ups: Iterable[WakeUp]) -> None:
        now = time.monotonic()
        for wake_up in wake_ups:
            self._scheduler.wake(wake_up, now)
        self._has_news.set()
        if self._loop.dead:
            self._pass_on()

    def refresh_all(self) -> None:
        self.wake([WakeUp(lane.id, has_changed=True) for lane in self._scheduler.leased_lanes()])

    def serve(self, lane_ids: Sequence[int], *, takes_over: bool) -> SendCounts:
        """Count these lanes' sends until the lanes are released, or until a later task takes them over."""
        if not takes_over:
            self.wake(map(WakeUp, lane_ids))
        task = self._tasks.open_task(lane_ids, time.monotonic(), takes_over=takes_over)
        task.is_done.wait()
        return task.counts

    def stop(self) -> None:
        """Starts no more sends, records those in flight, and releases every lane. A signal handler may call this."""
        self._stopped_at = self._stopped_at or time.monotonic()
        self._operations.stop()
        self._has_news.set()

    def find_obstacle(self) -> str | None:
        return "It is stopping." if self._stopped_at else None

    def join(self, seconds: float) -> None:
        self._loop.join(seconds)
        self._leases.messages.join(timeout=3)

    def _run(self) -> None:
        scheduler = self._scheduler
        while not scheduler.has_stopped():
            self._has_news.clear()
            now = time.monotonic()
            if self._stopped_at:
                scheduler.stop(now)
            self._do_periodic_work(now)
            starts = scheduler.next_starts(now, self._load.busy_seconds(now))
            for start in starts:
                run_in_greenlet(partial(self._sender.send, start))
            self._begin_reads(now)
            self._begin_lease_work(now)
            self._tasks.end_finished_tasks()
            self._pass_on()
            if scheduler.next_round_at() <= now or len(starts) > 1:
                let_others_run()
            if (wait := min(scheduler.next_round_at(), self._tidy_at) - time.monotonic()) > 0:
                self._has_news.wait(wait)
        self._tasks.end_finished_tasks()
        self._pass_on()

    def _do_periodic_work(self, now: float) -> None:
        if now >= self._sample_at:
            self._sample_at = now + _SAMPLE_SECONDS
            self._load.sample(now)
        if now >= self._tidy_at:
            self._tidy_at = now + _TIDY_SECONDS
            self._scheduler.end_time_slices(now, is_saturated=self._load.is_saturated)
            self._budgets.forget_unused_origins()
            self._renew_tasks(now)
            pulse.note_turn()
            self._sender.close_idle_connections()

    def _begin(self, name: str, work: Callable[[], None]) -> None:
        """Runs `work` in a greenlet of its own. Only one piece of work with each name runs at a time."""

        def run() -> None:
            try:
                work()
            except Exception as error:
                _exit(error)
            self._under_way.remove(name)
            self._has_news.set()

        self._under_way.add(name)
        run_in_greenlet(run)

    def _begin_reads(self, now: float) -> None:
        for name, in_bulk in (("prompt read", False), ("bulk read", True)):
            # Light lanes keep reading for longer, since they are not the ones that have outrun the recorder.
            has_room = len(self._recorder) <= (_MAX_UNRECORDED if in_bulk else 2 * _MAX_UNRECORDED)
            if has_room and name not in self._under_way and (reads := self._scheduler.next_reads(now, in_bulk=in_bulk)):
                self._begin(name, partial(self._reader.read, reads))

    def _begin_lease_work(self, now: float) -> None:
        if "leases" in self._under_way:
            return
        if now >= self._leases.renew_at:
            self._begin("leases", self._leases.renew)
            return
        to_take, to_release = self._scheduler.next_leases(now), self._scheduler.next_releases(now)
        if to_take or to_release:
            self._begin("leases", partial(self._leases.exchange, to_take, to_release))

    def _count(self, batch: Sequence[Finished]) -> None:
        for finished in batch:
            self._tasks.count_send(finished.lane.id, finished.result.send_error_kind)
        self._has_news.set()

    def _renew_tasks(self, now: float) -> None:
        if self._stopped_at is None:
            for lane_ids in filter(None, self._tasks.next_handovers(now)):
                self._leases.messages.spawn(queue.hand_over, lane_ids)
        elif now > self._stopped_at + _MAX_TASK_SECONDS_AFTER_STOP:
            self._tasks.end_all_tasks()

    def _pass_on(self) -> None:
        if self._scheduler.to_pass_on:
            self._leases.pass_on(self._scheduler.to_pass_on.copy())
            self._scheduler.to_pass_on.clear()


def _exit(cause: Any) -> None:
    """Ends a worker whose lanes are in an unknown state, so that it does not look healthy. Its leases expire."""
    log.critical("The dispatcher has failed", exc_info=getattr(cause, "exception", cause))
    os._exit(os.EX_SOFTWARE)
