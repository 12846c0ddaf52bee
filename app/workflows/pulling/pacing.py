"""The rate limit of a pulled lane. Each delivery that is handed over counts as one send."""

import math
import sys
from collections.abc import Iterable

_MARGIN = 1.04
"""The window is a little longer than the rate allows, because replies take unequal times to arrive."""


class Allowance:
    """What the limit allows at the time `now`. It never allows more than `rate` deliveries in any one second."""

    def __init__(self, rate: float | None, sent_at: Iterable[float], now: float) -> None:
        count = max(1, math.floor(rate)) if rate else sys.maxsize
        self._now, self._window = now, _MARGIN * count / rate if rate else 0
        self.is_limited = rate is not None
        # A send that seems to lie far in the future means that the database's clock has been set back.
        self.recent_sends = [time for time in sent_at if abs(now - time) < self._window]
        self.room = max(0, count - len(self.recent_sends))

    @property
    def seconds_until_room(self) -> float:
        return min(self.recent_sends) + self._window - self._now
