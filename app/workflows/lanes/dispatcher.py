"""The loop that tells the scheduler what happened, and has its answers carried out.

A worker has one dispatcher, which all its delivery tasks share. The loop itself waits for no server.
"""

import logging
import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import gevent
from gevent.event import Event

from app.foundation.runtime import let_others_run
from app.foundation.settings import get_settings
from app.workflows.lanes.leases import Leases
from app.workflows.lanes.load import LoadMeter
from app.workflows.lanes.reading import Reader
from app.workflows.lanes.recorder import Finished, Recorder
from app.workflows.lanes.scheduling.budgets import Budgets
from app.workflows.lanes.scheduling.values import WakeUp
from app.workflows.lanes.sender import Sender
from app.workflows.lanes.work import WorkerScheduler
from app.workflows.monitoring.probes import pulse

log = logging.getLogger(__name__)

_MOST_UNRECORDED = 2000
_SAMPLE_SECONDS = 0.1
_TIDY_SECONDS = 0.5
_LONGEST_TASK_SECONDS = 30


@dataclass
class _Task:
    """A Celery task, which waits for the lanes that it woke and tells what they did."""

    lane_ids: set[int]
    outcomes: Counter[str] = field(default_factory=Counter)
    is_done: Event = field(default_factory=Event)


class Dispatcher:
    def __init__(self) -> None:
        settings = get_settings()
        self._most_tasks = settings.worker_max_lanes
        self._budgets = Budgets(settings.worker_max_sockets, settings.worker_max_bytes)
        self._scheduler = WorkerScheduler(settings.worker_max_lanes, self._budgets)
        self._has_news, self._load = Event(), LoadMeter()
        self._leases = Leases(self._scheduler)
        self._reader = Reader(self._scheduler, self._leases.set_aside)
        self._recorder = Recorder(self._scheduler, self._count)
        self._sender = Sender(self._scheduler, self._recorder, self._load, self._has_news.set)
        self._tasks: dict[int, _Task] = {}
        """By lane."""
        self._under_way: set[str] = set()
        self._is_stopping = False
        self._sample_at = self._tidy_at = 0.0
        gevent.spawn(self._recorder.run).link_exception(_exit)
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

    def serve(self, lane_ids: Sequence[int]) -> Counter[str]:
        """Send what these lanes have due, and count the outcomes until they have caught up, or for half a minute."""
        task = _Task(set(lane_ids).difference(self._tasks))
        self.wake(map(WakeUp, lane_ids))
        # Past the limit the lanes are still served, but the task's slot is left to maintenance.
        if task.lane_ids and not self._is_stopping and len(self._tasks) < self._most_tasks:
            self._tasks |= dict.fromkeys(task.lane_ids, task)
            task.is_done.wait(_LONGEST_TASK_SECONDS)
            for lane_id in task.lane_ids:
                del self._tasks[lane_id]
        return task.outcomes

    def stop(self) -> None:
        """Start no more sends; record those in flight, and hand every lane on. Safe in a signal handler."""
        self._is_stopping = True
        self._has_news.set()

    def find_obstacle(self) -> str | None:
        return "It is stopping." if self._is_stopping else None

    def join(self, seconds: float) -> None:
        self._loop.join(seconds)
        self._leases.messages.join(timeout=3)

    def _run(self) -> None:
        scheduler = self._scheduler
        while not self._is_stopping or len(scheduler):
            self._has_news.clear()
            now = time.monotonic()
            if self._is_stopping:
                scheduler.stop(now)
            self._do_periodic_work(now)
            starts = scheduler.next_starts(now, self._load.busy_seconds(now))
            for start in starts:
                gevent.spawn_raw(self._sender.send, start)
            self._begin_reads(now)
            self._begin_lease_work(now)
            self._end_tasks()
            self._pass_on()
            if scheduler.next_round_at() <= now or len(starts) > 1:
                let_others_run()
            if (wait := min(scheduler.next_round_at(), self._tidy_at) - time.monotonic()) > 0:
                self._has_news.wait(wait)
        self._end_tasks()
        self._pass_on()

    def _do_periodic_work(self, now: float) -> None:
        if now >= self._sample_at:
            self._sample_at = now + _SAMPLE_SECONDS
            self._load.sample(now)
        if now >= self._tidy_at:
            self._tidy_at = now + _TIDY_SECONDS
            self._scheduler.end_time_slices(now, is_saturated=self._load.is_saturated)
            self._budgets.forget_unused_origins()
            pulse.note_turn()
            self._sender.close_idle_connections()

    def _begin(self, name: str, work: Callable[[], None]) -> None:
        """Beside the loop. Only one piece of work of each name is under way at a time."""

        def run() -> None:
            try:
                work()
            except Exception as error:
                _exit(error)
            self._under_way.remove(name)
            self._has_news.set()

        self._under_way.add(name)
        gevent.spawn_raw(run)

    def _begin_reads(self, now: float) -> None:
        for name, in_bulk in (("prompt read", False), ("bulk read", True)):
            # Light lanes go on for longer, since it is not they who have outrun the recorder.
            has_room = len(self._recorder) <= (_MOST_UNRECORDED if in_bulk else 2 * _MOST_UNRECORDED)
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
            if task := self._tasks.get(finished.lane.id):
                task.outcomes["failed" if finished.result.send_error else "delivered"] += 1
        self._has_news.set()

    def _end_tasks(self) -> None:
        while self._scheduler.came_to_rest:
            lane_id = self._scheduler.came_to_rest.pop()
            if task := self._tasks.pop(lane_id, None):
                task.lane_ids.remove(lane_id)
                if not task.lane_ids:
                    task.is_done.set()

    def _pass_on(self) -> None:
        if self._scheduler.to_pass_on:
            self._leases.pass_on(self._scheduler.to_pass_on.copy())
            self._scheduler.to_pass_on.clear()


def _exit(cause: Any) -> None:
    """A worker whose lanes are in an unknown state must not go on looking healthy. Its leases run out."""
    log.critical("The dispatcher has failed", exc_info=getattr(cause, "exception", cause))
    os._exit(os.EX_SOFTWARE)
