"""A lane's rate limit, kept as the receiver would count it."""

import math
from collections import deque
from collections.abc import Iterable

_MARGIN = 1.04
"""Sends are spaced a little wider than the rate allows, because requests take unequal times to arrive."""
_CATCH_UP_SECONDS = 0.05


class Pacer:
    """Spaces sends evenly, and never lets more than `rate` of them go out in any one second.

    The second is counted from when a request was written, because a TLS handshake delays only some requests.
    """

    def __init__(self, rate: float, sent_at: Iterable[float]) -> None:
        count = max(1, math.floor(rate))
        self.rate = rate
        self._interval = _MARGIN / rate
        self._window = count * self._interval
        self._recent: deque[list[float]] = deque(([time] for time in sent_at), maxlen=count)
        self._next_at = self._recent[-1][0] + self._interval if self._recent else 0.0

    def wait(self, now: float) -> float:
        """Seconds until the next send may start."""
        if len(self._recent) < (self._recent.maxlen or 0):
            return self._next_at - now
        if not self._recent[0]:
            return min(self._interval, 0.05)  # The oldest of those sends is still connecting.
        return max(self._next_at, self._recent[0][-1] + self._window) - now

    def start(self, now: float, written_at: list[float]) -> None:
        """Counts a send. The sender fills in `written_at` once the request has gone out."""
        self._next_at = max(self._next_at, now - _CATCH_UP_SECONDS) + self._interval
        self._recent.append(written_at)

    def sent_at(self, now: float) -> list[float]:
        """The times of the sends that still count against the limit."""
        times = (written_at[-1] if written_at else now for written_at in self._recent)
        return sorted(time for time in times if now - time < self._window)
