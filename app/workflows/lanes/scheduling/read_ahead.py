"""The deliveries that a lane has read but not finished, and its cursors in the queue.

A read starts where the last one ended, so it never scans the deleted rows before that point. When a delivery becomes
due at an earlier position, its wake-up gives that position, and the cursor moves back.
"""

import math
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic

from app.workflows.lanes.scheduling.groups import halve, unchain
from app.workflows.lanes.scheduling.values import FIRST, LAST, D, Found, Job, Position, Sent, Tier

_MAX_JOBS = 400
_MIN_JOBS = 5


def _just_before(job: Job[D]) -> Position:
    return job.position[0], job.position[1] - 1


@dataclass(slots=True)
class _Cursor(Generic[D]):
    jobs: deque[Job[D]] = field(default_factory=deque)
    after: Position = FIRST
    back_to: Position = LAST
    """Where the cursor must move back to. This is separate from `after`, which a read under way will overwrite."""
    next_due_at: float = 0
    """The earliest time at which a read may find something."""
    was_full: bool = False
    """Whether the last read reached its limit, and so left due deliveries unread."""
    has_grown: bool = False
    """Whether the last read added any job."""


@dataclass(slots=True)
class _BusyKey(Generic[D]):
    known: int
    """How many of this ordering key's deliveries are in `ReadAhead.known`."""
    passed_over: list[Job[D]] = field(default_factory=list)


class ReadAhead(Generic[D]):
    def __init__(self) -> None:
        self._cursors: list[_Cursor[D]] = [_Cursor() for _ in Tier]
        self.known: set[int] = set()
        """Deliveries that are waiting here, in flight, or not yet recorded."""
        self.waiting = 0
        self._busy_keys: dict[str, _BusyKey[D]] = {}
        self._wanted = 0
        self._running_low = 0
        """A tier is read when it has no more jobs than this."""
        self._taken_since_read = 0

    def look_at(self, tier: Tier, position: Position = FIRST, due_at: float = 0) -> None:
        """Notes that a delivery after `position` will be due at `due_at`."""
        cursor = self._cursors[tier]
        cursor.back_to = min(cursor.back_to, position)
        cursor.next_due_at = min(cursor.next_due_at, due_at)

    def next_read_at(self, held_until: float) -> float:
        """When the lane should next read. A hold delays every tier but the retries by hand."""
        soonest, not_before = math.inf, 0.0
        for cursor in self._cursors:
            if cursor.next_due_at < soonest and len(cursor.jobs) <= self._running_low:
                soonest = min(soonest, max(cursor.next_due_at, not_before))
            not_before = held_until
        return soonest

    def plan(
        self, now: float, held_until: float, concurrency: int, fair_share: int, group_size: int
    ) -> dict[Tier, tuple[Position, int]]:
        """Returns where to read in each tier, and how many rows. A lane reads only as fast as it has been sending."""
        running_low = self._running_low
        # The first read is small, because hundreds of lanes may read at once before any is known to have a backlog.
        wanted = concurrency + 3 * self._taken_since_read if self._wanted else _MIN_JOBS
        self._wanted = max(min(wanted, _MAX_JOBS, fair_share), group_size)
        self._running_low = max(self._wanted // 2, group_size - 1)
        self._taken_since_read = 0
        plan = {}
        for tier, cursor in zip(Tier, self._cursors, strict=True):
            if now >= max(cursor.next_due_at, held_until if tier else 0) and len(cursor.jobs) <= running_low:
                cursor.after, cursor.back_to = min(cursor.after, cursor.back_to), LAST
                cursor.next_due_at = math.inf
                plan[tier] = cursor.after, max(_MIN_JOBS, self._wanted - len(cursor.jobs))
        return plan

    def add(self, found: Mapping[Tier, Found[D]]) -> None:
        for tier, more in found.items():
            cursor = self._cursors[tier]
            cursor.after, cursor.was_full = more.reached or cursor.after, more.has_more
            cursor.next_due_at = min(cursor.next_due_at, 0 if more.has_more else more.next_due_at)
            cursor.has_grown = False
            for job in more.jobs:
                if job.key in self._busy_keys:
                    self._busy_keys[job.key].passed_over.append(job)
                    continue
                if job.key is not None:
                    self._busy_keys[job.key] = _BusyKey(1 + len(job.followers))
                    self.known.update(follower.id for follower in job.followers)
                cursor.jobs.append(job)
                self.known.add(job.id)
                self.waiting += 1
                cursor.has_grown = True

    def has_left_some(self) -> bool:
        return any(cursor.was_full for cursor in self._cursors)

    def first(self) -> Job[D]:
        for cursor in self._cursors:
            if cursor.jobs:
                return cursor.jobs[0]
        raise LookupError("No job is waiting.")

    def line_of(self, job: Job[D]) -> Iterable[Job[D]]:
        return self._cursors[job.tier].jobs

    def is_filling(self, tier: Tier) -> bool:
        """Whether another read would probably add jobs to this tier."""
        return self._cursors[tier].was_full and self._cursors[tier].has_grown

    def take(self, jobs: Sequence[Job[D]], heads: int) -> None:
        """Removes the jobs of one send. `heads` of them are at the front of the line, and the rest are followers."""
        line = self._cursors[jobs[0].tier].jobs
        line.popleft()
        self.waiting -= heads
        self._taken_since_read += len(jobs)
        if len(jobs) > 1:
            for _ in range(heads - 1):
                line.popleft()
            unchain(jobs)

    def _split(self, jobs: Sequence[Job[D]]) -> None:
        """Puts the members of a refused batch first in line, to be sent in halves."""
        heads = halve(jobs)
        self._cursors[jobs[0].tier].jobs.extendleft(reversed(heads))
        self.waiting += len(heads)

    def _go_on_after(self, job: Job[D]) -> None:
        """`job` has succeeded, so its first follower may now be sent."""
        following, *rest = job.followers
        following.followers = rest
        self._cursors[following.tier].jobs.append(following)
        self.waiting += 1

    def forget(self, job: Job[D]) -> None:
        self.known.discard(job.id)
        if job.key is None:
            return
        self._busy_keys[job.key].known -= 1
        if not self._busy_keys[job.key].known:
            for passed_over in self._busy_keys.pop(job.key).passed_over:
                self.look_at(passed_over.tier, _just_before(passed_over))

    def put_back(self, *jobs: Job[D]) -> None:
        """Forgets jobs that were not sent, so that they are read again."""
        for job in jobs:
            self.forget(job)
            self.look_at(job.tier, _just_before(job))

    def settle(self, jobs: Sequence[Job[D]], sent: Sent | None, *, is_current: bool) -> None:
        """Decides what follows each job of a finished send. `is_current` is False if the jobs are out of date."""
        to_split = []
        for job in jobs:
            if sent is None or job.id in sent.unsent or (job.id in sent.to_split and not is_current):
                self.put_back(job, *job.followers)
            elif job.id in sent.to_split:
                to_split.append(job)
            elif job.id in sent.failed or not is_current:
                self.put_back(*job.followers)
            elif job.followers:
                self._go_on_after(job)
        if to_split:
            self._split(to_split)

    def drop(self) -> None:
        for cursor in self._cursors:
            while cursor.jobs:
                job = cursor.jobs.pop()
                self.put_back(job, *job.followers)
        self.waiting = 0
