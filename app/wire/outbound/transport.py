"""Writing one request on a guarded connection, and keeping that connection open for the next request."""

import time
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus

import gevent

from app.wire.outbound.connections import Connector, ProxyRefused
from app.wire.outbound.pool import Connection, Pool
from app.wire.outbound.progress import Phase, Progress
from app.wire.outbound.request_head import encode_head
from app.wire.outbound.trust import OwnTls
from app.wire.outbound.urls import Origin, locate

# A request up to this size fits in the sockets' buffers, so writing it does not wait for the receiver to read.
_SMALL_REQUEST_BYTES = 65_536


@dataclass(slots=True)
class Request:
    method: str
    url: str
    """The path and query are sent exactly as they are here, because a receiver may compare them letter for letter."""
    headers: dict[str, str]
    body: bytes
    is_exempt: bool
    """Whether the request may go to WEBHOOK_ALLOWED_NETWORKS."""
    tls: OwnTls | None = None
    needs_new_connection: bool = False


def _write(connection: Connection, data: bytes, progress: Progress) -> None:
    """A failure to write is not raised, because the receiver may have answered before it closed the connection."""
    with suppress(OSError):
        connection.sock.sendall(data)
        connection.is_request_written = True
        progress.phase = Phase.WAITING
    progress.written_at.append(time.monotonic())


def _write_while_reading(connection: Connection, data: bytes, progress: Progress) -> None:
    """A receiver may refuse a large body as soon as it has the headers, and never read the rest."""
    writer = gevent.spawn(_write, connection, data, progress)
    try:
        connection.reader.read_head(follows_a_reply=connection.was_used)
        is_refused = connection.reader.status >= HTTPStatus.MULTIPLE_CHOICES
        if is_refused and not writer.ready():
            progress.written_at.append(time.monotonic())
        else:
            writer.get()
    finally:
        writer.kill()


class Transport:
    def __init__(self, connector: Connector, pool: Pool[Connection]) -> None:
        self._connector = connector
        self._pool = pool

    def send(self, request: Request, progress: Progress) -> Connection:
        """Return the connection once the reply's headers have arrived. The caller must `release` it."""
        origin, target = locate(request.url)
        headers = {**request.headers, "Content-Length": str(len(request.body))}
        # A proxy forwards plain HTTP. HTTPS goes through a tunnel, and is written as if there were no proxy.
        is_forwarded = self._connector.proxy is not None and origin.scheme == "http"
        if self._connector.proxy:
            self._connector.check_before_proxy(origin, request.is_exempt)
        if is_forwarded:
            target = f"{origin}{target}"
            headers |= self._connector.proxy_headers
        data = encode_head(request.method, target, origin.host_header(), headers) + request.body
        connection = self._acquire(origin, request, progress)
        progress.phase = Phase.SENDING
        connection.is_request_written = False
        try:
            if len(data) <= _SMALL_REQUEST_BYTES:
                _write(connection, data, progress)
                del data  # Hundreds of requests may wait for their replies, and this is a second copy of the body.
                connection.reader.read_head(follows_a_reply=connection.was_used)
            else:
                _write_while_reading(connection, data, progress)
            if is_forwarded and connection.reader.status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
                raise ProxyRefused(connection.reader.status)
        except BaseException:
            connection.close()
            raise
        return connection

    def release(self, connection: Connection) -> None:
        """Keep the connection for another request if both sides have finished with it, and otherwise close it."""
        if connection.is_request_written and connection.reader.leaves_connection_usable:
            connection.reader.clear()
            self._pool.keep(connection)
        else:
            connection.close()

    def _acquire(self, origin: Origin, request: Request, progress: Progress) -> Connection:
        key = (origin, request.is_exempt, request.tls)
        if not request.needs_new_connection and (kept := self._pool.take(key)):
            progress.is_on_kept_connection = True
            return kept
        return Connection(key, self._connector.connect(origin, request.is_exempt, request.tls, progress))
