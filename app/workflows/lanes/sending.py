"""One attempt: build, sign, POST, and judge the reply."""

import logging
import random
import time
from collections.abc import Iterable, Sequence
from datetime import datetime

import msgspec

from app.domain.deliveries.models import ErrorKind, State
from app.domain.deliveries.retry_rules import next_wait, read_retry_after
from app.domain.subscriptions.credentials import MASK
from app.foundation.expressions import ExpressionError
from app.foundation.fields import storable
from app.foundation.ids import Kind
from app.wire.outbound.client import Client, Reply
from app.wire.outbound.urls import with_query
from app.wire.protocols.base import Secret
from app.workflows.lanes.lane import Job, Lane

log = logging.getLogger(__name__)

KEPT_REPLY_BYTES = 4096
_SLOW_SECONDS = 2.5
_SHORTEST_HIDDEN = 6
_CREDENTIAL_HEADERS = frozenset(("set-cookie", "authorization", "proxy-authorization"))


class Result(msgspec.Struct, omit_defaults=True):
    """A row for `queries.RECORD`."""

    id: int
    subscription_id: int
    epoch: int
    revision: int
    token: int
    version_id: int
    keys_version_id: int
    url: str
    retry_requested_at: datetime | None = None
    state: str = ""
    wait: float | None = None
    dies: bool = False
    ended_ago: float = -1
    duration_ms: int = -1
    event_age: float = -1
    query: str | None = None
    request_headers: dict[str, str] | None = None
    status: int | None = None
    response_headers: dict[str, str] | None = None
    response_body: bytes | None = None
    error: str | None = None
    error_kind: str | None = None


def attempt(client: Client, lane: Lane, job: Job, written_at: list[float]) -> Result:
    """Never raises: whatever goes wrong is the attempt's error. Tells the lane's health what it found."""
    route = job.route
    result = Result(
        *(job.id, lane.id, job.epoch, job.revision, random.getrandbits(63)),
        *(route.version.id, route.keys_version_id, job.url, job.retry_requested_at),
    )
    started, retry_after = time.monotonic(), 0.0
    try:
        reply = _exchange(client, lane, job, result, written_at)
        if result.error and route.protocol.obeys_back_pressure:
            retry_after = read_retry_after(reply.headers)
    except ExpressionError as error:
        result.error_kind, result.error = ErrorKind.TRANSFORM, f"The transform failed: {error}"
    except Exception as error:
        log.exception("A send failed unexpectedly", extra=_ids(lane, job))
        result.error_kind, result.error = (
            ErrorKind.CONNECT,
            f"Hooklane could not send it ({type(error).__name__})",
        )
    now = time.monotonic()
    result.duration_ms, result.event_age = round((now - started) * 1000), max(0, now - job.accepted_at)
    _decide(lane, job, result, retry_after)
    _note_health(lane, job, result, retry_after, now)
    return result


def _exchange(client: Client, lane: Lane, job: Job, result: Result, written_at: list[float]) -> Reply:
    route, credentials = job.route, job.route.version.credentials
    secrets = lane.secrets(time.monotonic())
    message = route.message(job.id, job.attempt_number + 1, job.envelope, secrets)
    request = route.protocol.build(message, int(time.time()))
    job.envelope.data = b""  # The request has its own copy, and a large body need not wait in memory twice.
    custom = credentials.headers_for(str(job.origin)) if credentials.headers else {}
    headers = request.headers
    if not any(name.lower() == "user-agent" for name in custom):
        headers["User-Agent"] = "Hooklane"
    url = with_query(job.url, request.query)
    result.query, result.request_headers = url[len(job.url) :] or None, headers | dict.fromkeys(custom, MASK)
    seconds = lane.snapshot.timeout(route.protocol.name) / 1000
    reply = client.post(
        url, custom | headers, request.body, seconds=seconds, exempt=job.is_exempt, written_at=written_at
    )
    if reply.status is None:
        result.error_kind, result.error = reply.error_kind, storable(reply.error or "")
        return reply
    _keep_reply(reply, result, _hidden(job, secrets, custom.values()))
    if failure := route.protocol.judge(reply.status, reply.body):
        result.error_kind, result.error = failure
        if location := next((v for n, v in (result.response_headers or {}).items() if n.lower() == "location"), None):
            result.error += f", to {location[:300]}; redirects are not followed" if 300 <= reply.status < 400 else ""
    return reply


def _hidden(job: Job, secrets: Sequence[Secret], header_values: Iterable[str]) -> list[str]:
    """What a receiver might echo, and the log must not keep."""
    hidden = [secret.shared for secret in secrets]
    hidden += (job.route.options[name] for name in job.route.protocol.key_names)
    for value in header_values:
        hidden += (value, value.rpartition(" ")[2])  # A bearer token, with its scheme and without.
    return [text for text in hidden if len(text) >= _SHORTEST_HIDDEN]


def _keep_reply(reply: Reply, result: Result, hidden: list[str]) -> None:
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
    result.status, result.response_headers = reply.status, headers
    result.response_body = body[:KEPT_REPLY_BYTES] or None


def _decide(lane: Lane, job: Job, result: Result, retry_after: float) -> None:
    if result.error_kind is None:
        result.state = State.DELIVERED
        if log.isEnabledFor(logging.DEBUG):
            log.debug("Delivered", extra=_ids(lane, job))
        return
    if job.state in (State.PENDING, State.RETRYING):
        failures = job.attempt_number + 1 - job.attempts_before_replay
        result.wait = next_wait(lane.snapshot, job.route.protocol.name, failures, result.error_kind, retry_after)
        result.dies = result.wait is None
        result.state = State.DEAD if result.dies else State.RETRYING
    else:
        result.state = job.state
    outlook = f"next in {result.wait:.0f} s" if result.wait is not None else f"it is {result.state}"
    level = logging.WARNING if result.dies or result.error_kind == ErrorKind.BLOCKED_ADDRESS else logging.INFO
    template = "Attempt %d to %s failed as %s (%s); %s"
    details = job.attempt_number + 1, job.origin, result.error_kind, result.error, outlook
    log.log(level, template, *details, extra=_ids(lane, job))


def is_gone(lane: Lane, job: Job, result: Result) -> bool:
    return result.status == 410 and job.route.protocol.obeys_back_pressure and job.url == lane.snapshot.webhook_url


def _note_health(lane: Lane, job: Job, result: Result, retry_after: float, now: float) -> None:
    if result.error_kind == ErrorKind.TRANSFORM:
        return
    lane.health.note_speed(result.error_kind == ErrorKind.TIMEOUT or result.duration_ms >= _SLOW_SECONDS * 1000)
    if job.url != lane.snapshot.webhook_url:
        return
    if result.error is None:
        lane.health.note_success(lane.snapshot)
        return
    lane.health.note_failure(lane.snapshot, result.error, retry_after if result.status in (429, 503) else 0, now)
    if is_gone(lane, job, result):
        lane.close()
    elif lane.is_held(now):
        lane.drop_buffer()


def _ids(lane: Lane, job: Job) -> dict[str, str]:
    return {
        "subscription_id": Kind.SUBSCRIPTION.show(lane.id),
        "event_id": Kind.EVENT.show(job.envelope.number),
        "delivery_id": Kind.DELIVERY.show(job.id),
    }
