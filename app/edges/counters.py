"""Counting requests in fixed windows of time. The counts are kept in Redis, so that they hold across web servers."""

import math
import time
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from redis import RedisError

from app.foundation.redis_client import open_client

if TYPE_CHECKING:
    from limits.strategies import RateLimiter

Result = TypeVar("Result")

_REDIS_PAUSE_SECONDS = 5


class _Limiters:
    """While Redis is down, each process counts by itself, and only an occasional request waits for Redis."""

    def __init__(self, group: str) -> None:
        from limits.storage import MemoryStorage, RedisStorage
        from limits.strategies import FixedWindowRateLimiter

        storage = RedisStorage("redis://", open_client(seconds=1).connection_pool, key_prefix=f"hooklane.{group}")
        self._shared, self._local = FixedWindowRateLimiter(storage), FixedWindowRateLimiter(MemoryStorage())
        self._redis_paused_until = 0.0

    def use(self, action: "Callable[[RateLimiter], Result]") -> Result:
        if time.monotonic() >= self._redis_paused_until:
            try:
                return action(self._shared)
            except RedisError:
                self._redis_paused_until = time.monotonic() + _REDIS_PAUSE_SECONDS
        return action(self._local)


_limiters = cache(_Limiters)


def count(group: str, *names: str, limit: int, minutes: int = 1, amount: int = 1) -> int:
    """Add to the named counter. Return 0 if it is within `limit`, or else the seconds until it starts anew."""
    from limits import RateLimitItemPerMinute

    window = RateLimitItemPerMinute(limit, minutes)

    def hit(limiter: "RateLimiter") -> int:
        if limiter.hit(window, *names, cost=amount):
            return 0
        return max(1, math.ceil(limiter.get_window_stats(window, *names).reset_time - time.time()))

    return _limiters(group).use(hit)
