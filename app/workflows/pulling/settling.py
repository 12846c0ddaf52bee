"""Recording what became of a pull: it was acknowledged, or its visibility timeout ended."""

import logging
import random
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple, Protocol

from psycopg2.errors import LockNotAvailable

from app.domain.deliveries.models import State
from app.domain.deliveries.pulls import AWAITS_ACKNOWLEDGEMENT, NOT_ACKNOWLEDGED
from app.domain.deliveries.retry_rules import next_wait
from app.domain.event_types.codes import SYSTEM_CODES
from app.domain.subscriptions.salvage import salvage_snapshot
from app.domain.sums.tables import DELIVERY_SECONDS_BOUNDS
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.statements import Runner, as_array, as_rows, limit_lock_waits, run_alone, transaction
from app.foundation.stored_phrases import as_parameter, json_of
from app.wire.outbound.failures import ErrorKind
from app.workflows.lanes.results import Result
from app.workflows.pulling.statements import SQL
from app.workflows.wake_ups import wake_lanes

log = logging.getLogger(__name__)

_EXPIRED_AT_ONCE = 1000
_SWEEP_LOCK_WAIT_SECONDS = 0.2
_MAX_DURATION_MS = 2**31 - 1
_SUPERSEDED = -1
"""No delivery has this revision, so `record` logs the attempt and leaves the state as it is."""


class _LaneRow(Protocol):
    """A row of `lock_for_settling`."""

    owner: str | None
    epoch: int
    settings: Any


class _PullRow(Protocol):
    """A row of `find_pulls`."""

    id: int
    version_id: int
    hidden_fields: list[str] | None
    requested_at: datetime | None
    pulled_ago: float
    visibility: float


class _ReopenedRow(Protocol):
    """A row of `reopen_pulls`. Its `attempt_number` does not count the pull."""

    id: int
    revision: int
    state: str
    attempt_number: int
    attempts_before_replay: int


class _Pull(NamedTuple):
    attempt: _PullRow
    delivery: _ReopenedRow
    read_at: float
    """The monotonic time at which `attempt` was read."""

    @property
    def number_since_replay(self) -> int:
        """This is 0 if the delivery was replayed after the pull."""
        return self.delivery.attempt_number + 1 - self.delivery.attempts_before_replay

    def result(self, epoch: int, seconds: float) -> Result:
        """The attempt ended `seconds` after the pull. It moves no delivery that was ended or replayed since."""
        attempt, delivery, read_at = self
        was_ended = delivery.state == State.ENDED and attempt.requested_at is None
        return Result(
            id=delivery.id,
            epoch=epoch,
            revision=_SUPERSEDED if was_ended or self.number_since_replay < 1 else delivery.revision,
            attempts_before=delivery.attempt_number,
            requested_at=attempt.requested_at,
            send_version_id=attempt.version_id,
            hidden_fields=attempt.hidden_fields,
            has_usual_headers=False,
            request_headers={},
            duration_ms=_as_milliseconds(seconds),
            ended_ago=max(0, attempt.pulled_ago - seconds) + time.monotonic() - read_at,
            outcome=delivery.state,
        )


def record(run: Runner, lane_id: int, owner: str | None, results: Sequence[Result]) -> None:
    """Record attempts as a worker does. The lane is locked, and `owner` is whoever last held its lease."""
    run(
        SQL["record"],
        owner=owner,
        lanes=as_array([lane_id]),
        ids=as_array(result.id for result in results),
        results=as_rows(results),
        alert_codes=list(SYSTEM_CODES),
        bounds=as_array(DELIVERY_SECONDS_BOUNDS),
    )


def _as_milliseconds(seconds: float) -> int:
    return min(max(0, round(seconds * 1000)), _MAX_DURATION_MS)


def _timed_out(visibility: float) -> Phrase:
    return Phrase(NOT_ACKNOWLEDGED, seconds=f"{round(visibility, 3):g}")


def _close_overtaken(run: Runner, lane_id: int, ids: Collection[int], is_acknowledged: bool) -> int:
    """Close the open pulls that a worker's attempt has followed, after a change of type. Return how many."""
    pulls = []
    for row in run(SQL["find_overtaken_pulls"], lane=lane_id, ids=as_array(ids), code=AWAITS_ACKNOWLEDGEMENT):
        pull = {"id": row.id, "accepted_at": row.accepted_at, "attempt_number": row.attempt_number}
        pull["duration_ms"] = _as_milliseconds(row.pulled_ago if is_acknowledged else row.visibility)
        if not is_acknowledged:
            pull |= {"error": json_of(_timed_out(row.visibility)), "error_kind": ErrorKind.UNACKNOWLEDGED}
        pulls.append(pull)
    if pulls:
        run(SQL["close_overtaken_pulls"], ids=as_array(ids), pulls=as_rows(pulls))
    return len(pulls)


