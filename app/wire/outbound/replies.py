"""Reading replies from one socket.

llhttp reads a well-formed reply quickly. A reply that llhttp refuses is parsed again from its first byte by
http.client, which is slower but more lenient.
"""

import http.client
import io
import socket
from collections.abc import Iterable
from typing import Any, Self, cast

import httptools

MAX_REPLY_BYTES = 65_536

_READ_BYTES = 65_536
# llhttp has no limits of its own. Past this size http.client takes over, and allows 100 headers of 64 KiB each.
_MAX_LLHTTP_BYTES = 2 * MAX_REPLY_BYTES
_MAX_INTERIM_REPLIES = 100
_REPLY_START = b"HTTP/"
_SWITCHING_PROTOCOLS = 101


def _is_interim(status: int) -> bool:
    return 100 <= status < 200 and status != _SWITCHING_PROTOCOLS


def _merge(lines: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Join the values of a repeated header, under the first spelling of its name."""
    headers: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for name, value in lines:
        name = spellings.setdefault(name.lower(), name)
        value = value.strip(" \t")
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers


def _unfold(value: str) -> str:
    lines = value.replace("\0", " ").replace("\r", "").split("\n")
    return " ".join(line.strip(" \t") for line in lines)


class _Rewound(io.RawIOBase):
    """A socket's stream from the start of the reply: first the bytes that were already received, then the rest."""

    def __init__(self, received: bytes, sock: socket.socket) -> None:
        self._received = io.BytesIO(received)
        self._sock = sock

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._received.readinto(buffer) or self._sock.recv_into(buffer, len(buffer))


class _SharedStream(io.BufferedReader):
    """Stands in for the socket that http.client reads. Interim replies and the final reply share its buffer."""

    def makefile(self, _mode: str) -> Self:
        return self

    def close(self) -> None:
        """The stream stays open when an interim reply is discarded."""


def _read_final_head(stream: _SharedStream) -> http.client.HTTPResponse:
    """http.client skips a 100 by itself, but takes a 102 or a 103 for the final reply."""
    for _ in range(_MAX_INTERIM_REPLIES):
        response = http.client.HTTPResponse(cast(socket.socket, stream), method="POST")
        response.begin()
        if not _is_interim(response.status):
            return response
    raise http.client.HTTPException("too many interim replies")


class ReplyReader:
    """For each reply, call `read_head`, `read_body` and `clear`. llhttp calls the `on_` methods."""

    def __init__(self, sock: socket.socket) -> None:
        self._sock = sock
        self._parser = httptools.HttpResponseParser(self)
        self.clear()

    def clear(self) -> None:
        self.status = 0
        self.headers: dict[str, str] = {}
        self.body = b""
        self.leaves_connection_usable = False
        self._received = b""
        self._header_lines: list[tuple[str, str]] = []
        self._is_complete = False
        self._lenient: http.client.HTTPResponse | None = None

    def close(self) -> None:
        # The parser refers back to this reader, and that cycle would keep the buffers until a full collection.
        del self._parser

    def read_head(self, *, follows_a_reply: bool) -> None:
        """Set `status` and `headers`, or raise HTTPException or OSError if no reply arrives."""
        data = self._sock.recv(_READ_BYTES)
        if follows_a_reply and not data.startswith(_REPLY_START):
            data = self._skip_stray_bytes(data)
        while self._parse(data):
            if self.status:
                return
            data = self._sock.recv(_READ_BYTES)
        self._start_again_leniently()

    def read_body(self) -> None:
        """Fill `body` up to the limit. If the read is interrupted, `body` keeps the bytes that had arrived."""
        while not self._is_complete and len(self.body) < MAX_REPLY_BYTES:
            if self._lenient:
                data = self._lenient.read1(MAX_REPLY_BYTES - len(self.body))
                self.on_body(data)
            else:
                data = self._sock.recv(_READ_BYTES)
                if data and not self._parse(data):
                    self._start_again_leniently()
            if not data:
                return

    def _skip_stray_bytes(self, data: bytes) -> bytes:
        """Drop bytes that trail the previous reply, such as the body of a 204. Return b"" if the socket closed."""
        skipped = data
        while data and _REPLY_START not in skipped:
            if len(skipped) > _MAX_LLHTTP_BYTES:
                raise http.client.BadStatusLine("")
            data = self._sock.recv(_READ_BYTES)
            skipped += data
        return skipped[skipped.index(_REPLY_START) :] if data else b""

    def _parse(self, data: bytes) -> bool:
        """Return whether llhttp accepts `data` as the next part of the reply."""
        self._received += data
        if not data or len(self._received) > _MAX_LLHTTP_BYTES:
            return False
        try:
            self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            self.leaves_connection_usable = False
            return self._is_complete
        return True

    def _start_again_leniently(self) -> None:
        response = _read_final_head(_SharedStream(_Rewound(self._received, self._sock)))
        self._lenient = response
        self.status = response.status
        self.headers = _merge((name, _unfold(value)) for name, value in response.getheaders())
        self.body = b""

    def on_message_begin(self) -> None:
        self._header_lines = []
        self.leaves_connection_usable = False  # This message may be a second reply to the same request.

    def on_header(self, name: bytes, value: bytes) -> None:
        self._header_lines.append((name.decode("latin-1"), value.decode("latin-1")))

    def on_headers_complete(self) -> None:
        status = self._parser.get_status_code()
        if status < 100:
            raise ValueError("not a status")  # httptools turns this into an HttpParserError.
        if not self.status and not _is_interim(status):
            self.status = status
            self.headers = _merge(self._header_lines)

    def on_body(self, data: bytes) -> None:
        if self.status and not self._is_complete:
            self.body += data[: MAX_REPLY_BYTES - len(self.body)]

    def on_message_complete(self) -> None:
        if self.status and not self._is_complete:
            self._is_complete = True
            self.leaves_connection_usable = self.status != _SWITCHING_PROTOCOLS and self._parser.should_keep_alive()
