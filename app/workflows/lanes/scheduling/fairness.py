"""Deciding which lane sends next. Lanes of one rank take turns, one send each, and each rank has an allowance.

A round is one pass of the worker's event loop. Short rounds keep a light lane's wait short.
"""

import math
from collections import OrderedDict
from collections.abc import Callable

from app.workflows.lanes.scheduling.lane import AnyLane, Rank

FAILING_STARTS_A_SECOND = 500
FAILING_STARTS_BESIDE_LIVE_TRAFFIC = 150
_FAILING_CATCH_UP_SECONDS = 0.02
_LIVE_SECONDS = 2
"""For this long after a light lane's punctual send, the other lanes leave time for its next one."""
_STARTS_IN_A_ROUND = {Rank.LIGHT: 64, Rank.BUSY: 48, Rank.BACKLOG: 48, Rank.FAILING: 4}
_STARTS_BESIDE_LIVE_TRAFFIC = _STARTS_IN_A_ROUND | {Rank.BUSY: 12, Rank.BACKLOG: 6}
_REST_FOR_EACH_BUSY_SECOND = 0.35
_MAX_REST_SECONDS = 0.005
"""Pauses are capped, so that a backlog still drains in a worker that live traffic keeps busy."""


class Turns:
    def __init__(self) -> None:
        self._lines: dict[Rank, OrderedDict[AnyLane, None]] = {rank: OrderedDict() for rank in Rank}
        self._line_of: dict[AnyLane, OrderedDict[AnyLane, None]] = {}
        self._not_before = dict.fromkeys(Rank, 0.0)
        self._live_until = 0.0
        self._busy_seconds = 0.0
        """The worker's busy time when the backlog last had a turn."""

    def join(self, lane: AnyLane) -> None:
        line = self._line_of[lane] = self._lines[lane.rank()]
        line[lane] = None

    def leave(self, lane: AnyLane) -> None:
        del self._line_of.pop(lane)[lane]

    def note_live_traffic(self, now: float) -> None:
        self._live_until = now + _LIVE_SECONDS

    def has_live_traffic(self, now: float) -> bool:
        return now < self._live_until

    def next_round_at(self) -> float:
        return min((self._not_before[rank] for rank, line in self._lines.items() if line), default=math.inf)

    def run_round(self, now: float, busy_seconds: float, try_to_start: Callable[[AnyLane], bool]) -> None:
        """`try_to_start` must remove the lane from its line. `busy_seconds` is the worker's total busy time."""
        for rank, line in self._lines.items():
            if not line or now < self._not_before[rank]:
                continue
            allowance = (_STARTS_BESIDE_LIVE_TRAFFIC if self.has_live_traffic(now) else _STARTS_IN_A_ROUND)[rank]
            started = 0
            while line and started < allowance:
                started += try_to_start(next(iter(line)))
            if started:
                self._rest(rank, started, now, busy_seconds)

    def _rest(self, rank: Rank, started: int, now: float, busy_seconds: float) -> None:
        if rank is Rank.FAILING:
            earliest = max(self._not_before[rank], now - _FAILING_CATCH_UP_SECONDS)
            rate = FAILING_STARTS_BESIDE_LIVE_TRAFFIC if self.has_live_traffic(now) else FAILING_STARTS_A_SECOND
            self._not_before[rank] = earliest + started / rate
        elif rank is Rank.BACKLOG:
            # A backlog would fill the cores, and every step of a live event would then wait for one.
            worked, self._busy_seconds = busy_seconds - self._busy_seconds, busy_seconds
            if self.has_live_traffic(now):
                self._not_before[rank] = now + min(worked * (1 + _REST_FOR_EACH_BUSY_SECOND), _MAX_REST_SECONDS)
