"""When a failed delivery is tried again."""

import random
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from app.domain.deliveries.models import ErrorKind
from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.settings import get_settings

MAX_RETRY_AFTER_SECONDS = 86_400
_HOPELESS = (ErrorKind.BLOCKED_ADDRESS, ErrorKind.TRANSFORM)


def next_wait(snapshot: Snapshot, protocol: str, failures: int, kind: str, retry_after: float) -> float | None:
    """Seconds until the next attempt, after `failures` of them. None makes it a dead letter."""
    if kind in _HOPELESS or failures >= snapshot.attempts(protocol):
        return None
    waits = snapshot.waits(protocol)
    wait = waits[min(failures, len(waits)) - 1]
    return max(wait * (1 + random.random() * get_settings().webhook_retry_jitter), retry_after)


def probe_wait(snapshot: Snapshot) -> float:
    """Seconds between probes while the circuit breaker is open."""
    return min(max(snapshot.waits(snapshot.protocol)[0], 1), 60)


def read_retry_after(headers: Mapping[str, str]) -> float:
    """`Retry-After` in seconds, from either of its forms. Zero if it is absent or unreadable."""
    value = next((value.strip() for name, value in headers.items() if name.lower() == "retry-after"), "")
    try:
        if value.replace(".", "", 1).isdecimal():
            seconds = float(value)
        else:
            moment = parsedate_to_datetime(value)
            seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, OverflowError):
        return 0
    return min(max(seconds, 0), MAX_RETRY_AFTER_SECONDS)
