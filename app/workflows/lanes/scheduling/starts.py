"""Starting sends within the budgets, and queueing the lanes that a budget holds back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic

from app.workflows.lanes.scheduling.budgets import Budgets, Claims, Share
from app.workflows.lanes.scheduling.lane import HeldLane
from app.workflows.lanes.scheduling.timers import Timers
from app.workflows.lanes.scheduling.values import D, Job, S

_HANDSHAKE_SECONDS = 0.01
_MAX_TURN_SECONDS = 0.025


@dataclass(slots=True)
class Start(Generic[S, D]):
    """A send to make."""

    lane: HeldLane[S, D]
    jobs: Sequence[Job[D]]
    generation: int
    claims: Claims
    written_at: list[float]
    """The sender appends the time at which the request went out."""

    def may_go_out(self, now: float) -> bool:
        """The sender checks this at the last moment, so that a worker which was frozen sends no more of its batch."""
        return self.lane.generation == self.generation and now < self.lane.lease.valid_until


class Starter(Generic[S, D]):
    """A share with room unblocks its first waiting lane, and then the next one for as long as room is left."""

    def __init__(self, budgets: Budgets, timers: Timers, unblock: Callable[[HeldLane[S, D], float], bool]) -> None:
        """`unblock` removes a lane from a share's queue, and returns whether the lane is now ready to send."""
        self._budgets, self._timers, self._unblock = budgets, timers, unblock
        self._blocked_by: dict[HeldLane[S, D], Share] = {}
        self._called_by: dict[HeldLane[S, D], Share] = {}
        self._given_back_at = 0.0

    def try_to_start(self, lane: HeldLane[S, D], now: float) -> Start[S, D] | None:
        """Returns None if the lane must wait for a share."""
        budgets, job = self._budgets, lane.ahead.first()
        group = lane.next_group(job) if job.grouping else None
        jobs = group.jobs if group else (job,)
        claims = budgets.claims(lane, job, sum(each.size for each in jobs) if group else job.size)
        needs_handshake = budgets.needs_handshake(job)
        is_widening = needs_handshake and lane.sending > 0 and not lane.health.is_slow
        for share, _ in [*claims, (budgets.handshake, 1)] if is_widening else claims:
            if share.used >= share.limit:
                self._line_up(lane, share)
                return None
        if needs_handshake:
            budgets.note_handshake(job)
        if is_widening:
            budgets.handshake.used += 1
            self._timers.call_at(now + _HANDSHAKE_SECONDS, partial(self.give_back, [(budgets.handshake, 1)]))
        for share, amount in claims:
            share.used += amount
        start = Start(lane, jobs, lane.generation, claims, [])
        if lane.pacer:
            lane.pacer.start(now, start.written_at)
        lane.ahead.take(jobs, group.heads if group else 1)
        lane.sending += 1
        return start

    def _line_up(self, lane: HeldLane[S, D], share: Share) -> None:
        share.waiters[lane] = None
        self._blocked_by[lane] = share
        if self._called_by.get(lane) is share:
            share.waiters.move_to_end(lane, last=False)  # Another lane took the room, so this one stays first.

    def leave_line(self, lane: HeldLane[S, D]) -> None:
        if share := self._blocked_by.pop(lane, None):
            del share.waiters[lane]

    def end_turn(self, lane: HeldLane[S, D], now: float) -> None:
        if share := self._called_by.pop(lane, None):
            self._call_next(share, now)

    def _call_next(self, share: Share, now: float) -> None:
        while share.waiters and share.used < share.limit:
            lane = next(iter(share.waiters))
            if self._unblock(lane, now):
                self._called_by[lane] = share
                return

    def give_back(self, claims: Claims, now: float) -> None:
        for share, amount in claims:
            share.used -= amount
        for share, _ in claims:
            if share.waiters:
                self._call_next(share, now)

    def give_back_in_turn(self, claims: Claims, timeout: float, now: float) -> None:
        """Sends that start together also time out together, so their shares are returned spread over one timeout."""
        turn = min(_MAX_TURN_SECONDS, timeout / self._budgets.sockets_in_use())
        self._given_back_at = max(now, self._given_back_at + turn)
        self._timers.call_at(self._given_back_at, partial(self.give_back, claims))
