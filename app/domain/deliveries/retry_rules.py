"""When a failed delivery is tried again."""

import random

from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.settings import get_settings
from app.wire.outbound.failures import ErrorKind

_HOPELESS = (ErrorKind.BLOCKED_ADDRESS, ErrorKind.TRANSFORM)


def next_wait(snapshot: Snapshot, protocol: str, failures: int, kind: str, retry_after: float) -> float | None:
    """The seconds until the next attempt, after `failures` failed ones. None makes the delivery a dead letter."""
    if kind in _HOPELESS or failures >= snapshot.attempts(protocol):
        return None
    waits = snapshot.waits(protocol)
    wait = waits[min(failures, len(waits)) - 1]
    return max(wait * (1 + random.random() * get_settings().webhook_retry_jitter), retry_after)


def probe_wait(snapshot: Snapshot) -> float:
    """Seconds between probes while the circuit breaker is open."""
    return min(max(snapshot.waits(snapshot.protocol)[0], 1), 60)
