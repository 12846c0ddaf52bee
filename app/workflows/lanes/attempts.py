"""One attempt: build, sign, POST, and judge the reply."""

import logging
import time
from collections.abc import Iterable, Sequence
from datetime import datetime

import msgspec

from app.domain.access.hiding import without_quotes
from app.domain.deliveries.messages import Route
from app.domain.deliveries.models import ErrorKind, State
from app.domain.deliveries.retry_rules import next_wait, read_retry_after
from app.domain.subscriptions.credentials import MASK
from app.foundation import tracing
from app.foundation.expressions import ExpressionError
from app.foundation.fields import storable
from app.foundation.ids import Kind
from app.foundation.settings import get_settings
from app.wire.outbound.client import Client, Reply
from app.wire.outbound.echoes import hide
from app.wire.outbound.oauth2 import Tokens
from app.wire.outbound.urls import locate, origin_of, with_query
from app.wire.protocols.base import Message, Secret, common_headers
from app.workflows.lanes.scheduling.values import Sent
from app.workflows.lanes.work import WorkerStart

log = logging.getLogger(__name__)

KEPT_REPLY_BYTES = 4096
_SLOW_SECONDS = 2.5
_SHORTEST_HIDDEN = 6
_CREDENTIAL_HEADERS = frozenset(("set-cookie", "authorization", "proxy-authorization"))
_NO_ECHOES: Sequence[str] = ()
_USER_AGENT = {"User-Agent": "Hooklane"}


class Result(msgspec.Struct, omit_defaults=True, kw_only=True, gc=False):
    """A row for the statement `record`."""

    id: int
    epoch: int
    revision: int
    attempts_before: int
    requested_at: datetime | None = None
    send_version_id: int
    keys_version_id: int | None = None
    outcome: str = ""
    wait: float | None = None
    ended_ago: float = -1
    duration_ms: int = -1
    url: str | None = None
    """Null for the version's URL, without a query of ours."""
    query: str | None = None
    has_usual_headers: bool
    signed_at: str | None = None
    signature: str | None = None
    request_headers: dict[str, str] | None = None
    response_status: int | None = None
    response_headers: dict[str, str] | None = None
    body_base64: bytes | None = None
    send_error: str | None = None
    send_error_kind: str | None = None


