"""When a failed delivery is tried again."""

import random

from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.settings import get_settings
from app.wire.outbound.failures import ErrorKind

_HOPELESS = (ErrorKind.BLOCKED_ADDRESS, ErrorKind.TRANSFORM, ErrorKind.TOO_LARGE)


def next_wait(
    snapshot: Snapshot, protocol: str, failures: int, kind: str, retry_after: float, jitter: float | None = None
) -> float | None:
    """The seconds until the next attempt, after `failures` failed ones. None makes the delivery a dead letter.

    `jitter` is between 0 and 1, and random by default.
    """
    if kind in _HOPELESS or failures >= snapshot.attempts(protocol):
        return None
    waits = snapshot.waits(protocol)
    wait = waits[min(failures, len(waits)) - 1]
    jitter = random.random() if jitter is None else jitter
    return max(wait * (1 + jitter * get_settings().webhook_retry_jitter), retry_after)


def probe_wait(snapshot: Snapshot) -> float:
    """Seconds between probes while the circuit breaker is open."""
    return min(max(snapshot.waits(snapshot.protocol)[0], 1), 60)
