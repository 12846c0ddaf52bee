"""Timers that run on the scheduler's time."""

import heapq
import math
from collections.abc import Callable
from itertools import count


class Timers:
    def __init__(self) -> None:
        self._heap: list[tuple[float, int, Callable[[float], None]]] = []
        self._numbers = count()

    def call_at(self, time: float, function: Callable[[float], None]) -> None:
        """`function` is given the time at which it is really called."""
        heapq.heappush(self._heap, (time, next(self._numbers), function))

    def next_at(self) -> float:
        return self._heap[0][0] if self._heap else math.inf

    def call_due(self, now: float) -> None:
        while self._heap and self._heap[0][0] <= now:
            heapq.heappop(self._heap)[2](now)
