"""Turning a request's head into WSGI's environment. llhttp refuses any head whose body could be framed in two ways."""

from contextlib import suppress
from functools import lru_cache
from string import printable
from typing import NamedTuple
from urllib.parse import quote_from_bytes, unquote_to_bytes
from wsgiref.types import WSGIEnvironment

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser, parse_url

from app.edges.server.inflow import Body, ChunkedBody, CountedBody, HeadTooLarge, Inflow

_MAX_HEADERS = 100
_MAX_LENGTH_DIGITS = 20
_LOOPBACK = ("127.0.0.1", "::1")


class Request(NamedTuple):
    environ: WSGIEnvironment
    body: Body
    wants_to_keep_connection: bool


@lru_cache(maxsize=256)
def _environ_key(name: bytes) -> str | None:
    """A name with an underscore has no key, because it could pass for a header that a proxy has set."""
    if b"_" in name:
        return None
    key = name.decode("latin-1").upper().replace("-", "_")
    return key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"


class _Head:
    """Collects the parts of a head. llhttp calls the methods whose names begin with `on_`."""

    def __init__(self, environ: WSGIEnvironment) -> None:
        self._environ = environ
        self.target = b""

    def on_url(self, piece: bytes) -> None:
        self.target += piece

    def on_header(self, name: bytes, value: bytes) -> None:
        if key := _environ_key(name):
            text = value.decode("latin-1").rstrip(" \t")
            self._environ[key] = f"{self._environ[key]},{text}" if key in self._environ else text


def _quote_target(head: bytes) -> bytes:
    """curl sends a query such as `?q=заказ` as it was typed, and llhttp accepts only ASCII there."""
    line, line_end, headers = head.partition(b"\r\n")
    return quote_from_bytes(line, safe=printable).encode() + line_end + headers


def parse_request(head: bytes, inflow: Inflow, of_connection: WSGIEnvironment) -> Request:
    """Raises HttpParserError if the head is malformed, and HeadTooLarge if it has too many headers."""
    if head.count(b"\n") > _MAX_HEADERS + 2:
        raise HeadTooLarge
    environ = dict(of_connection)
    parts = _Head(environ)
    parser = HttpRequestParser(parts)
    with suppress(HttpParserUpgrade):  # A server may ignore the offer of another protocol.
        parser.feed_data(head if head.isascii() else _quote_target(head))
    url = parse_url(parts.target)
    environ["REQUEST_METHOD"] = parser.get_method().decode()
    environ["PATH_INFO"] = unquote_to_bytes(url.path or b"/").decode("latin-1")
    environ["QUERY_STRING"] = (url.query or b"").decode()
    environ["SERVER_PROTOCOL"] = protocol = f"HTTP/{parser.get_http_version()}"
    if environ.get("HTTP_X_FORWARDED_PROTO") == "https" and environ["REMOTE_ADDR"] in _LOOPBACK:
        environ["wsgi.url_scheme"] = "https"  # A proxy on this machine is believed without TRUSTED_PROXIES.
    environ["wsgi.input"] = body = _open_body(environ, inflow)
    says_close = "close" in environ.get("HTTP_CONNECTION", "").lower()
    return Request(environ, body, protocol == "HTTP/1.1" and not says_close)


def _open_body(environ: WSGIEnvironment, inflow: Inflow) -> Body:
    expects_continue = environ.get("HTTP_EXPECT", "").lower() == "100-continue"
    # llhttp does not check the encoding of a request that offers an upgrade, and lets a length have any leading zeros.
    encoding, length = environ.get("HTTP_TRANSFER_ENCODING"), environ.get("CONTENT_LENGTH", "0")
    if (encoding is not None and encoding.lower() != "chunked") or len(length) > _MAX_LENGTH_DIGITS:
        raise HttpParserError("The body's framing is not supported.")
    if encoding:
        return ChunkedBody(inflow, expects_continue=expects_continue)
    return CountedBody(inflow, int(length), expects_continue=expects_continue)
