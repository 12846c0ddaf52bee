"""The limit on failed sign-ins from one address, counted in Redis so that it holds across web servers."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from ipaddress import IPv6Address, IPv6Network, ip_address, ip_network
from typing import TypeVar

from flask import request
from flask_babel import ngettext
from werkzeug.exceptions import TooManyRequests

from app.edges.counters import count
from app.foundation.settings import get_settings

Found = TypeVar("Found")

MAX_FAILURES = 10
WINDOW_MINUTES = 5
_MAX_FORWARDED_FAILURES = 100


def _name_client(address: str) -> str:
    """An IPv6 client is identified by its /64, since it can use any address in that network."""
    with suppress(ValueError):
        parsed = IPv6Address(address)
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address


def _forwarded_client() -> str | None:
    """Return the client that a private peer says it forwards for, although TRUSTED_PROXIES names no proxy."""
    with suppress(ValueError):
        peer = ip_network(_name_client(request.remote_addr or ""))
        if not get_settings().trusted_proxies and not peer.is_global:
            last = request.headers.get("X-Forwarded-For", "").rpartition(",")[2]
            return _name_client(str(ip_address(last.strip())))
    return None


def _counters() -> list[Callable[..., int]]:
    """The peer may have invented the forwarded address, so all the clients that it forwards for share a limit too."""
    peer = _name_client(request.remote_addr or "")
    of_peer = partial(count, "sign-in", request.blueprint or "", peer, minutes=WINDOW_MINUTES)
    if client := _forwarded_client():
        return [partial(of_peer, client, limit=MAX_FAILURES), partial(of_peer, "all", limit=_MAX_FORWARDED_FAILURES)]
    return [partial(of_peer, limit=MAX_FAILURES)]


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
    counters = _counters()
    # The try is counted before the check, because concurrent guesses would otherwise all get through.
    for counter in counters:
        if seconds := counter():
            raise TooManyRequests(_say_wait(seconds), retry_after=seconds)
    if found := check():
        for counter in counters:
            counter(amount=-1)  # A reset would let a user earn guesses at other passwords.
    return found


def try_link(check: Callable[[], Found]) -> Found:
    """A link cannot be guessed, so a good one works however many bad ones came from the same office."""
    return check() or try_sign_in(check)
