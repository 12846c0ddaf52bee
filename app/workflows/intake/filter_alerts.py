"""Raising alerts for the filters that failed on accepted events, without slowing intake down."""

import logging
import time
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from app.domain.subscriptions.failed_filters import FailedFilter, alert_of_failed_filter
from app.foundation.logs import first_line
from app.foundation.statements import limit_lock_waits, run_alone
from app.workflows.intake.preparing import Candidate
from app.workflows.intake.writing import Accepted, Outcome

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_WRITES = 1
_MAX_ALERTS_AT_ONCE = 20
_MAX_LOCK_WAIT_SECONDS = 0.02

_counts: Counter[FailedFilter] = Counter()
"""The failures that are not written yet. They go with a later event's, and the oldest go first."""
_last_event_ids: dict[FailedFilter, int] = {}
_write_at = 0.0


def alert_of_failed_filters(candidates: Sequence[Candidate], outcomes: Sequence[Outcome]) -> None:
    """Call this after the commit. It never raises."""
    global _write_at
    for candidate, outcome in zip(candidates, outcomes, strict=False):
        if candidate.failed_filters and isinstance(outcome, Accepted) and not outcome.is_repeat:
            _counts.update(candidate.failed_filters)
            _last_event_ids.update(dict.fromkeys(candidate.failed_filters, outcome.event_id))
    if not _counts or time.monotonic() < _write_at:
        return
    _write_at = time.monotonic() + _SECONDS_BETWEEN_WRITES
    oldest = list(islice(_counts, _MAX_ALERTS_AT_ONCE))
    taken = [(failure, _last_event_ids.pop(failure), _counts.pop(failure)) for failure in oldest]
    try:
        with limit_lock_waits(_MAX_LOCK_WAIT_SECONDS):
            for failure, event_id, count in taken:
                alert_of_failed_filter(run_alone, failure, event_id, count)
    except Exception as error:  # The events are committed, so no error may reach their publisher.
        log.warning("Could not raise an alert for a filter; its next failure will: %s", first_line(error))