def _reopen(run: Runner, lane_id: int, ids: Collection[int], *, is_acknowledged: bool) -> tuple[list[_Pull], int]:
    """End the offers of these deliveries. Return the pulls to record, and how many overtaken ones were closed."""
    read_at = time.monotonic()
    codes = [AWAITS_ACKNOWLEDGEMENT, NOT_ACKNOWLEDGED] if is_acknowledged else [AWAITS_ACKNOWLEDGEMENT]
    attempts = {row.id: row for row in run(SQL["find_pulls"], lane=lane_id, ids=as_array(ids), codes=codes)}
    others = set(ids) - attempts.keys()
    overtaken = _close_overtaken(run, lane_id, others, is_acknowledged) if others else 0
    run(SQL["withdraw_offers"], lane=lane_id, ids=as_array(ids))
    deliveries = run(SQL["reopen_pulls"], ids=as_array(attempts), states=None) if attempts else []
    return [_Pull(attempts[delivery.id], delivery, read_at) for delivery in deliveries], overtaken


def acknowledge_pulls(lane_id: int, ids: Collection[int]) -> int:
    """Mark as delivered those deliveries whose last pull was not yet acknowledged, however late. Return how many."""
    lanes = as_array([lane_id])
    with transaction() as run:
        (lane,) = run(SQL["lock_for_settling"], lanes=lanes)
        pulls, overtaken = _reopen(run, lane_id, ids, is_acknowledged=True)
        if not pulls:
            return overtaken
        results = [pull.result(lane.epoch, pull.attempt.pulled_ago) for pull in pulls]
        for result in results:
            result.outcome = State.DELIVERED
        record(run, lane_id, lane.owner, results)
        run(SQL["note_acknowledged"], lanes=lanes)
    wake_lanes([lane_id])  # The next deliveries of their ordering keys may be pulled now.
    return len(pulls) + overtaken


def _fail(run: Runner, lane_id: int, lane: _LaneRow, pulls: Sequence[_Pull]) -> None:
    snapshot = salvage_snapshot(lane.settings)
    jitter = random.random()  # Deliveries that fail together are due together, so one pull gets them again.
    results = []
    for pull in pulls:
        result = pull.result(lane.epoch, pull.attempt.visibility)
        result.send_error = json_of(_timed_out(pull.attempt.visibility))
        result.send_error_kind = ErrorKind.UNACKNOWLEDGED
        if pull.delivery.state in (State.PENDING, State.RETRYING):
            failures = max(1, pull.number_since_replay)
            result.wait = next_wait(snapshot, snapshot.protocol, failures, ErrorKind.UNACKNOWLEDGED, 0, jitter)
            result.outcome = State.DEAD if result.wait is None else State.RETRYING
        results.append(result)
    record(run, lane_id, lane.owner, results)
    error = as_parameter(_timed_out(pulls[-1].attempt.visibility))
    run(SQL["note_unacknowledged"], lanes=as_array([lane_id]), count=len(pulls), error=error)
    about = {"subscription_id": Kind.SUBSCRIPTION.show(lane_id)}
    log.info("%d pulled deliveries were not acknowledged in time", len(pulls), extra=about)


def expire_offers(lane_id: int) -> int:
    """Record a failed attempt for some of the lane's expired offers. Return how many offers that ended."""
    with transaction() as run:
        lanes = run(SQL["lock_for_settling"], lanes=as_array([lane_id]))
        ids = [row.id for row in run(SQL["find_expired"], lane=lane_id, max_rows=_EXPIRED_AT_ONCE)]
        pulls, _ = _reopen(run, lane_id, ids, is_acknowledged=False)
        if pulls:
            _fail(run, lane_id, lanes[0], pulls)
    return len(ids)


def expire_all_offers() -> int:
    """A step of the sweep, for the lanes that nobody pulls just now. A locked lane is left to the next sweep."""
    lane_ids = [row.id for row in run_alone(SQL["find_lanes_with_expired"])]
    for lane_id in lane_ids:
        with suppress(LockNotAvailable), limit_lock_waits(_SWEEP_LOCK_WAIT_SECONDS):
            while expire_offers(lane_id) == _EXPIRED_AT_ONCE:
                pass
    wake_lanes(lane_ids)
    return len(lane_ids)
