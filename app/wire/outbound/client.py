"""One POST under one deadline, with every way of failing given a kind and a plain message."""

import http.client
import ssl
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gevent
import urllib3
from requests import RequestException

from app.wire.outbound.adapter import GuardedAdapter, OutboundRequest
from app.wire.outbound.connections import LookupFailed, Progress, addresses_of, current
from app.wire.outbound.guard import BlockedAddress, Guard
from app.wire.outbound.urls import Origin, locate

MAX_REPLY_BYTES = 65_536

_NO_TIMEOUT: Any = urllib3.Timeout(connect=None, read=None)
_NETWORK_ERRORS = (RequestException, urllib3.exceptions.HTTPError, http.client.HTTPException, OSError)


@dataclass(slots=True)
class Reply:
    """With a status, or else with an error."""

    status: int | None = None
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    error_kind: str | None = None
    error: str | None = None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def _describe(error: BaseException, progress: Progress) -> tuple[str, str]:
    # The libraries' own messages hold object addresses and URLs, so the first cause speaks instead.
    causes = list(_causes(error))
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return "tls", f"The certificate was not accepted: {getattr(cause, 'verify_message', cause)}"
        if isinstance(cause, ssl.SSLError) and progress.phase == "negotiating TLS":
            return "tls", f"TLS failed: {cause.reason or type(cause).__name__}"
        if isinstance(cause, http.client.HTTPException) and not isinstance(cause, OSError):
            return "bad_reply", f"The reply is not valid HTTP ({type(cause).__name__})"
    first = next((cause for cause in reversed(causes) if isinstance(cause, OSError)), causes[-1])
    kind = "tls" if progress.phase == "negotiating TLS" else "connect"
    return kind, f"{getattr(first, 'strerror', None) or str(first)[:200]} while {progress.phase}"


class Client:
    """Needs gevent's patches: the deadline interrupts whatever the send is waiting for."""

    def __init__(
        self, guard: Guard, *, per_origin: int, total: int, ca_file: Path | None, proxy_url: str | None
    ) -> None:
        self._guard, self._has_proxy = guard, bool(proxy_url)
        self._adapter = GuardedAdapter(per_origin=per_origin, total=total, ca_file=ca_file, proxy_url=proxy_url)
        self.close_idle = self._adapter.close_idle

    def post(
        self,
        url: str,
        headers: dict[str, str],
        body: bytes,
        *,
        seconds: float,
        exempt: bool,
        written_at: list[float],
    ) -> Reply:
        """`written_at` is given the time at which the request went out, as soon as it has."""
        origin, target = locate(url)
        if self._has_proxy and origin.scheme == "http":
            target = f"{origin}{target}"
        progress = Progress(self._guard, exempt, target, time.monotonic() + seconds, written_at=written_at)
        current.set(progress)
        reply = Reply()
        deadline = gevent.Timeout(seconds)
        deadline.start()
        try:
            if self._has_proxy:
                self._check_before_proxy(origin, exempt)
            request = OutboundRequest(origin, exempt, {**headers, "Content-Length": str(len(body))}, body)
            self._read(self._send(request, progress), reply)
        except gevent.Timeout:
            if reply.status is None:
                reply.error_kind = "timeout"
                reply.error = f"Timed out after {seconds * 1000:.0f} ms while {progress.phase}"
        except BlockedAddress as error:
            reply.error_kind, reply.error = "blocked_address", str(error)
        except LookupFailed as error:
            reply.error_kind, reply.error = "dns", str(error)
        except _NETWORK_ERRORS as error:
            if reply.status is None:
                reply.error_kind, reply.error = _describe(error, progress)
        finally:
            deadline.close()
            deadline.__traceback__ = None  # Or this frame keeps the whole send alive until a full collection.
        return reply

    def _check_before_proxy(self, origin: Origin, exempt: bool) -> None:
        # Only the proxy may be able to resolve public names, so a failed lookup is left to it.
        with suppress(LookupFailed):
            self._guard.permitted(origin.host, addresses_of(origin.host), exempt=exempt)

    def _send(self, request: OutboundRequest, progress: Progress) -> Any:
        try:
            return self._adapter.send(request, stream=True, timeout=_NO_TIMEOUT)
        except RequestException as error:
            # The receiver closed a kept-alive connection just as we took it up: no fault of its own.
            was_closed = any(isinstance(cause, ConnectionError | ssl.SSLEOFError) for cause in _causes(error))
            if progress.is_new_connection or not was_closed:
                raise
        return self._adapter.send(request, stream=True, timeout=_NO_TIMEOUT)

    @staticmethod
    def _read(response: Any, reply: Reply) -> None:
        reply.status, reply.headers = response.status, dict(response.headers.itermerged())
        is_whole = False
        try:
            while len(reply.body) < MAX_REPLY_BYTES:
                chunk = response.read1(MAX_REPLY_BYTES - len(reply.body), decode_content=False)
                reply.body += chunk
                if is_whole := not chunk or response.length_remaining == 0:
                    break
        finally:
            if not is_whole:
                response.close()
            response.release_conn()
