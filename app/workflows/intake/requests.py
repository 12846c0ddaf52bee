"""Accepting events while their caller waits. Single events share a commit, and a batch is stored atomically."""

import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from app.domain.events.incoming import Incoming, Rejection, as_problem
from app.errors import TooLarge
from app.foundation.phrases import Phrase
from app.foundation.runtime import let_others_run
from app.foundation.statements import run_alone, transaction
from app.workflows.intake.batches import MAX_BATCH_ROWS, Intake
from app.workflows.intake.confirming import until_confirmed
from app.workflows.intake.filter_alerts import alert_of_failed_filters
from app.workflows.intake.preparing import Batch, Candidate, prepare
from app.workflows.intake.push_back import SlowStart, push_back
from app.workflows.intake.writing import Accepted, Outcome, Written, end_spans, keep_rejected, write
from app.workflows.wake_ups import wake_lanes

MAX_DELIVERIES = 250_000
"""The most deliveries that one batch may create."""
_MAX_PASSES = 8

_writing_batches = threading.BoundedSemaphore(4)
"""This limit leaves the remaining database connections to single events."""


@dataclass(slots=True)
class _Request:
    candidate: Candidate
    outcome: Outcome | Exception | None = None
    has_turn: threading.Event = field(default_factory=threading.Event)
    """This is set once the request has its outcome, or must make the next commit."""


class _SharedCommits:
    """The first request in line commits for all that are waiting, then wakes the next. No timer is involved."""

    def __init__(self) -> None:
        self._intake, self._slow_start = Intake(), SlowStart()
        self._line: deque[_Request] = deque()
        self._lock = threading.Lock()

    def take(self, candidate: Candidate) -> Outcome | Exception:
        request = _Request(candidate)
        with self._lock:
            self._line.append(request)
            is_first = len(self._line) == 1
        if not is_first:
            request.has_turn.wait()
        while request.outcome is None:
            self._commit_for_all()
        return request.outcome

    def _gather(self) -> None:
        """Let requests that have arrived but are not yet parsed join this commit."""
        for _ in range(_MAX_PASSES):
            waiting = len(self._line)
            let_others_run()
            if len(self._line) == waiting:
                return

    def _commit_for_all(self) -> None:
        self._gather()
        with self._lock:
            candidates = [request.candidate for request in self._line]
        outcomes: Sequence[Outcome | Exception]
        try:
            outcomes = self._intake.take_some(candidates)
            deliveries = sum(len(candidate.subscribers) for candidate in candidates[: len(outcomes)])
            presumed = self._slow_start.presume_behind_seconds(len(outcomes), deliveries)
            push_back(deliveries, self._intake.behind_seconds or presumed)
        except Exception as error:
            outcomes = [error] * len(candidates)
        with self._lock:
            for outcome in outcomes:
                request = self._line.popleft()
                request.outcome = outcome
                request.has_turn.set()
            if outcomes and self._line:
                self._line[0].has_turn.set()


_shared_commits = _SharedCommits()


def accept(item: Incoming) -> Accepted:
    """Commit the event. An unusable event is stored as a rejected event, and raised as a Problem."""
    outcome = _shared_commits.take(Candidate(item))
    if isinstance(outcome, Rejection):
        raise as_problem(outcome)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


class _HasRejections(Exception):
    """This is raised to roll a batch back."""


def _prepare_all(candidates: Sequence[Candidate], field: str, *, afresh: bool) -> list[Batch]:
    batches: list[Batch] = []
    done = deliveries = 0
    while done < len(candidates):
        batch = prepare(candidates[done:], MAX_BATCH_ROWS, afresh=afresh and not batches)
        batches.append(batch)
        done += len(batch.candidates)
        deliveries += batch.rows - len(batch.candidates)
        if deliveries > MAX_DELIVERIES:
            raise TooLarge(Phrase("batch_too_costly", limit=MAX_DELIVERIES), field)
    return batches


def _write_all(batches: Sequence[Batch]) -> Written:
    written = Written()
    with _writing_batches, suppress(_HasRejections), transaction() as run:
        for batch in batches:
            written.add(write(run, batch))
        if any(isinstance(outcome, Rejection) for outcome in written.outcomes):
            raise _HasRejections
    return written


def accept_all(items: Sequence[Incoming], field: str) -> list[Accepted]:
    """Accept every item or none. Unusable items are stored as rejected events, and the first of them is raised.

    `field` names the list that the items came in.
    """
    candidates = [Candidate(item) for item in items]

    def prepare_and_write(afresh: bool) -> tuple[list[Batch], Written]:
        batches = _prepare_all(candidates, field, afresh=afresh)
        return batches, _write_all(batches)

    batches, written = until_confirmed(prepare_and_write)
    outcomes = iter(written.outcomes)
    for batch in batches:
        keep_rejected(run_alone, batch, [next(outcomes) for _ in batch.candidates])
    for position, outcome in enumerate(written.outcomes):
        if isinstance(outcome, Rejection):
            end_spans([candidates[position]], [outcome])
            raise as_problem(outcome, f"{field}.{position}.")
    end_spans(candidates, written.outcomes)
    alert_of_failed_filters(candidates, written.outcomes)
    push_back(written.deliveries, wake_lanes(written.lane_ids, written.accepted_at))
    return [outcome for outcome in written.outcomes if isinstance(outcome, Accepted)]
