"""Sending one request under one deadline. Every way of failing is reported as a kind and a phrase."""

import http.client
import re
import ssl
import time
from dataclasses import dataclass, field
from pathlib import Path

import gevent

from app.foundation.phrases import Phrase
from app.wire.outbound.bodies import decode_body
from app.wire.outbound.connections import Connector, LookupFailed, ProxyRefused
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.outbound.guard import BlockedAddress, Guard
from app.wire.outbound.pool import Connection, Pool
from app.wire.outbound.progress import Phase, Progress
from app.wire.outbound.request_head import USER_AGENT
from app.wire.outbound.transport import Request, Transport

EXPECTED_ERRORS = (BlockedAddress, LookupFailed, ProxyRefused, http.client.HTTPException, OSError)
_MAX_CAUSE_LENGTH = 200
_CERTIFICATE_ALERT = re.compile(r"ALERT_.*(CERTIFICATE|UNKNOWN_CA|ACCESS_DENIED|DECRYPT_ERROR)")
_KEPT_CONNECTION_CLOSED = Failure(ErrorKind.CONNECT, Phrase("kept_connection_closed"))


@dataclass(slots=True)
class Reply:
    """A reply has either a status or a failure."""

    status: int | None = None
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    """The start of the body, decompressed and in UTF-8."""
    failure: Failure | None = None

    @property
    def was_lost_with_kept_connection(self) -> bool:
        """Whether the server closed a kept connection instead of answering.

        Usually the server found the connection idle just as we used it, so the request deserves a new connection at
        once. But the server may also have read the request, so a webhook's log shows both sends.
        """
        return self.failure is _KEPT_CONNECTION_CLOSED


def _describe_tls_error(error: ssl.SSLError, phase: Phase) -> Phrase | None:
    if isinstance(error, ssl.SSLCertVerificationError):
        return Phrase("certificate_refused", cause=error.verify_message)
    reason = getattr(error, "reason", None) or type(error).__name__
    # Under TLS 1.3 this alert comes only after the handshake, in place of the reply.
    if _CERTIFICATE_ALERT.search(reason):
        return Phrase("client_certificate_wanted", cause=reason)
    return Phrase("tls_failed", cause=reason) if phase is Phase.NEGOTIATING_TLS else None


def describe_error(error: Exception, progress: Progress) -> Failure:
    phase = progress.phase
    if isinstance(error, BlockedAddress):
        return Failure(ErrorKind.BLOCKED_ADDRESS, error.phrase)
    if isinstance(error, LookupFailed):
        return Failure(ErrorKind.DNS, error.phrase)
    if isinstance(error, ProxyRefused):
        return Failure(ErrorKind.CONNECT, error.phrase)
    if progress.is_on_kept_connection and isinstance(error, ConnectionError | ssl.SSLEOFError):
        return _KEPT_CONNECTION_CLOSED
    if isinstance(error, ssl.SSLError) and (phrase := _describe_tls_error(error, phase)):
        return Failure(ErrorKind.TLS, phrase)
    if not isinstance(error, OSError):
        if phase is Phase.TUNNELLING:
            return Failure(ErrorKind.CONNECT, Phrase("proxy_not_http"))
        return Failure(ErrorKind.BAD_REPLY, Phrase("reply_not_http", cause=type(error).__name__))
    kind = ErrorKind.TLS if phase is Phase.NEGOTIATING_TLS else ErrorKind.CONNECT
    cause = error.strerror or str(error)[:_MAX_CAUSE_LENGTH]
    return Failure(kind, Phrase("connection_failed", cause=cause, phase=Phrase(phase.value)))


def describe_timeout(seconds: float, progress: Progress) -> Failure:
    return Failure(ErrorKind.TIMEOUT, Phrase("timed_out", ms=round(seconds * 1000), phase=Phrase(progress.phase.value)))


class Client:
    """A client serves the greenlets of one thread. Its deadline interrupts a DNS lookup only under gevent's patches."""

    def __init__(
        self,
        guard: Guard,
        *,
        per_origin: int,
        total: int,
        ca_file: Path | None,
        proxy_url: str | None,
        user_agent: str = USER_AGENT,
    ) -> None:
        self.user_agent = user_agent
        """Webhooks and token requests carry this name."""
        self.connector = Connector(guard, ca_file=ca_file, proxy_url=proxy_url)
        """A destination that does not speak HTTP opens its sockets with this, so that the guard applies to it too."""
        self._pool: Pool[Connection] = Pool(per_origin=per_origin, total=total)
        self._transport = Transport(self.connector, self._pool)

    def close_idle(self) -> None:
        """Close the connections that have not been used lately."""
        self._pool.close_idle()

    def close(self) -> None:
        """Close every connection that is not in use."""
        self._pool.close()

    def request(self, request: Request, *, seconds: float, written_at: list[float], spent: float = 0) -> Reply:
        """Send the request once. `spent` is the part of `seconds` that the caller has already used.

        The time is appended to `written_at` as soon as the request has been written.
        """
        progress = Progress(time.monotonic() + seconds - spent, written_at)
        reply = Reply()
        deadline = gevent.Timeout(seconds - spent if seconds > spent else 0)
        deadline.start()
        # Once a status has arrived, the status decides: a body that fails or never ends is no failure.
        try:
            self._fill_reply(request, progress, reply)
        except gevent.Timeout:
            if reply.status is None:
                reply.failure = describe_timeout(seconds, progress)
        except EXPECTED_ERRORS as error:
            if reply.status is None:
                reply.failure = describe_error(error, progress)
        finally:
            deadline.close()
            deadline.__traceback__ = None  # Otherwise this frame keeps the request in memory until a full collection.
        reply.body = decode_body(reply.body, reply.headers)
        return reply

    def _fill_reply(self, request: Request, progress: Progress, reply: Reply) -> None:
        connection = self._transport.send(request, progress)
        reader = connection.reader
        reply.status, reply.headers = reader.status, reader.headers
        try:
            if request.method != "HEAD":
                reader.read_body()
        finally:
            reply.body = reader.body
            self._transport.release(connection)
