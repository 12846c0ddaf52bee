"""Events that a caller waits for. Single ones share a commit; a batch is stored whole or not at all."""

import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from app.domain.events.incoming import Incoming, Rejection, as_problem
from app.errors import TooLarge
from app.foundation.phrases import Phrase
from app.foundation.runtime import let_others_run
from app.foundation.statements import run_alone, transaction
from app.workflows.intake.batches import MOST_ROWS, Intake
from app.workflows.intake.confirming import until_confirmed
from app.workflows.intake.preparing import Batch, Candidate, prepare
from app.workflows.intake.writing import Accepted, Outcome, Written, end_spans, keep_rejected, write
from app.workflows.wake_ups import wake_lanes

MOST_DELIVERIES = 250_000
"""Of one batch."""
_PAUSE_FOR_EACH_DELIVERY = 0.001
"""In seconds, while its lane is a second behind; less in proportion."""
_LONGEST_PAUSE_SECONDS = 0.5
_MOST_PASSES = 8

_writing_batches = threading.BoundedSemaphore(4)
"""The rest of the connections are left to single events."""


def _push_back(deliveries: int, behind_seconds: float) -> None:
    """When the cores are full, publishers wait a little, so that the time goes to delivering."""
    if behind_seconds:
        time.sleep(min(deliveries * min(behind_seconds, 1) * _PAUSE_FOR_EACH_DELIVERY, _LONGEST_PAUSE_SECONDS))


@dataclass(slots=True)
class _Request:
    candidate: Candidate
    outcome: Outcome | Exception | None = None
    has_turn: threading.Event = field(default_factory=threading.Event)
    """Set once it has its outcome, or is to commit next."""


class _SharedCommits:
    """The first request in line commits for all that are waiting, and hands on to the next. No timer is involved."""

    def __init__(self) -> None:
        self._intake = Intake()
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
        """Requests that have arrived, and are not yet read, should share this commit."""
        for _ in range(_MOST_PASSES):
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
            _push_back(deliveries, self._intake.behind_seconds)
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
    """On return it is committed. One that cannot be used is kept as a rejected event, and raised as a Problem."""
    outcome = _shared_commits.take(Candidate(item))
    if isinstance(outcome, Rejection):
        raise as_problem(outcome)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


class _HasRejections(Exception):
    """Rolls a batch back."""


def _prepare_all(candidates: Sequence[Candidate], field: str, *, afresh: bool) -> list[Batch]:
    batches: list[Batch] = []
    done = deliveries = 0
    while done < len(candidates):
        batch = prepare(candidates[done:], MOST_ROWS, afresh=afresh and not batches)
        batches.append(batch)
        done += len(batch.candidates)
        deliveries += batch.rows - len(batch.candidates)
        if deliveries > MOST_DELIVERIES:
            raise TooLarge(Phrase("batch_too_costly", limit=MOST_DELIVERIES), field)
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
    """Accept every item or none. Those at fault are kept as rejected events, and the first is raised.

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
    _push_back(written.deliveries, wake_lanes(written.lane_ids, written.accepted_at))
    return [outcome for outcome in written.outcomes if isinstance(outcome, Accepted)]
