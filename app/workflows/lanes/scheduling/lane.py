"""One lane, as the scheduler knows it."""

import math
from collections.abc import Mapping
from enum import IntEnum
from typing import Any, Generic

from app.workflows.lanes.scheduling.groups import Group, gather
from app.workflows.lanes.scheduling.health import ReceiverHealth
from app.workflows.lanes.scheduling.pacing import Pacer
from app.workflows.lanes.scheduling.read_ahead import ReadAhead
from app.workflows.lanes.scheduling.states import State
from app.workflows.lanes.scheduling.values import D, Found, Job, Lease, Limits, Report, S, Tier

NO_LEASE: Lease[Any] = Lease(epoch=0, version_id=0, valid_until=0, limits=Limits(), subscription=None)
"""What a lane has before its first lease. Nothing is read or sent under it."""
LATE_SECONDS = 1
_LIGHT_JOBS = 4


class Rank(IntEnum):
    """A lane's priority, which follows from what its last read found."""

    LIGHT = 0
    BUSY = 1
    BACKLOG = 2
    """More deliveries are due than were read, and they are late."""
    FAILING = 3
    """The lane's receiver is slow, or keeps failing."""


class HeldLane(Generic[S, D]):
    def __init__(self, lane_id: int) -> None:
        self.id = lane_id
        self.state = State.WOKEN
        self.lease: Lease[S] = NO_LEASE
        self.health = ReceiverHealth()
        self.pacer: Pacer | None = None
        self.ahead: ReadAhead[D] = ReadAhead()
        self.sending = 0
        self.is_reading = False
        self.generation = 0
        """This increases when the read-ahead is dropped, which also cancels any read or start under way."""
        self.leased_at = 0.0
        self.keep_until = 0.0
        """An idle lane stays leased until this time."""
        self.timer_at = math.inf
        self.rest_seconds = 0.0
        """How long the lane must rest after it is closed."""
        self.is_woken_again = False
        """Whether a wake-up came after the lease or release was requested, which may then have missed its cause."""
        self._load = Rank.LIGHT
        self._has_progressed = False
        self._stall_grace_until: float | None = None

    def take_lease(self, lease: Lease[S], now: float) -> None:
        if self.lease is NO_LEASE:
            self.leased_at = now
        limits = lease.limits
        if lease.version_id != self.lease.version_id:
            self.health = ReceiverHealth(lease.failure_streak, lease.is_slow, lease.held_until, limits.probe_wait)
        if limits.rate is None:
            self.pacer = None
        elif self.pacer is None:
            self.pacer = Pacer(limits.rate, lease.sent_at)
        elif self.pacer.rate != limits.rate:
            self.pacer = Pacer(limits.rate, self.pacer.sent_at(now))
        self.lease = lease

    def concurrency(self) -> int:
        return 1 if self.health.is_breaker_open() else self.lease.limits.concurrency

    def rank(self) -> Rank:
        return Rank.FAILING if self.health.is_failing() else self._load

    def next_read_at(self) -> float:
        return math.inf if self.is_reading else self.ahead.next_read_at(self.health.held_until)

    def add(self, found: Mapping[Tier, Found[D]], now: float) -> None:
        self.ahead.add(found)
        if any(more.has_parked for more in found.values()) and self.ahead.waiting and now < self._filled_at():
            self.ahead.drop()  # Reading the batch again brings in the new deliveries of its ordering keys.
        if not self.ahead.has_left_some():
            self._load = Rank.LIGHT if self.ahead.waiting <= _LIGHT_JOBS else Rank.BUSY
        elif self.ahead.waiting:
            self._load = Rank.BACKLOG if now - self.ahead.first().due_at > LATE_SECONDS else Rank.BUSY

    def drop_read_ahead(self) -> None:
        self.generation += 1
        self.ahead.drop()

    def outlook(self, now: float) -> tuple[State, float]:
        """Returns the state that the lane should be in while it is served, and when that would change by itself."""
        if self.ahead.waiting and self.sending < self.concurrency() and now < self.lease.valid_until:
            if self.pacer and (wait := self.pacer.wait(now)) > 0:
                self._stall_grace_until = now + wait
                return State.PACED, now + wait
            if self.lease.limits.group_size > 1 and (unready := self._wait_for_group(now)):
                return unready
            return State.READY, math.inf
        if self.ahead.known or self.is_reading or self.next_read_at() <= now:
            return State.WAITING, math.inf
        return State.IDLE, self.keep_until

    def next_group(self, first: Job[D]) -> Group[D] | None:
        """Returns the jobs that would go with `first`. The probe of an open circuit breaker goes alone."""
        if first.grouping is None:
            return None
        max_jobs = 1 if self.health.is_breaker_open() else first.grouping.max_jobs
        return gather(self.ahead.line_of(first), first.grouping, max_jobs)

    def _filled_at(self) -> float:
        """When the next batch stops waiting for more members."""
        group = self.next_group(self.ahead.first())
        return 0 if group is None or group.is_full else group.send_by

    def _wait_for_group(self, now: float) -> tuple[State, float] | None:
        first = self.ahead.first()
        group = self.next_group(first)
        if group is None or group.is_full:
            return None
        if now < group.send_by:
            self._stall_grace_until = group.send_by
            return State.PACED, group.send_by
        # A backlog is late already, but its groups are still filled from what the next read will bring.
        is_read_coming = self.is_reading or self.next_read_at() <= now
        return (State.WAITING, math.inf) if is_read_coming and self.ahead.is_filling(first.tier) else None

    def is_splitting(self) -> bool:
        """Whether a refused batch is being narrowed down. A new lease would have to begin that work again."""
        return self.ahead.waiting > 0 and self.ahead.first().max_company is not None

    def note_progress(self) -> None:
        self._has_progressed = True

    def take_report(self, now: float) -> Report:
        """Reports on the time since the last report."""
        if self.state is State.PACED or self.health.held_until > now:
            self._stall_grace_until = max(self._stall_grace_until or now, self.health.held_until)
        stall_grace_seconds = None if self._stall_grace_until is None else max(0, self._stall_grace_until - now)
        report = Report(self._has_progressed or self.sending > 0, stall_grace_seconds)
        self._has_progressed, self._stall_grace_until = False, None
        return report


AnyLane = HeldLane[Any, Any]
"""The type of a lane for code that never looks at its subscription or deliveries."""
