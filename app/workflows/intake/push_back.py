"""Delaying publishers a little while the workers' CPUs are saturated, so that the time goes to delivering."""

import time

_DELIVERIES_AHEAD = 250
"""While lanes are late by some time, one process accepts about this many deliveries in that time."""
_MAX_SHARE_OF_LATENESS = 0.85
"""The workers would run out of work during a pause that was as long as their backlog."""
_MAX_PAUSE_SECONDS = 0.5
_REPORT_SECONDS = 0.2
"""Workers need this long to notice a burst and to report it."""
_PRESUMED_BEHIND_SECONDS = 0.09


def push_back(deliveries: int, behind_seconds: float) -> None:
    """Pause after a commit of `deliveries`, whose lanes are `behind_seconds` late."""
    if behind_seconds:
        share = min(deliveries / _DELIVERIES_AHEAD, _MAX_SHARE_OF_LATENESS)
        time.sleep(min(share * behind_seconds, _MAX_PAUSE_SECONDS))


class SlowStart:
    """Concurrent requests can create a second's work before a worker reports, so a burst begins as if it were late."""

    def __init__(self) -> None:
        self._burst_began_at = self._last_commit_at = 0.0

    def presume_behind_seconds(self, events: int, deliveries: int) -> float:
        """Call this after each commit. A lone event is no burst, and a small commit is soon delivered."""
        if events == 1 or deliveries < _DELIVERIES_AHEAD / 4:
            return 0
        now = time.monotonic()
        if now > self._last_commit_at + 2 * _MAX_PAUSE_SECONDS:
            self._burst_began_at = now
        self._last_commit_at = now
        return _PRESUMED_BEHIND_SECONDS if now < self._burst_began_at + _REPORT_SECONDS else 0