class Attempt:
    def __init__(self, start: WorkerStart) -> None:
        self._start = start
        self._delivery = start.job.delivery
        self._subscription = start.lane.lease.subscription
        row, event, destination = self._delivery.row, self._delivery.event, self._delivery.destination
        route = destination.route
        self._route: Route = route
        self._notify_url = event.notify_url if event else None
        self.url: str = self._notify_url or destination.url
        self._retry_after = 0.0
        self._traceparent: str | None = event.traceparent if event else None
        self._span = tracing.start_span("hooklane.attempt", "CLIENT", self._traceparent)
        self.result = Result(
            id=row.id,
            epoch=self._delivery.epoch,
            revision=row.revision,
            attempts_before=row.attempt_number,
            requested_at=row.retry_requested_at,
            send_version_id=route.version.id,
            keys_version_id=None if route.keys_version_id == route.version.id else route.keys_version_id,
            url=None if self.url == destination.url else self.url,
            has_usual_headers=False,
        )

    def make(self, client: Client, tokens: Tokens) -> Sent:
        """Never raises: whatever goes wrong is the attempt's error."""
        result, started_at = self.result, time.monotonic()
        try:
            self._exchange(client, tokens)
        except ExpressionError as error:
            result.send_error_kind, result.send_error = ErrorKind.TRANSFORM, f"The transform failed: {error}"
        except Exception as error:
            log.exception("A send failed unexpectedly", extra=self._ids())
            result.send_error_kind = ErrorKind.CONNECT
            result.send_error = f"Hooklane could not send it ({type(error).__name__})"
        seconds = time.monotonic() - started_at
        result.duration_ms = round(seconds * 1000)
        self._decide()
        self._end_span()
        if result.send_error_kind == ErrorKind.TRANSFORM:
            return Sent(error=result.send_error)
        has_timed_out = result.send_error_kind == ErrorKind.TIMEOUT
        return Sent(
            is_slow=has_timed_out or seconds >= _SLOW_SECONDS,
            is_to_current_url=self._is_to_current_url(),
            error=result.send_error,
            hold_seconds=self._retry_after if result.response_status in (429, 503) else 0,
            timed_out_after=seconds if has_timed_out else None,
        )

    def is_gone(self) -> bool:
        return (
            self.result.response_status == 410
            and self._route.protocol.obeys_back_pressure
            and self._is_to_current_url()
        )

    def _is_to_current_url(self) -> bool:
        subscription = self._start.lane.lease.subscription
        return self.url == subscription.snapshot.webhook_url

    def _take_message(self, secrets: Sequence[Secret]) -> Message:
        row, envelope = self._delivery.row, self._delivery.take_envelope()
        return self._route.message(row.id, row.attempt_number + 1, envelope, secrets)

    def _exchange(self, client: Client, tokens: Tokens) -> None:
        route, result, credentials = self._route, self.result, self._route.version.credentials
        is_exempt = self._delivery.destination.is_exempt or self._notify_url is not None
        secrets = self._subscription.secrets(time.monotonic())
        message = self._take_message(secrets)
        request, usual = route.protocol.build(message, int(time.time())), common_headers(message) | _USER_AGENT
        del message  # The request has its own copy of the body.
        custom = credentials.headers_for(origin_of(self.url)) if credentials.headers else {}
        headers = request.headers
        if not any(name.lower() == "user-agent" for name in custom):
            headers |= _USER_AGENT
        traceparent = tracing.traceparent_of(self._span) if self._span else self._traceparent
        if traceparent and get_settings().webhook_send_traceparent:
            headers[tracing.HEADER] = traceparent
        url = with_query(self.url, request.query)
        if request.query:
            result.url, result.query = self.url, url[len(self.url) :]
        _keep_headers(headers | dict.fromkeys(custom, MASK), usual, result)
        seconds, written_at = self._subscription.snapshot.timeout(route.protocol.name) / 1000, self._start.written_at
        sent, echoes = custom | headers, _NO_ECHOES
        if self._subscription.has_authentication:
            authentication = self._subscription.authentication(self.url)
            if authentication.has_header:
                result.request_headers = (result.request_headers or {}) | {"Authorization": MASK}
            reply, echoes = authentication.post(
                client, tokens, url, sent, request.body, seconds=seconds, exempt=is_exempt, written_at=written_at
            )
        else:
            reply = client.post(url, sent, request.body, seconds=seconds, exempt=is_exempt, written_at=written_at)
        if reply.status is None:
            result.send_error_kind, result.send_error = reply.error_kind, storable(hide(reply.error or "", echoes))
            return
        hidden = _hidden(route, secrets, custom.values())
        hidden += echoes
        masked_body = _keep_reply(reply, result, hidden)
        if failure := route.protocol.judge(reply.status, reply.body):
            failure = route.protocol.judge(reply.status, masked_body) or failure  # Its words may quote the reply.
            result.send_error_kind, result.send_error = failure.kind, failure.error + _describe_redirect(result)
            if route.protocol.obeys_back_pressure:
                self._retry_after = read_retry_after(reply.headers)

    def _decide(self) -> None:
        result, row, kind = self.result, self._delivery.row, self.result.send_error_kind
        if kind is None:
            result.outcome = State.DELIVERED
            if log.isEnabledFor(logging.DEBUG):
                log.debug("Delivered", extra=self._ids())
            return
        result.outcome = row.state
        if row.state in (State.PENDING, State.RETRYING):
            failures = row.attempt_number + 1 - row.attempts_before_replay
            snapshot = self._start.lane.lease.subscription.snapshot
            result.wait = next_wait(snapshot, self._route.protocol.name, failures, kind, self._retry_after)
            result.outcome = State.DEAD if result.wait is None else State.RETRYING
        has_died = result.outcome == State.DEAD != row.state
        level = logging.WARNING if has_died or kind == ErrorKind.BLOCKED_ADDRESS else logging.INFO
        outlook = f"next in {result.wait:.0f} s" if result.wait is not None else f"it is {result.outcome}"
        error = without_quotes(result.send_error or "")  # No erasure reaches a log.
        details = row.attempt_number + 1, self._start.job.origin, kind, error, outlook
        log.log(level, "Attempt %d to %s failed as %s (%s); %s", *details, extra=self._ids())

    def _end_span(self) -> None:
        if self._span is None:
            return
        result, ids = self.result, {f"hooklane.{name.replace('_', '.')}": value for name, value in self._ids().items()}
        about: dict[str, str | int | None] = {
            "hooklane.attempt": result.attempts_before + 1,
            "hooklane.delivery.state": str(result.outcome),
            "server.address": locate(self.url)[0].host,
            "http.request.method": "POST",
            "http.response.status_code": result.response_status,
        }
        tracing.end_span(self._span, ids | about, result.send_error_kind)

    def _ids(self) -> dict[str, str]:
        return {
            "subscription_id": Kind.SUBSCRIPTION.show(self._start.lane.id),
            "event_id": Kind.EVENT.show(self._delivery.row.event_id),
            "delivery_id": Kind.DELIVERY.show(self._delivery.row.id),
        }


def _keep_headers(headers: dict[str, str], usual: dict[str, str], result: Result) -> None:
    """The view of attempts gives the usual ones again."""
    if usual.items() <= headers.items():
        result.has_usual_headers = True
        result.signed_at, result.signature = (
            headers.pop("webhook-timestamp", None),
            headers.pop("webhook-signature", None),
        )
        headers = {name: value for name, value in headers.items() if name not in usual}
    result.request_headers = headers or None


def _hidden(route: Route, secrets: Sequence[Secret], header_values: Iterable[str]) -> list[str]:
    """What a receiver might echo, and the log must not keep."""
    hidden = [secret.shared for secret in secrets]
    hidden += (route.options[name] for name in route.protocol.key_names)
    for value in header_values:
        hidden += (value, value.rpartition(" ")[2])  # A bearer token, with its scheme and without.
    return [text for text in hidden if len(text) >= _SHORTEST_HIDDEN]


def _keep_reply(reply: Reply, result: Result, hidden: list[str]) -> bytes:
    """Returns the whole body, masked."""
    body, headers, room = reply.body, {}, KEPT_REPLY_BYTES
    for text in hidden:
        body = body.replace(text.encode(), MASK.encode())
    for name, value in reply.headers.items():
        if room <= 0:
            break
        for text in hidden:
            value = value.replace(text, MASK)
        line = MASK if name.lower() in _CREDENTIAL_HEADERS else value[: min(room, 2048)]
        headers[name[:100]] = line if line.isprintable() else storable(line)
        room -= len(name) + len(line)
    result.response_status, result.response_headers = reply.status, headers
    result.body_base64 = body[:KEPT_REPLY_BYTES] or None
    return body


def _describe_redirect(result: Result) -> str:
    headers = result.response_headers or {}
    location = next((value for name, value in headers.items() if name.lower() == "location"), None)
    is_redirect = location and 300 <= (result.response_status or 0) < 400
    return f", to {(location or '')[:300]}; redirects are not followed" if is_redirect else ""
