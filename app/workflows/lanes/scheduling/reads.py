"""Deciding which lanes read next. Lanes with little to send have a reader of their own."""

from collections import OrderedDict
from typing import Generic, NamedTuple

from app.workflows.lanes.scheduling.lane import HeldLane, Rank
from app.workflows.lanes.scheduling.values import D, Position, S, Tier

_ROWS_READ_AHEAD = 8000
"""The number of rows that all lanes together may read ahead."""
_ROWS_READ_AHEAD_FOR_GROUPS = 40_000
"""A lane may exceed its share to fill one batch, within its share of this number."""
_ROWS_AT_ONCE = 1000
_ROWS_BESIDE_LIVE_TRAFFIC = 100


class Read(NamedTuple, Generic[S, D]):
    lane: HeldLane[S, D]
    generation: int
    plan: dict[Tier, tuple[Position, int]]
    """For each tier, the position after which to read, and the number of rows."""
    known: frozenset[int]
    """The deliveries to leave out. This is a copy, since one that is recorded during the read may still be returned."""


class ReadLines(Generic[S, D]):
    def __init__(self) -> None:
        self._prompt: OrderedDict[HeldLane[S, D], None] = OrderedDict()
        self._bulk: OrderedDict[HeldLane[S, D], None] = OrderedDict()

    def join(self, lane: HeldLane[S, D]) -> None:
        if lane not in self._prompt and lane not in self._bulk:
            (self._bulk if lane.rank() >= Rank.BACKLOG else self._prompt)[lane] = None

    def leave(self, lane: HeldLane[S, D]) -> None:
        self._prompt.pop(lane, None)
        self._bulk.pop(lane, None)

    def take(self, now: float, lanes_held: int, *, in_bulk: bool, is_brief: bool) -> list[Read[S, D]]:
        """Returns the reads for one statement."""
        line = self._bulk if in_bulk else self._prompt
        room = _ROWS_BESIDE_LIVE_TRAFFIC if in_bulk and is_brief else _ROWS_AT_ONCE
        fair_share = min(room, max(1, _ROWS_READ_AHEAD // max(1, lanes_held)))
        max_group_size = max(1, _ROWS_READ_AHEAD_FOR_GROUPS // max(1, lanes_held))
        reads = []
        while line and room > 0:
            lane, _ = line.popitem(last=False)
            group_size = min(lane.lease.limits.group_size, max_group_size)
            plan = lane.ahead.plan(now, lane.health.held_until, lane.concurrency(), fair_share, group_size)
            lane.is_reading = True
            reads.append(Read(lane, lane.generation, plan, frozenset(lane.ahead.known)))
            room -= max((count for _, count in plan.values()), default=0)
        return reads
