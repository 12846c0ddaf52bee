"""Accepting events in batches that are small enough for the database to store quickly."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg2
from psycopg2.errors import QueryCanceled

from app.domain.events.incoming import Rejection
from app.domain.events.models import Reason
from app.foundation.database import Interrupted, is_refusal
from app.foundation.fields import storable
from app.foundation.logs import first_line
from app.foundation.phrases import Phrase
from app.foundation.statements import Runner, as_array, limit_lock_waits, run_alone, transaction
from app.workflows.intake.confirming import until_confirmed
from app.workflows.intake.filter_alerts import alert_of_failed_filters
from app.workflows.intake.preparing import Batch, Candidate, prepare
from app.workflows.intake.writing import Accepted, Outcome, StaleCatalog, Written, end_spans, write_all
from app.workflows.wake_ups import wake_lanes

log = logging.getLogger(__name__)

MAX_BATCH_ROWS = 5000
_QUICK_SECONDS = 0.25
_MAX_LOCK_WAIT_ON_TRIAL_SECONDS = 0.02
_REST_FOR_EACH_COMMIT_SECOND = 3


class _Rest:
    """A commit that also nudges saves a round trip, but holds NOTIFY's global lock while it waits for the disk.

    So a process nudges in this way only after it has rested for several times as long as its last commit took.
    """

    def __init__(self) -> None:
        self._until = 0.0

    @contextmanager
    def interrupted(self) -> Iterator[bool]:
        """Wrap a commit. The value is whether the process had rested for long enough."""
        started_at = time.monotonic()
        yield started_at > self._until
        ended_at = time.monotonic()
        self._until = ended_at + _REST_FOR_EACH_COMMIT_SECOND * (ended_at - started_at)


_rest = _Rest()


def commit_alone(batch: Batch) -> Written:
    """Commit a batch for a source that writes nothing of its own. The usual batch is one autocommitted statement."""
    if any(candidate.rejection for candidate in batch.candidates):
        with transaction() as run:
            return write_all(run, batch)
    has_committed = False

    def run_each_alone(sql: str, /, **parameters: object) -> list[Any]:
        nonlocal has_committed
        try:
            rows = run_alone(sql, **parameters)
        except psycopg2.Error as error:
            if has_committed and is_refusal(error):  # The caller must not retry this batch in halves.
                raise Interrupted(first_line(error)) from None
            raise
        has_committed = True
        return rows

    try:
        with _rest.interrupted() as has_rested:
            batch.may_nudge = has_rested and len(batch.candidates) == 1
            return write_all(run_each_alone, batch)
    except StaleCatalog as stale:
        _note_committed(batch, stale)
        raise


def _note_committed(batch: Batch, stale: StaleCatalog) -> None:
    """Keep what an earlier statement of this write has committed from being stored a second time."""
    for position, outcome in stale.outcomes.items():
        if isinstance(outcome, Accepted) and not outcome.is_repeat:
            batch.candidates[position].committed_id = outcome.event_id
    wake_lanes(stale.written.lane_ids, stale.written.accepted_at)


class AlreadyTaken(Exception):
    """Another process has already taken some of the batch's rows, so they must be read again."""


@contextmanager
def claiming(statement: str, batch: Batch) -> Iterator[Runner]:
    """Open a transaction that begins with `statement`, which must return a row for each of the batch's ids."""
    with transaction() as run:
        try:
            with limit_lock_waits(None):
                claimed = run(statement, ids=as_array(batch.ids()))
        except QueryCanceled as error:  # A claim is slow only when it waits for locks.
            raise Interrupted(first_line(error)) from None
        if len(claimed) < len(batch.candidates):
            raise AlreadyTaken
        yield run


class Intake:
    """The intake of one source. It remembers how large a batch the database has recently accepted."""

    def __init__(self, commit: Callable[[Batch], Written] = commit_alone) -> None:
        self._commit = commit
        self._max_rows = MAX_BATCH_ROWS
        self._on_trial: Candidate | None = None
        """An event that ran out of time on its own. That may have been spent waiting for several locks in turn, so the
        event is tried again with no patience for locks, and is rejected only if it is still too slow."""
        self.behind_seconds = 0.0
        """How late the last batch's lanes were because their workers had no spare time."""

    def take_some(self, candidates: Sequence[Candidate]) -> list[Outcome]:
        """Commit as many of the first `candidates` as fit in a batch, and return their outcomes.

        The list is empty if PostgreSQL refused the batch as too large. Raises if PostgreSQL is unavailable.
        """
        written = until_confirmed(lambda afresh: self._take(prepare(candidates, self._max_rows, afresh=afresh)))
        self.behind_seconds = wake_lanes(written.lane_ids, written.accepted_at)
        end_spans(candidates, written.outcomes)
        alert_of_failed_filters(candidates, written.outcomes)
        return written.outcomes

    def _take(self, batch: Batch) -> Written:
        started_at = time.monotonic()
        is_trial = len(batch.candidates) > 0 and batch.candidates[0] is self._on_trial
        try:
            with limit_lock_waits(_MAX_LOCK_WAIT_ON_TRIAL_SECONDS if is_trial else None):
                written = self._commit(batch)
        except psycopg2.Error as error:
            if not is_refusal(error):
                raise
            if isinstance(error, QueryCanceled) and len(batch.candidates) == 1 and not is_trial:
                self._on_trial = batch.candidates[0]
                return self._take(batch)
            return self._take_less(batch, storable(first_line(error)))
        if batch.rows >= self._max_rows and time.monotonic() - started_at < _QUICK_SECONDS:
            self._max_rows = min(2 * self._max_rows, MAX_BATCH_ROWS)
        return written

    def _take_less(self, batch: Batch, cause: str) -> Written:
        first, *others = batch.candidates
        if others:
            log.warning("PostgreSQL refused %d events at once, so we try fewer: %s", len(batch.candidates), cause)
            rows_before_the_last = batch.rows - 1 - len(others[-1].subscribers)
            self._max_rows = min(batch.rows // 2, rows_before_the_last)
            return Written()
        first.rejection = Rejection(Reason.UNSTORABLE, Phrase("database_refused_event", quote=cause))
        first.format = None  # The rejection stands if the event is prepared again.
        return self._commit(batch)
