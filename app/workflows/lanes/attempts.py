"""One attempt at one delivery: building its message, deciding whether to retry, and tracing it."""

import logging
import time
from typing import TYPE_CHECKING

from app.domain.deliveries.models import State
from app.domain.deliveries.retry_rules import next_wait
from app.foundation import tracing
from app.foundation.ids import Kind
from app.foundation.settings import get_settings
from app.wire.destinations.base import Parcel
from app.wire.destinations.idempotency import idempotency_key
from app.wire.destinations.outcomes import Outcome
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.outbound.urls import Origin
from app.workflows.lanes.results import Result
from app.workflows.lanes.work import DeliveryJob, WorkerLane

if TYPE_CHECKING:
    from opentelemetry.trace import Span

log = logging.getLogger(__name__)


class Attempt:
    def __init__(self, lane: WorkerLane, job: DeliveryJob) -> None:
        self.job, self._lane = job, lane
        delivery = job.delivery
        row, event, route = delivery.row, delivery.event, delivery.destination.route
        self._traceparent = event.traceparent if event else None
        self._span = tracing.start_span("hooklane.attempt", "CLIENT", self._traceparent)
        self._hidden = lane.lease.subscription.hidden_in_send(row.also_hidden)
        self.result = Result(
            id=row.id,
            epoch=delivery.epoch,
            revision=row.revision,
            attempts_before=row.attempt_number,
            requested_at=row.retry_requested_at,
            send_version_id=route.version.id,
            keys_version_id=None if route.keys_version_id == route.version.id else route.keys_version_id,
            hidden_fields=None if self._hidden is None else self._hidden.paths,
            has_usual_headers=False,
        )

    def pack(self) -> Parcel:
        """Raises ExpressionError if the transform fails."""
        delivery, subscription = self.job.delivery, self._lane.lease.subscription
        row, event = delivery.row, delivery.event
        envelope = delivery.take_envelope(self._hidden)
        secrets = subscription.secrets(time.monotonic())
        message = delivery.destination.route.message(row.id, row.attempt_number + 1, envelope, secrets)
        partition_key = envelope.ordering_key
        if partition_key is None and event and event.ordering_key is not None:
            partition_key = subscription.disguise(event.ordering_key)
        traceparent = tracing.traceparent_of(self._span) if self._span else self._traceparent
        return Parcel(
            message,
            idempotency_key(self._lane.id, row.event_id, event.fingerprint if event else None),
            traceparent if traceparent and get_settings().webhook_send_traceparent else None,
            partition_key,
            row.revision,
        )

    def conclude(self, outcome: Outcome, started_at: float, ended_at: float, jitter: float) -> None:
        """Fill in the result. The members of a batch share their `jitter`, so that they are retried together."""
        destination = self.job.delivery.destination
        self.result.fill_all(outcome, started_at, ended_at)
        if self.result.query or destination.address != destination.usual_address:
            self.result.url = destination.address
        self._decide(outcome.failure, jitter)
        if self._span is not None:
            self._end_span(self._span)

    def _decide(self, failure: Failure | None, jitter: float) -> None:
        """Set the delivery's next state, and the wait before its next attempt."""
        result, row = self.result, self.job.delivery.row
        if failure is None:
            result.outcome = State.DELIVERED
            if log.isEnabledFor(logging.DEBUG):
                log.debug("Delivered", extra=self.ids())
            return
        result.outcome = row.state
        if row.state in (State.PENDING, State.RETRYING):
            failures = row.attempt_number + 1 - row.attempts_before_replay
            snapshot, protocol = self._lane.lease.subscription.snapshot, self.job.delivery.destination.route.protocol
            result.wait = next_wait(snapshot, protocol.name, failures, failure.kind, failure.retry_after, jitter)
            result.outcome = State.DEAD if result.wait is None else State.RETRYING
        self._log_failure(failure)

    def _log_failure(self, failure: Failure) -> None:
        """The line leaves out the failure's quote, because no erasure can reach a log."""
        result = self.result
        has_died = result.outcome == State.DEAD != self.job.delivery.row.state
        level = logging.WARNING if has_died or failure.kind is ErrorKind.BLOCKED_ADDRESS else logging.INFO
        outlook = f"next in {result.wait:.0f} s" if result.wait is not None else f"it is {result.outcome}"
        details = self._last_number(), self.job.origin, failure.kind, str(failure.phrase), outlook
        log.log(level, "Attempt %d to %s failed as %s (%s); %s", *details, extra=self.ids())

    def _end_span(self, span: "Span") -> None:
        origin = self.job.origin
        ids = {f"hooklane.{name.replace('_', '.')}": value for name, value in self.ids().items()}
        attributes: dict[str, str | int | None] = {
            "hooklane.attempt": self._last_number(),
            "hooklane.delivery.state": str(self.result.outcome),
            "hooklane.destination.type": self.job.delivery.destination.kind.name,
        }
        if isinstance(origin, Origin):
            attributes["server.address"] = origin.host
            attributes["http.request.method"] = "POST"
            attributes["http.response.status_code"] = self.result.response_status
        tracing.end_span(span, ids | attributes, self.result.send_error_kind)

    def _last_number(self) -> int:
        return self.result.attempts_before + len(self.result.earlier_sends or ()) + 1

    def ids(self) -> dict[str, str]:
        row = self.job.delivery.row
        return {
            "subscription_id": Kind.SUBSCRIPTION.show(self._lane.id),
            "event_id": Kind.EVENT.show(row.event_id),
            "delivery_id": Kind.DELIVERY.show(row.id),
        }
