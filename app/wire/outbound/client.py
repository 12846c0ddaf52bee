"""One POST under one deadline, with every way of failing given a kind and a plain message."""

import http.client
import re
import ssl
import time
from dataclasses import dataclass, field
from pathlib import Path

import gevent
import urllib3

from app.wire.outbound.adapter import GuardedAdapter, OutboundRequest
from app.wire.outbound.charsets import as_utf8
from app.wire.outbound.connections import NEGOTIATING_TLS, Connector, LookupFailed, Progress, ProxyRefused
from app.wire.outbound.guard import BlockedAddress, Guard
from app.wire.outbound.pool import Pool
from app.wire.outbound.trust import OwnTls

_FAILURES = (
    BlockedAddress,
    LookupFailed,
    ProxyRefused,
    urllib3.exceptions.HTTPError,
    http.client.HTTPException,
    OSError,
)
_MAX_CAUSE_LENGTH = 200
_CERTIFICATE_ALERT = re.compile(r"ALERT_.*(CERTIFICATE|UNKNOWN_CA|ACCESS_DENIED|DECRYPT_ERROR)")


@dataclass(slots=True)
class Reply:
    """With a status, or else with an error."""

    status: int | None = None
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    error_kind: str | None = None
    error: str | None = None


def _describe(error: Exception, phase: str) -> tuple[str, str]:
    """The error's kind, and its message."""
    if isinstance(error, BlockedAddress):
        return "blocked_address", str(error)
    if isinstance(error, LookupFailed):
        return "dns", str(error)
    if isinstance(error, ProxyRefused):
        return "connect", f"The proxy refused the request: HTTP {str(error)[:_MAX_CAUSE_LENGTH]}"
    if isinstance(error, ssl.SSLCertVerificationError):
        return "tls", f"The certificate was not accepted: {getattr(error, 'verify_message', error)}"
    # Under TLS 1.3 this comes only after the handshake, in place of the reply.
    if isinstance(error, ssl.SSLError) and _CERTIFICATE_ALERT.search(getattr(error, "reason", None) or ""):
        return "tls", f"The server wants a client certificate that it trusts: {error.reason}"
    if isinstance(error, ssl.SSLError) and phase == NEGOTIATING_TLS:
        return "tls", f"TLS failed: {error.reason or type(error).__name__}"
    if isinstance(error, http.client.HTTPException) and not isinstance(error, OSError):
        return "bad_reply", f"The reply is not valid HTTP ({type(error).__name__})"
    kind = "tls" if phase == NEGOTIATING_TLS else "connect"
    cause = getattr(error, "strerror", None) or str(error)[:_MAX_CAUSE_LENGTH]
    return kind, f"{cause} while {phase}"


class Client:
    """For greenlets of one thread. The deadline interrupts a name lookup only under gevent's patches."""

    def __init__(
        self, guard: Guard, *, per_origin: int, total: int, ca_file: Path | None, proxy_url: str | None
    ) -> None:
        self._pool = Pool(per_origin=per_origin, total=total)
        self._adapter = GuardedAdapter(Connector(guard, ca_file=ca_file, proxy_url=proxy_url), self._pool)

    def close_idle(self) -> None:
        """Close the connections that have not been used lately."""
        self._pool.close_idle()

    def close(self) -> None:
        """Close every connection that is not in use."""
        self._adapter.close()

    def post(
        self,
        url: str,
        headers: dict[str, str],
        body: bytes,
        *,
        seconds: float,
        exempt: bool,
        written_at: list[float],
        tls: OwnTls | None = None,
        spent: float = 0,
    ) -> Reply:
        """`written_at` is given the time at which the request went out, as soon as it has.

        `spent` is the part of `seconds` that has already gone.
        """
        progress = Progress(time.monotonic() + seconds - spent, written_at)
        request = OutboundRequest(url, headers, body, exempt, tls, progress)
        reply = Reply()
        deadline = gevent.Timeout(seconds - spent if seconds > spent else 0)
        deadline.start()
        # Once there is a status, it decides: a body that fails or never ends is no error.
        try:
            self._send(request, reply)
        except gevent.Timeout:
            if reply.status is None:
                reply.error_kind = "timeout"
                reply.error = f"Timed out after {seconds * 1000:.0f} ms while {progress.phase}"
        except _FAILURES as error:
            if reply.status is None:
                reply.error_kind, reply.error = _describe(error, progress.phase)
        finally:
            deadline.close()
            deadline.__traceback__ = None  # Or this frame keeps the whole send alive until a full collection.
        return reply

    def _send(self, request: OutboundRequest, reply: Reply) -> None:
        response = self._adapter.send(request)
        reply.status = response.status_code
        reply.headers = response.headers
        try:
            response.raw.read_body()
        finally:
            reply.body = as_utf8(response.raw.body, reply.headers)
            response.close()
