"""The limit on failed sign-ins from one address, counted in Redis so that it holds across web servers."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from ipaddress import IPv6Address, IPv6Network
from typing import TypeVar

from flask import request
from flask_babel import ngettext
from werkzeug.exceptions import TooManyRequests

from app.edges.counters import count

Found = TypeVar("Found")

MAX_FAILURES = 10
WINDOW_MINUTES = 5


def _client() -> str:
    """An IPv6 client is identified by its /64, since it can use any address in that network."""
    with suppress(ValueError):
        address = IPv6Address(request.remote_addr)
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return request.remote_addr or ""


def _say_wait(seconds: int) -> str:
    if seconds < 120:
        return ngettext(
            "Too many failed sign-ins. Try again in %(num)s second.",
            "Too many failed sign-ins. Try again in %(num)s seconds.",
            seconds,
        )
    return ngettext(
        "Too many failed sign-ins. Try again in %(num)s minute.",
        "Too many failed sign-ins. Try again in %(num)s minutes.",
        -(-seconds // 60),
    )


def try_sign_in(check: Callable[[], Found]) -> Found:
    """Return the result of `check`, unless this client has failed too often. A false result is a failure."""
    counter = partial(count, "sign-in", request.blueprint or "", _client(), limit=MAX_FAILURES, minutes=WINDOW_MINUTES)
    # The try is counted before the check, because concurrent guesses would otherwise all get through.
    if seconds := counter():
        raise TooManyRequests(_say_wait(seconds), retry_after=seconds)
    if found := check():
        counter(amount=-1)  # A reset would let a user earn guesses at other passwords.
    return found


def try_link(check: Callable[[], Found]) -> Found:
    """A link cannot be guessed, so a good one works however many bad ones came from the same office."""
    return check() or try_sign_in(check)
