"""Counting every send in a Celery task, so that Flower shows it.

A `hooklane.deliver` task answers for its lanes until they are released, and its result counts their sends. A busy lane
stays leased for long, so every few seconds the worker sends itself a new task, which takes over from the old ones.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from gevent.event import Event

from app.workflows.lanes.scheduling.scheduler import KEEP_SECONDS
from app.workflows.lanes.work import WorkerScheduler

_MAX_TASK_SECONDS = KEEP_SECONDS + 1
"""Longer than an idle lane stays leased, so that a single event needs a single task."""
_HANDOVER_SECONDS = 2
"""The time between two requests for new tasks."""
_MAX_SEPARATE_TASKS = 100
"""With more tasks than this, young ones are taken over too, since each waiting task costs memory."""


@dataclass(slots=True)
class SendCounts:
    delivered: int = 0
    failures: Counter[tuple[int, str]] = field(default_factory=Counter)
    """Failed sends, by lane and kind of error."""


@dataclass(slots=True, eq=False)
class Task:
    started_at: float
    lane_ids: set[int] = field(default_factory=set)
    counts: SendCounts = field(default_factory=SendCounts)
    is_done: Event = field(default_factory=Event)


class TaskCounts:
    def __init__(self, scheduler: WorkerScheduler, max_tasks: int) -> None:
        """`max_tasks` leaves the rest of the worker's task slots to the maintenance."""
        self._scheduler, self._max_tasks = scheduler, max_tasks
        self._tasks: set[Task] = set()
        self._task_of_lane: dict[int, Task] = {}
        self._unclaimed: dict[int, SendCounts] = {}
        """By lane, the sends that were made while no task answered for the lane."""
        self._next_handover_at = 0.0

    def open_task(self, lane_ids: Iterable[int], now: float, *, takes_over: bool) -> Task:
        """Unless the task `takes_over`, a lane that already has a task stays with that one."""
        task, has_room = Task(now), takes_over or len(self._tasks) < self._max_tasks
        for lane_id in lane_ids:
            if earlier := self._unclaimed.pop(lane_id, None):
                task.counts.delivered += earlier.delivered
                task.counts.failures += earlier.failures
            if takes_over and lane_id not in task.lane_ids:
                self._detach(lane_id)
            if has_room and lane_id in self._scheduler and lane_id not in self._task_of_lane:
                self._task_of_lane[lane_id] = task
                task.lane_ids.add(lane_id)
        if task.lane_ids:
            self._tasks.add(task)
        else:
            task.is_done.set()
        return task

    def count_send(self, lane_id: int, error_kind: str | None) -> None:
        task = self._task_of_lane.get(lane_id)
        counts = task.counts if task else self._unclaimed.setdefault(lane_id, SendCounts())
        if error_kind is None:
            counts.delivered += 1
        else:
            counts.failures[lane_id, error_kind] += 1

    def end_finished_tasks(self) -> None:
        while self._scheduler.released:
            lane_id = self._scheduler.released.pop()
            if lane_id not in self._scheduler:  # A lane may be woken again as it is released.
                self._detach(lane_id)

    def end_all_tasks(self) -> None:
        for lane_id in list(self._task_of_lane):
            self._detach(lane_id)

    def next_handovers(self, now: float) -> list[Sequence[int]]:
        """The lanes that need a new task. Failing lanes are grouped apart, so that they fail no task of the others."""
        if now < self._next_handover_at:
            return []
        started_before = math.inf if len(self._tasks) > _MAX_SEPARATE_TASKS else now - _MAX_TASK_SECONDS
        is_failing = {lane_id: bool(counts.failures) for lane_id, counts in self._unclaimed.items()}
        for lane in self._scheduler.leased_lanes():
            task = self._task_of_lane.get(lane.id)
            if task is None or task.started_at < started_before:
                is_failing[lane.id] = lane.health.streak > 0
        if is_failing:
            self._next_handover_at = now + _HANDOVER_SECONDS
        return [[lane_id for lane_id in is_failing if is_failing[lane_id] == wanted] for wanted in (False, True)]

    def _detach(self, lane_id: int) -> None:
        if task := self._task_of_lane.pop(lane_id, None):
            task.lane_ids.remove(lane_id)
            if not task.lane_ids:
                self._tasks.remove(task)
                task.is_done.set()
