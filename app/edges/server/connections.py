"""Serving one connection's requests in turn. Each response is made whole, and then goes out in one write."""

import logging
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from email.utils import formatdate
from functools import lru_cache
from socket import MSG_PEEK, SHUT_WR, socket
from typing import Any, NamedTuple
from wsgiref.types import WSGIApplication, WSGIEnvironment

from httptools import HttpParserError

from app.edges.server.inflow import HeadTooLarge, Inflow
from app.edges.server.requests import parse_request

log = logging.getLogger(__name__)

_MAX_LINGER_SECONDS = 5
_STATUSES_WITHOUT_BODY = ("204", "304")
_CLIENT = "hooklane.client"


class _Response(NamedTuple):
    status: str
    headers: list[tuple[str, str]]
    body: bytes


def _refusal(status: str) -> _Response:
    return _Response(status, [("Content-Type", "text/plain")], f"{status}\n".encode())


def _call(application: WSGIApplication, environ: WSGIEnvironment) -> _Response:
    started: list[Any] = []
    pieces: list[bytes] = []

    def start_response(status: str, headers: list[tuple[str, str]], _error: Any = None) -> Callable[[bytes], object]:
        started[:] = status, headers
        return pieces.append

    result: Iterable[bytes] = application(environ, start_response)
    try:
        pieces.extend(result)
    finally:
        if hasattr(result, "close"):
            result.close()
    return _Response(started[0], started[1], b"".join(pieces))


@lru_cache(maxsize=1)
def _http_date(seconds: int) -> str:
    return formatdate(seconds, usegmt=True)


def _encode(response: _Response, *, is_last: bool, is_for_head: bool = False) -> bytes:
    """Werkzeug has already refused any header with a line break in it."""
    status, headers, body = response
    names = {name.lower() for name, _ in headers}
    lines = [f"HTTP/1.1 {status}", *[f"{name}: {value}" for name, value in headers]]
    if "date" not in names:
        lines.append(f"Date: {_http_date(int(time.time()))}")
    if "content-length" not in names and not is_for_head and not status.startswith(_STATUSES_WITHOUT_BODY):
        lines.append(f"Content-Length: {len(body)}")
    if is_last:
        lines.append("Connection: close")
    return ("\r\n".join(lines) + "\r\n\r\n").encode("latin-1") + (b"" if is_for_head else body)


def _serve_requests(
    application: WSGIApplication, inflow: Inflow, of_connection: WSGIEnvironment, is_stopping: Callable[[], bool]
) -> None:
    while head := inflow.read_head():
        environ, body, wants_to_keep_connection = parse_request(head, inflow, of_connection)
        is_for_head = environ["REQUEST_METHOD"] == "HEAD"
        try:
            response = _call(application, environ)
            is_last = not wants_to_keep_connection or not body.leaves_connection_usable() or is_stopping()
            encoded = _encode(response, is_last=is_last, is_for_head=is_for_head)
        except Exception:
            log.exception("A request failed outside of Flask")
            is_last, encoded = True, _encode(_refusal("500 Internal Server Error"), is_last=True)
        inflow.client.sendall(encoded)
        if is_last:
            return
        if inflow.has_unread():  # A greenlet that never has to wait for its client would keep the process to itself.
            time.sleep(0)


def _linger(inflow: Inflow) -> None:
    """Discard what the client still sends. Closing at once would reset the connection, and lose the last response."""
    inflow.client.shutdown(SHUT_WR)
    deadline = time.monotonic() + _MAX_LINGER_SECONDS
    while inflow.receive_before(deadline):
        time.sleep(0)


def serve_connection(
    application: WSGIApplication,
    client: socket,
    client_address: str,
    max_silence_seconds: float,
    is_stopping: Callable[[], bool],
) -> None:
    """A client is dropped if it takes longer than `max_silence_seconds` to send a head, or to read a response."""
    with closing(client), suppress(OSError):
        host, port, *_ = client.getsockname()
        of_connection = {
            "REMOTE_ADDR": client_address,
            "SCRIPT_NAME": "",
            "SERVER_NAME": host,
            "SERVER_PORT": str(port),
            _CLIENT: client,
            "wsgi.errors": sys.stderr,
            "wsgi.input_terminated": True,
            "wsgi.multiprocess": True,
            "wsgi.multithread": True,
            "wsgi.run_once": False,
            "wsgi.url_scheme": "http",
            "wsgi.version": (1, 0),
        }
        inflow = Inflow(client, max_silence_seconds)
        try:
            _serve_requests(application, inflow, of_connection, is_stopping)
        except HeadTooLarge:
            client.sendall(_encode(_refusal("431 Request Header Fields Too Large"), is_last=True))
        except HttpParserError:
            client.sendall(_encode(_refusal("400 Bad Request"), is_last=True))
        _linger(inflow)


def has_hung_up(environ: WSGIEnvironment) -> bool:
    """Whether the client has closed its connection, so that no response can reach it. Only this server can tell."""
    client: socket | None = environ.get(_CLIENT)
    if client is None:
        return False
    usual_timeout = client.gettimeout()
    client.settimeout(0)
    try:
        return not client.recv(1, MSG_PEEK)
    except OSError as error:
        return not isinstance(error, BlockingIOError)
    finally:
        client.settimeout(usual_timeout)
