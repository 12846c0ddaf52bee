"""Running one database operation for many lanes, so that a lane in trouble does not hold up the others.

An outage is waited out. A batch that fails is halved until the item at fault is alone. A lane whose rows someone has
locked leaves the batch, and its operations wait in a queue of their own until the lock is gone.
"""

import logging
import math
import time
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import gevent
from gevent.event import Event
from psycopg2.errors import LockNotAvailable

from app.foundation.database import DATABASE_UNAVAILABLE, is_refusal
from app.foundation.ids import Kind
from app.foundation.logs import first_line
from app.foundation.statements import as_array, limit_lock_waits, run_alone
from app.workflows.lanes.statements import SQL

log = logging.getLogger(__name__)

Item = TypeVar("Item")

_MAX_LOCK_WAIT_SECONDS = 1
"""Hooklane's own transactions hold a lane for much less than this."""
_POLL_SECONDS = 0.2
_MAX_SECONDS_AFTER_STOP = 10


@dataclass(frozen=True)
class Operation(Generic[Item]):
    lane_id_of: Callable[[Item], int]
    act: Callable[[Sequence[Item]], None]
    set_aside: Callable[[Item, Exception], None]
    """Called for an item that fails on its own."""
    finish: Callable[[Sequence[Item]], None] = lambda _: None
    """Called once for each item, whatever became of it."""
    seconds_after_lock: float = 0
    """How long a lane that was locked must have been free before this operation is tried."""


@dataclass
class _LockedLane:
    seen_locked_at: float
    waiting: deque[tuple[Operation[Any], Sequence[Any]]] = field(default_factory=deque)


def _find_locked(lane_ids: Collection[int]) -> set[int]:
    try:
        with limit_lock_waits(_MAX_LOCK_WAIT_SECONDS):
            return {row.id for row in run_alone(SQL["find_locked_lanes"], lanes=as_array(lane_ids))}
    except DATABASE_UNAVAILABLE:
        return set()  # The operation itself will meet the same error, and handle it.


def _split(operation: Operation[Item], items: Sequence[Item], ids: Collection[int]) -> tuple[list[Item], list[Item]]:
    """The items of the lanes in `ids`, and the other items."""
    return (
        [item for item in items if operation.lane_id_of(item) in ids],
        [item for item in items if operation.lane_id_of(item) not in ids],
    )


def _carry_out(operation: Operation[Item], items: Sequence[Item]) -> list[Item]:
    """Returns the items that must wait for a lock. All the others are finished."""
    while items:
        try:
            with limit_lock_waits(_MAX_LOCK_WAIT_SECONDS):
                operation.act(items)
        except LockNotAvailable:
            return _carry_out_around_lock(operation, items)
        except Exception as error:
            if isinstance(error, DATABASE_UNAVAILABLE) and not is_refusal(error):
                log.warning("Lanes are waiting for PostgreSQL: %s", first_line(error))
                gevent.sleep(1)
                continue
            if half := len(items) // 2:
                return _carry_out(operation, items[:half]) + _carry_out(operation, items[half:])
            operation.set_aside(items[0], error)
        operation.finish(items)
        break
    return []


def _carry_out_around_lock(operation: Operation[Item], items: Sequence[Item]) -> list[Item]:
    lane_ids = sorted(set(map(operation.lane_id_of, items)))
    if len(lane_ids) == 1:
        return list(items)
    if locked_ids := _find_locked(lane_ids):
        locked, free = _split(operation, items, locked_ids)
        return locked + _carry_out(operation, free)
    # The lock is on something else, such as a delivery or an alert, so only halving can tell whose it is.
    first_half, second_half = _split(operation, items, set(lane_ids[: len(lane_ids) // 2]))
    return _carry_out(operation, first_half) + _carry_out(operation, second_half)


class Operations:
    def __init__(self, notify_loop: Callable[[], None]) -> None:
        """`notify_loop` is called when an operation that had to wait is finished."""
        self._notify_loop = notify_loop
        self._locked: dict[int, _LockedLane] = {}
        self._has_locked_lanes = Event()
        self._give_up_at = math.inf

    def is_waiting(self, lane_id: int) -> bool:
        return lane_id in self._locked

    def run(self, operation: Operation[Item], items: Sequence[Item]) -> None:
        """On return every item is finished, except those of locked lanes, which `retry_forever` finishes later."""
        if self._locked:
            locked, items = _split(operation, items, self._locked)
            self._postpone(operation, locked)
        self._postpone(operation, _carry_out(operation, items))

    def stop(self) -> None:
        """Soon after this, operations that still wait for a lock are dropped, so that the worker can exit."""
        self._give_up_at = min(self._give_up_at, time.monotonic() + _MAX_SECONDS_AFTER_STOP)

    def retry_forever(self) -> None:
        while True:
            self._has_locked_lanes.wait()
            if time.monotonic() > self._give_up_at:
                self._give_up()
            elif not self._retry_free_lanes():
                gevent.sleep(_POLL_SECONDS)
            self._locked = {lane_id: lane for lane_id, lane in self._locked.items() if lane.waiting}
            if not self._locked:
                self._has_locked_lanes.clear()

    def _postpone(self, operation: Operation[Item], items: Sequence[Item]) -> None:
        by_lane = defaultdict(list)
        for item in items:
            by_lane[operation.lane_id_of(item)].append(item)
        for lane_id, own_items in by_lane.items():
            if lane_id not in self._locked:
                log.warning("A lane waits for a lock", extra={"subscription_id": Kind.SUBSCRIPTION.show(lane_id)})
                self._locked[lane_id] = _LockedLane(time.monotonic())
            self._locked[lane_id].waiting.append((operation, own_items))
            self._has_locked_lanes.set()

    def _retry_free_lanes(self) -> bool:
        """Tries the first waiting operation of each lane that is free again. Returns whether any was finished."""
        still_locked, now = _find_locked(self._locked), time.monotonic()
        batches: dict[Operation[Any], list[Any]] = defaultdict(list)
        for lane_id, lane in self._locked.items():
            operation, items = lane.waiting[0]
            if lane_id in still_locked:
                lane.seen_locked_at = now
            elif now >= lane.seen_locked_at + operation.seconds_after_lock:
                batches[operation] += items
        return sum(self._retry(operation, items) for operation, items in batches.items()) > 0

    def _retry(self, operation: Operation[Item], items: Sequence[Item]) -> int:
        """Returns how many of the items were finished."""
        left = _carry_out(operation, items)
        for lane_id in set(map(operation.lane_id_of, items)):
            waiting = self._locked[lane_id].waiting
            waiting.popleft()
            if own_items := [item for item in left if operation.lane_id_of(item) == lane_id]:
                waiting.appendleft((operation, own_items))
        self._notify_loop()
        return len(items) - len(left)

    def _give_up(self) -> None:
        log.warning("The worker stops with %d lanes locked; their unrecorded sends will repeat", len(self._locked))
        for lane in self._locked.values():
            while lane.waiting:
                operation, items = lane.waiting.popleft()
                operation.finish(items)
        self._notify_loop()
