"""The limit on failed sign-ins from one address, counted in Redis so that it holds across web servers."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from ipaddress import IPv6Address, IPv6Network
from typing import TYPE_CHECKING, TypeVar

from flask import request
from redis import RedisError
from werkzeug.exceptions import TooManyRequests

from app.foundation.redis_client import open_client

if TYPE_CHECKING:
    from limits.strategies import RateLimiter

Found = TypeVar("Found")

MAX_FAILURES = 10
WINDOW_MINUTES = 5


@cache
def _limiters() -> "tuple[RateLimiter, RateLimiter]":
    from limits.storage import MemoryStorage, RedisStorage
    from limits.strategies import FixedWindowRateLimiter

    shared = RedisStorage("redis://", open_client(seconds=1).connection_pool, key_prefix="hooklane.sign-in")
    return FixedWindowRateLimiter(shared), FixedWindowRateLimiter(MemoryStorage())


def _client() -> str:
    """An IPv6 client is identified by its /64, since it can use any address in that network."""
    with suppress(ValueError):
        address = IPv6Address(request.remote_addr)
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return request.remote_addr or ""


def try_sign_in(check: Callable[[], Found]) -> Found:
    """Return the result of `check`, unless this client has failed too often. A false result is a failure."""
    from limits import RateLimitItemPerMinute

    limit, client = RateLimitItemPerMinute(MAX_FAILURES, WINDOW_MINUTES), (request.blueprint or "", _client())
    limiter, in_this_process = _limiters()
    # The try is counted before the check, because concurrent guesses would otherwise all get through.
    try:
        is_allowed = limiter.hit(limit, *client)
    except RedisError:
        limiter = in_this_process
        is_allowed = limiter.hit(limit, *client)
    if not is_allowed:
        seconds = limit.get_expiry()
        with suppress(RedisError):
            seconds = max(1, round(limiter.get_window_stats(limit, *client).reset_time - time.time()))
        wait = f"{seconds} seconds" if seconds < 120 else f"{-(-seconds // 60)} minutes"
        raise TooManyRequests(f"Too many failed sign-ins. Try again in {wait}.", retry_after=seconds)
    if found := check():
        with suppress(RedisError):
            limiter.hit(limit, *client, cost=-1)  # A reset would let a user earn guesses at other passwords.
    return found


def try_link(check: Callable[[], Found]) -> Found:
    """A link cannot be guessed, so a good one works however many bad ones came from the same office."""
    return check() or try_sign_in(check)
