"""The rate limit of a pulled lane. Each delivery that is handed over counts as one send."""

import math
import sys
from collections.abc import Iterable


class Allowance:
    """What the limit allows at the time `now`. It never allows more than `rate` deliveries in any one second."""

    def __init__(self, rate: float | None, sent_at: Iterable[float], now: float) -> None:
        self._now, self._is_limited = now, rate is not None
        count = max(1, math.floor(rate)) if rate else sys.maxsize
        self._window = count / rate if rate else 0
        # A send that seems to lie far in the future means that the database's clock has been set back.
        self._recent = [time for time in sent_at if abs(now - time) < self._window]
        self.room = max(0, count - len(self._recent))

    @property
    def seconds_until_room(self) -> float:
        return min(self._recent) + self._window - self._now

    def after(self, count: int) -> list[float]:
        """Return the times of the sends that count against the limit once `count` more have been made."""
        return self._recent + [self._now] * count if self._is_limited else []
