"""One send: packing its deliveries, handing them to their destination's sender, and reporting to the scheduler."""

import logging
import random
import time
from collections.abc import Callable, Sequence
from http import HTTPStatus
from typing import Any

from app.foundation.expressions import ExpressionError
from app.foundation.phrases import Phrase
from app.foundation.stored_phrases import as_columns
from app.wire.destinations.base import Destination, Parcel, Sender, Shipment
from app.wire.destinations.batches import EMPTY_BATCH_BYTES, batch_id, encode_member
from app.wire.destinations.outcomes import Outcome, too_large
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.protocols.chat import TooLong
from app.workflows.lanes.attempts import Attempt
from app.workflows.lanes.scheduling.values import Sent
from app.workflows.lanes.work import DeliveryJob, WorkerStart

log = logging.getLogger(__name__)

_SLOW_SECONDS = 2.5
_USUAL_SUCCESS = Sent(is_slow=False, is_to_current_address=True)
_COMMA_BYTES = 1
_FAULTS_OF_A_MESSAGE = (ErrorKind.TRANSFORM, ErrorKind.TOO_LARGE)
"""Such a failure says nothing of the destination's health."""


def _crash(error: Exception, attempt: Attempt) -> Failure:
    log.exception("A send failed unexpectedly", extra=attempt.ids())
    return Failure(ErrorKind.CONNECT, Phrase("send_crashed", cause=type(error).__name__))


