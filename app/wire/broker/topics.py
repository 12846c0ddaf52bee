"""The names of the broker's topics."""

import math
import threading
import time
from typing import NamedTuple

from app.errors import Unavailable
from app.wire.broker.read_only import read_only_client

_WAIT_SECONDS = 1.5
_SECONDS_AFTER_FAILURE = 5
"""A failure is cached for this long, so that an outage does not slow every page."""


class Listing(NamedTuple):
    topics: frozenset[str] = frozenset()
    error: str | None = None


_lock = threading.Lock()
_latest = Listing()
_current_until = -math.inf


def list_topics() -> Listing:
    """Concurrent callers share one request."""
    global _latest, _current_until
    called_at = time.monotonic()
    with _lock:
        if called_at > _current_until:
            try:
                with read_only_client(_WAIT_SECONDS) as kafka:
                    _latest = Listing(frozenset(kafka.topics()))
                _current_until = time.monotonic()
            except Unavailable as error:
                _latest = Listing(error=error.detail)
                _current_until = time.monotonic() + _SECONDS_AFTER_FAILURE
        return _latest
