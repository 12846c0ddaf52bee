"""The bytes that come from one client: first a request's head, and then its body."""

import io
import time
from socket import socket
from typing import Any

from httptools import HttpParserError, HttpRequestParser

MAX_HEAD_BYTES = 65_536
_PIECE_BYTES = 65_536
_END_OF_HEAD = b"\r\n\r\n"


class HeadTooLarge(Exception):
    pass


def _count_blanks(received: bytes) -> int:
    return len(received) - len(received.lstrip(b"\r\n"))


class Inflow:
    def __init__(self, client: socket, max_silence_seconds: float) -> None:
        self.client = client
        self._max_silence_seconds = max_silence_seconds
        self._unread = b""

    def read_head(self) -> bytes | None:
        """Return None if the client has closed the connection. Raises TimeoutError if the whole head comes too late."""
        deadline = time.monotonic() + self._max_silence_seconds
        received = self._unread
        # Empty lines before a head count towards its size, or a client could send them for as long as it liked.
        while (end := received.find(_END_OF_HEAD, start := _count_blanks(received), MAX_HEAD_BYTES)) < 0:
            if len(received) >= MAX_HEAD_BYTES:
                raise HeadTooLarge
            if not (piece := self.receive_before(deadline)):
                return None
            received += piece
        end += len(_END_OF_HEAD)
        self._unread = received[end:]
        self.client.settimeout(self._max_silence_seconds)
        return received[start:end]

    def receive_before(self, deadline: float) -> bytes:
        if (seconds_left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        self.client.settimeout(seconds_left)
        return self.client.recv(_PIECE_BYTES)

    def has_unread(self) -> bool:
        return bool(self._unread)

    def read(self, max_bytes: int) -> bytes:
        """Return at least one byte. Raises ConnectionError if the client has closed the connection."""
        received = self._unread or self.client.recv(_PIECE_BYTES)
        if not received:
            raise ConnectionError("The request's body ended early.")
        self._unread = received[max_bytes:]
        return received[:max_bytes]


class Body(io.RawIOBase):
    """A request's body, as WSGI's input stream. Nothing is read from the client until the application asks."""

    def __init__(self, inflow: Inflow, *, expects_continue: bool) -> None:
        self._inflow = inflow
        self._expects_continue = expects_continue

    def leaves_connection_usable(self) -> bool:
        """Whether the next byte from the client is the first of its next request."""
        raise NotImplementedError

    def read_piece(self, max_bytes: int) -> bytes:
        raise NotImplementedError

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self.read_piece(len(buffer))
        buffer[: len(piece)] = piece
        return len(piece)

    def read(self, size: int = -1, /) -> bytes:
        return self.readall() if size < 0 else self.read_piece(size)

    def _receive(self, max_bytes: int) -> bytes:
        if self._expects_continue and not self._inflow.has_unread():
            self._inflow.client.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
        self._expects_continue = False
        return self._inflow.read(max_bytes)


class CountedBody(Body):
    """A body whose length the head has declared."""

    def __init__(self, inflow: Inflow, length: int, *, expects_continue: bool) -> None:
        super().__init__(inflow, expects_continue=expects_continue)
        self._bytes_left = length

    def leaves_connection_usable(self) -> bool:
        return not self._bytes_left

    def read_piece(self, max_bytes: int) -> bytes:
        if not self._bytes_left or not max_bytes:
            return b""
        piece = self._receive(min(max_bytes, self._bytes_left))
        self._bytes_left -= len(piece)
        return piece


class _Chunks:
    """Collects the content of a chunked body. llhttp calls the methods whose names begin with `on_`."""

    def __init__(self) -> None:
        self.content = bytearray()
        self.is_complete = False

    def on_message_begin(self) -> None:
        if self.is_complete:
            raise ValueError("Another request follows.")

    def on_body(self, piece: bytes) -> None:
        self.content += piece

    def on_message_complete(self) -> None:
        self.is_complete = True


class ChunkedBody(Body):
    def __init__(self, inflow: Inflow, *, expects_continue: bool) -> None:
        super().__init__(inflow, expects_continue=expects_continue)
        self._chunks = _Chunks()
        self._has_read_too_far = False
        # The real head may ask for an upgrade, as Java's client does, and llhttp would then stop before the body.
        self._parser = HttpRequestParser(self._chunks)
        self._parser.feed_data(b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n")

    def leaves_connection_usable(self) -> bool:
        # llhttp does not say where the body ended, so the client must repeat a request that came right behind it.
        return self._chunks.is_complete and not self._has_read_too_far

    def read_piece(self, max_bytes: int) -> bytes:
        chunks, bytes_without_content = self._chunks, 0
        while not chunks.content and not chunks.is_complete:
            if bytes_without_content > MAX_HEAD_BYTES:
                raise ConnectionError("The request's trailers are too large.")
            received = self._receive(_PIECE_BYTES)
            bytes_without_content += len(received)
            try:
                self._parser.feed_data(received)
            except HttpParserError as error:
                if not chunks.is_complete:
                    raise ConnectionError("The request's chunks are malformed.") from error
                self._has_read_too_far = True
        piece = bytes(chunks.content[:max_bytes])
        del chunks.content[:max_bytes]
        return piece