class Shipping:
    def __init__(self, start: WorkerStart) -> None:
        self._start = start
        self.destination = start.jobs[0].delivery.destination
        grouping = self.destination.grouping
        self._max_batch_bytes = grouping.max_bytes if grouping and grouping.is_batch else None
        self._batch_bytes = EMPTY_BATCH_BYTES - _COMMA_BYTES
        self._parcels: list[Parcel] = []
        self._members: list[bytes] = []
        self._packed: list[Attempt] = []
        self._failure: Failure | None = None
        self._unsent: set[int] = set()
        self._failed: set[int] = set()
        self.attempts: list[Attempt] = []
        """The attempts that were made, and must be recorded."""

    def ship(self, sender_of: Callable[[Destination], Sender[Any]]) -> Sent:
        """This never raises: whatever goes wrong becomes an attempt's failure."""
        started_at = time.monotonic()
        self._pack_all(started_at)
        if not self._packed:
            return self._report_unpacked()
        outcomes = self._send(sender_of)
        ended_at = time.monotonic()
        if len(outcomes) > 1 and outcomes[0].splits_batch:
            log.info("A batch of %d was refused, and is split", len(outcomes), extra=self._packed[0].ids())
            to_split = {attempt.job.id for attempt in self._packed}
            return Sent(unsent=self._unsent, failed=self._failed, to_split=to_split)
        jitter = random.random()
        for position, attempt in enumerate(self._packed):
            outcome = outcomes[position]
            if outcome.failure:
                outcome.keep_failure(outcome.failure, self.destination.target.secret_spellings)
                self._failed.add(attempt.job.id)
            attempt.conclude(outcome, started_at, ended_at, jitter)
        self.attempts += self._packed
        return self._report(outcomes, ended_at - started_at)

    def is_gone(self) -> bool:
        """Whether the receiver at the subscription's current URL has asked for no more webhooks."""
        return (
            bool(self._failed)
            and self.attempts[-1].result.response_status == HTTPStatus.GONE
            and self.attempts[-1].result.send_error_kind is not None
            and self.destination.route.protocol.obeys_back_pressure
            and self._is_to_current_address()
        )

    def _is_to_current_address(self) -> bool:
        # The lane may have read a changed subscription while the send was in flight.
        return self.destination.key == self._start.lane.lease.subscription.destination_key

    def _pack_all(self, started_at: float) -> None:
        """A delivery that is left out, or fails here, keeps the later ones of its ordering key out too."""
        stopped_keys: set[str] = set()
        for job in self._start.jobs:
            event = job.delivery.event
            is_erased = event is not None and event.erased_at is not None  # Erasure has ended such a delivery.
            if is_erased or job.key in stopped_keys:
                self._unsent.add(job.id)
            elif self._pack(job, started_at):
                continue
            if job.key is not None:
                stopped_keys.add(job.key)

    def _pack(self, job: DeliveryJob, started_at: float) -> bool:
        """Return whether the delivery is in the shipment."""
        attempt = Attempt(self._start.lane, job)
        try:
            parcel = attempt.pack()
            member = encode_member(self.destination.route.protocol, parcel.message) if self._max_batch_bytes else b""
            failure = self._check_size(parcel, member) if member or self.destination.kind.max_body_bytes else None
        except ExpressionError as error:
            failure = Failure(ErrorKind.TRANSFORM, Phrase("transform_failed", quote=str(error)))
        except Exception as error:
            failure = _crash(error, attempt)
        if failure:
            attempt.conclude(Outcome(failure), started_at, time.monotonic(), random.random())
            self.attempts.append(attempt)
            self._failed.add(job.id)
            self._failure = failure
            return False
        if self._max_batch_bytes:
            if self._batch_bytes + _COMMA_BYTES + len(member) > self._max_batch_bytes:  # The estimate was too low.
                self._unsent.add(job.id)
                return False
            self._batch_bytes += _COMMA_BYTES + len(member)
            self._members.append(member)
        self._parcels.append(parcel)
        self._packed.append(attempt)
        return True

    def _check_size(self, parcel: Parcel, member: bytes) -> Failure | None:
        if self._max_batch_bytes and (size := EMPTY_BATCH_BYTES + len(member)) > self._max_batch_bytes:
            return Failure(ErrorKind.TOO_LARGE, Phrase("too_large_for_batch", size=size, limit=self._max_batch_bytes))
        if limit := self.destination.kind.max_body_bytes:
            size = len(self.destination.route.protocol.body_as_sent(parcel.message, ""))
            return too_large(size, limit) if size > limit else None
        return None

    def _send(self, sender_of: Callable[[Destination], Sender[Any]]) -> Sequence[Outcome]:
        shipment = Shipment(self._parcels, self._start.written_at)
        if self._members:
            shipment.members = self._members
            shipment.batch_id = batch_id(parcel.message.webhook_id for parcel in self._parcels)
        self._parcels, self._members = [], []
        try:
            outcomes = sender_of(self.destination.kind).send(self.destination.target, shipment)
            if len(outcomes) != len(self._packed):
                raise ValueError("A sender must return one outcome for each parcel.")
        except TooLong as error:
            return [Outcome(Failure(ErrorKind.TOO_LARGE, error.phrase))]
        except Exception as error:
            return [Outcome(_crash(error, self._packed[0]))] * len(self._packed)
        return outcomes

    def _report_unpacked(self) -> Sent:
        error = as_columns("error", self._failure.phrase) if self._failure else None
        counts = self._failure is not None and self._failure.kind not in _FAULTS_OF_A_MESSAGE
        is_to_current = counts and self._is_to_current_address()
        return Sent(is_to_current_address=is_to_current, error=error, unsent=self._unsent, failed=self._failed)

    def _report(self, outcomes: Sequence[Outcome], seconds: float) -> Sent:
        """Tell the scheduler what the send showed about the destination. One that took any delivery is working."""
        is_slow, is_to_current = seconds >= _SLOW_SECONDS, self._is_to_current_address()
        if is_to_current and not (is_slow or self._failed or self._unsent):
            return _USUAL_SUCCESS
        failures = [outcome.failure for outcome in outcomes if outcome.failure]
        if len(failures) < len(outcomes):
            return Sent(is_slow, is_to_current, unsent=self._unsent, failed=self._failed)
        failure = next((each for each in failures if each.kind not in _FAULTS_OF_A_MESSAGE), failures[0])
        has_timed_out = failure.kind is ErrorKind.TIMEOUT
        return Sent(
            is_slow=has_timed_out or is_slow,
            is_to_current_address=is_to_current and failure.kind not in _FAULTS_OF_A_MESSAGE,
            error=as_columns("error", failure.phrase),
            hold_seconds=failure.retry_after if failure.holds_all else 0,
            timed_out_after=seconds if has_timed_out else None,
            unsent=self._unsent,
            failed=self._failed,
        )
