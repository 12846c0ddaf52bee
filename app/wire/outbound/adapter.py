"""A requests adapter with guarded, kept-alive connections, and none of the work that a webhook can do without."""

import ssl
import time
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import gevent
import requests
from requests.adapters import BaseAdapter

from app.wire.outbound.connections import SENDING, WAITING, Connector, Progress, ProxyRefused
from app.wire.outbound.pool import Connection, Pool
from app.wire.outbound.request_head import encode_head
from app.wire.outbound.trust import OwnTls
from app.wire.outbound.urls import locate

# A request up to this size fits in the sockets' buffers, so writing it does not wait for the receiver to read.
_SMALL_REQUEST_BYTES = 65_536


class OutboundRequest(requests.PreparedRequest):
    """A POST that needs no preparing, which would re-encode a query that a receiver may check letter for letter."""

    headers: dict[str, str]  # type: ignore[assignment]
    body: bytes

    def __init__(
        self, url: str, headers: dict[str, str], body: bytes, exempt: bool, tls: OwnTls | None, progress: Progress
    ) -> None:
        self.method = "POST"
        self.url = url
        self.headers = {**headers, "Content-Length": str(len(body))}
        self.body = body
        self.origin, self.target = locate(url)
        self.exempt = exempt
        self.tls = tls
        self.progress = progress


class OutboundResponse(requests.Response):
    """A status and headers, with no cookies or encodings worked out. `raw` reads the body. It must be closed."""

    headers: dict[str, str]  # type: ignore[assignment]

    def __init__(self, connection: Connection, pool: Pool, was_all_written: bool) -> None:
        self.raw = connection.reader
        self.status_code = connection.reader.status
        self.headers = connection.reader.headers
        self._connection = connection
        self._pool = pool
        self._was_all_written = was_all_written

    def close(self) -> None:
        if self._was_all_written and self.raw.leaves_connection_usable:
            self.raw.clear()
            self._pool.keep(self._connection)
        else:
            self._connection.close()


def _write(connection: Connection, data: bytes, progress: Progress) -> bool:
    """Whether all was written. A failure is not raised: the receiver may have answered before it hung up."""
    was_all_written = False
    with suppress(OSError):
        connection.sock.sendall(data)
        was_all_written = True
        progress.phase = WAITING
    progress.written_at.append(time.monotonic())
    return was_all_written


def _write_while_reading(connection: Connection, data: bytes, progress: Progress) -> bool:
    """A receiver may refuse a large body as soon as it has the headers, and never read the rest."""
    writer = gevent.spawn(_write, connection, data, progress)
    try:
        connection.reader.read_head(follows_a_reply=connection.was_used)
        is_refused = connection.reader.status >= HTTPStatus.MULTIPLE_CHOICES
        if is_refused and not writer.ready():
            progress.written_at.append(time.monotonic())
            return False
        return writer.get()
    finally:
        writer.kill()


class GuardedAdapter(BaseAdapter):
    def __init__(self, connector: Connector, pool: Pool) -> None:
        super().__init__()
        self._connector = connector
        self._pool = pool

    def send(self, request: OutboundRequest, *args: Any, **kwargs: Any) -> OutboundResponse:  # type: ignore[override]
        """Returns when the reply's headers have come. The caller keeps the time, so the options are not used."""
        origin = request.origin
        if self._connector.proxy:
            self._connector.check_before_proxy(origin, request.exempt)
            if origin.scheme == "http":  # HTTPS goes through a tunnel, and is written as if there were no proxy.
                return self._forward(request)
        head = encode_head(request.target, origin.host_header(), request.headers)
        return self._deliver(request, head + request.body)

    def close(self) -> None:
        self._pool.close()

    def _forward(self, request: OutboundRequest) -> OutboundResponse:
        origin = request.origin
        headers = request.headers | self._connector.proxy_headers
        head = encode_head(f"{origin}{request.target}", origin.host_header(), headers)
        response = self._deliver(request, head + request.body)
        if response.status_code == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
            response.close()
            raise ProxyRefused("407 Proxy Authentication Required")
        return response

    def _deliver(self, request: OutboundRequest, data: bytes) -> OutboundResponse:
        key = (request.origin, request.exempt, request.tls)
        if kept := self._pool.take(key):
            # The receiver may close a kept connection just as we take it up: no fault of its own.
            with suppress(ConnectionError, ssl.SSLEOFError):
                return self._exchange(kept, data, request.progress)
        sock = self._connector.connect(request.origin, request.exempt, request.tls, request.progress)
        return self._exchange(Connection(key, sock), data, request.progress)

    def _exchange(self, connection: Connection, data: bytes, progress: Progress) -> OutboundResponse:
        progress.phase = SENDING
        try:
            if len(data) <= _SMALL_REQUEST_BYTES:
                was_all_written = _write(connection, data, progress)
                connection.reader.read_head(follows_a_reply=connection.was_used)
            else:
                was_all_written = _write_while_reading(connection, data, progress)
        except BaseException:
            connection.close()
            raise
        return OutboundResponse(connection, self._pool, was_all_written)
