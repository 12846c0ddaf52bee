"""One attempt at a delivery: having its webhook sent, deciding whether to retry, and tracing it."""

import logging
import time
from http import HTTPStatus

from app.domain.deliveries.models import State
from app.domain.deliveries.retry_rules import next_wait
from app.foundation import tracing
from app.foundation.expressions import ExpressionError
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.foundation.stored_phrases import as_columns
from app.wire.destinations.idempotency import idempotency_key
from app.wire.destinations.webhook.exchanges import Exchange
from app.wire.destinations.webhook.sending import Webhook
from app.wire.outbound.client import Client
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.outbound.tokens import Tokens
from app.wire.outbound.urls import locate
from app.workflows.lanes.results import Result
from app.workflows.lanes.scheduling.values import Sent
from app.workflows.lanes.work import WorkerStart

log = logging.getLogger(__name__)

_SLOW_SECONDS = 2.5


class Attempt:
    def __init__(self, start: WorkerStart) -> None:
        self._start = start
        self._delivery = start.job.delivery
        self._subscription = start.lane.lease.subscription
        row, event, destination = self._delivery.row, self._delivery.event, self._delivery.destination
        self._route = route = destination.route
        self._notify_url = event.notify_url if event else None
        self.url = self._notify_url or destination.url
        self._traceparent = event.traceparent if event else None
        self._idempotency_key = idempotency_key(start.lane.id, row.event_id, event.fingerprint if event else None)
        self._span = tracing.start_span("hooklane.attempt", "CLIENT", self._traceparent)
        self._hidden = self._subscription.hidden_in_send(row.also_hidden)
        self.result = Result(
            id=row.id,
            epoch=self._delivery.epoch,
            revision=row.revision,
            attempts_before=row.attempt_number,
            requested_at=row.retry_requested_at,
            send_version_id=route.version.id,
            keys_version_id=None if route.keys_version_id == route.version.id else route.keys_version_id,
            hidden_fields=None if self._hidden is None else self._hidden.paths,
            has_usual_headers=False,
        )

    def make(self, client: Client, tokens: Tokens) -> Sent:
        """This never raises: whatever goes wrong becomes the attempt's failure."""
        started_at = time.monotonic()
        exchanges = self._send(client, tokens)
        last = exchanges[-1]
        self.result.fill_all(exchanges, started_at)
        if last.query or self.url != self._delivery.destination.url:
            self.result.url = self.url
        self._decide(last.failure)
        self._end_span()
        return self._report(last.failure, last.ended_at - started_at)

    def is_gone(self) -> bool:
        """Whether the receiver at the subscription's current URL has asked for no more webhooks."""
        return (
            self.result.response_status == HTTPStatus.GONE
            and self.result.send_error_kind is not None
            and self._route.protocol.obeys_back_pressure
            and self._is_to_current_url()
        )

    def _is_to_current_url(self) -> bool:
        # The lane may have read a changed subscription while the request was in flight.
        return self.url == self._start.lane.lease.subscription.snapshot.webhook_url

    def _send(self, client: Client, tokens: Tokens) -> list[Exchange]:
        try:
            return self._build_webhook().send(client, tokens, self._start.written_at)
        except ExpressionError as error:
            failure = Failure(ErrorKind.TRANSFORM, Phrase("transform_failed", quote=str(error)))
        except Exception as error:
            log.exception("A send failed unexpectedly", extra=self._ids())
            failure = Failure(ErrorKind.CONNECT, Phrase("send_crashed", cause=type(error).__name__))
        return [Exchange(failure, ended_at=time.monotonic())]

    def _build_webhook(self) -> Webhook:
        row, secrets = self._delivery.row, self._subscription.secrets(time.monotonic())
        message = self._route.message(
            row.id, row.attempt_number + 1, self._delivery.take_envelope(self._hidden), secrets
        )
        endpoint = self._subscription.endpoint(self._delivery.destination, self._notify_url)
        traceparent = tracing.traceparent_of(self._span) if self._span else self._traceparent
        is_traced = traceparent and get_settings().webhook_send_traceparent
        return Webhook(endpoint, message, self._idempotency_key, traceparent if is_traced else None)

    def _decide(self, failure: Failure | None) -> None:
        """Set the delivery's next state, and the wait before its next attempt."""
        result, row = self.result, self._delivery.row
        if failure is None:
            result.outcome = State.DELIVERED
            if log.isEnabledFor(logging.DEBUG):
                log.debug("Delivered", extra=self._ids())
            return
        result.outcome = row.state
        if row.state in (State.PENDING, State.RETRYING):
            failures = row.attempt_number + 1 - row.attempts_before_replay
            snapshot = self._start.lane.lease.subscription.snapshot
            result.wait = next_wait(snapshot, self._route.protocol.name, failures, failure.kind, failure.retry_after)
            result.outcome = State.DEAD if result.wait is None else State.RETRYING
        self._log_failure(failure)

    def _log_failure(self, failure: Failure) -> None:
        """The line leaves out the failure's quote, because no erasure can reach a log."""
        result = self.result
        has_died = result.outcome == State.DEAD != self._delivery.row.state
        level = logging.WARNING if has_died or failure.kind is ErrorKind.BLOCKED_ADDRESS else logging.INFO
        outlook = f"next in {result.wait:.0f} s" if result.wait is not None else f"it is {result.outcome}"
        details = self._last_number(), self._start.job.origin, failure.kind, str(failure.phrase), outlook
        log.log(level, "Attempt %d to %s failed as %s (%s); %s", *details, extra=self._ids())

    def _report(self, failure: Failure | None, seconds: float) -> Sent:
        """Tell the scheduler what the attempt showed about the receiver."""
        if failure is None:
            return Sent(is_slow=seconds >= _SLOW_SECONDS, is_to_current_url=self._is_to_current_url())
        error = as_columns("error", failure.phrase)
        if failure.kind is ErrorKind.TRANSFORM:
            return Sent(error=error)
        has_timed_out = failure.kind is ErrorKind.TIMEOUT
        return Sent(
            is_slow=has_timed_out or seconds >= _SLOW_SECONDS,
            is_to_current_url=self._is_to_current_url(),
            error=error,
            hold_seconds=failure.retry_after if failure.holds_all else 0,
            timed_out_after=seconds if has_timed_out else None,
        )

    def _end_span(self) -> None:
        if self._span is None:
            return
        ids = {f"hooklane.{name.replace('_', '.')}": value for name, value in self._ids().items()}
        attributes: dict[str, str | int | None] = {
            "hooklane.attempt": self._last_number(),
            "hooklane.delivery.state": str(self.result.outcome),
            "server.address": locate(self.url)[0].host,
            "http.request.method": "POST",
            "http.response.status_code": self.result.response_status,
        }
        tracing.end_span(self._span, ids | attributes, self.result.send_error_kind)

    def _last_number(self) -> int:
        return self.result.attempts_before + len(self.result.earlier_sends or ()) + 1

    def _ids(self) -> dict[str, str]:
        return {
            "subscription_id": Kind.SUBSCRIPTION.show(self._start.lane.id),
            "event_id": Kind.EVENT.show(self._delivery.row.event_id),
            "delivery_id": Kind.DELIVERY.show(self._delivery.row.id),
        }
