"""Measuring the share of time in which the worker's event loop is busy."""

import time
from typing import Any

import gevent

_SATURATED = 0.75


class LoadMeter:
    """Time spent waiting for a core in the middle of a task counts as busy. CPU time would hide that wait."""

    def __init__(self) -> None:
        self._idle_seconds = 0.0
        self._began_waiting_at = self._sampled_at = time.monotonic()
        self._sampled_busy = self.busy_seconds(self._sampled_at)
        self.is_saturated = False
        loop: Any = gevent.get_hub().loop
        self._before_wait = loop.prepare(ref=False, priority=loop.MINPRI)
        self._after_wait = loop.check(ref=False, priority=loop.MAXPRI)
        self._before_wait.start(self._begin_waiting)
        self._after_wait.start(self._end_waiting)

    def _begin_waiting(self) -> None:
        self._began_waiting_at = time.monotonic()

    def _end_waiting(self) -> None:
        self._idle_seconds += time.monotonic() - self._began_waiting_at

    def busy_seconds(self, now: float) -> float:
        """A running total of busy time. Only the difference between two readings has a meaning."""
        return now - self._idle_seconds

    def sample(self, now: float) -> None:
        """Decides whether the loop has been saturated since the last sample."""
        busy = self.busy_seconds(now)
        self.is_saturated = busy - self._sampled_busy > _SATURATED * (now - self._sampled_at)
        self._sampled_at, self._sampled_busy = now, busy
