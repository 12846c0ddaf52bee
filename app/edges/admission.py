"""Which requests are served now, which wait a moment, and which are turned away.

A request takes a place only once its whole body has come, so a client that stalls holds nothing that others need.
"""

import io
import threading
from dataclasses import dataclass

from flask import Flask, Request, g, request
from werkzeug.exceptions import ClientDisconnected, RequestEntityTooLarge, RequestTimeout, ServiceUnavailable
from werkzeug.wsgi import get_input_stream

from app.foundation.runtime import time_limit
from app.foundation.settings import get_settings

_BATCH_BYTES = 16 * 1_048_576
_SMALL_BYTES = 65_536
_LARGEST_BODIES_IN_MEMORY = 8
_WAIT_SECONDS = 2
_PROBES = ("health.healthz", "health.readyz")
_SHARING_COMMITS = ("events.publish_event", "mdp.trigger_event", "mdp.trigger_event_as_admin")


class _TooSlow(RequestTimeout):
    description = "The request's body did not come within WEB_BODY_TIMEOUT_SECONDS."


def _too_busy() -> ServiceUnavailable:
    return ServiceUnavailable("Hooklane has more requests than it can take; try again shortly.", retry_after=1)


class _Line:
    """So many requests are served at a time, and so many more may wait."""

    def __init__(self, served: int, waiting: int) -> None:
        self._places = threading.Semaphore(served)
        self._most = served + waiting
        self._length = 0

    def check_room(self) -> None:
        if self._length >= self._most:
            raise _too_busy()

    def enter(self) -> None:
        self.check_room()
        self._length += 1
        if not self._places.acquire(timeout=_WAIT_SECONDS):
            self._length -= 1
            raise _too_busy()

    def leave(self) -> None:
        self._length -= 1
        self._places.release()


@dataclass(slots=True)
class _Held:
    """What one request must give back."""

    line: _Line | None = None
    size: int = 0


class _Admission:
    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._free_bytes = _LARGEST_BODIES_IN_MEMORY * most_bytes
        self._single_events = _Line(served=256, waiting=256)
        self._costly = _Line(served=4, waiting=64)
        self._others = _Line(served=16, waiting=128)

    def admit(self) -> None:
        arrived: Request = request._get_current_object()  # type: ignore[attr-defined]
        if arrived.endpoint in _PROBES:
            return
        held = g.held_by_request = _Held()
        self._line_for(arrived.endpoint, arrived.content_length or 0).check_room()
        with time_limit(get_settings().web_body_timeout_seconds, _TooSlow):
            body = self._receive(arrived, held)
        arrived.stream = io.BytesIO(body)
        line = self._line_for(arrived.endpoint, len(body))
        line.enter()
        held.line = line

    def let_go(self, _error: BaseException | None) -> None:
        held: _Held = g.pop("held_by_request", _Held())
        self._free_bytes += held.size
        if held.line:
            held.line.leave()

    def _line_for(self, endpoint: str | None, size: int) -> _Line:
        if size > _SMALL_BYTES or endpoint == "events.publish_batch":
            return self._costly
        return self._single_events if endpoint in _SHARING_COMMITS else self._others

    def _receive(self, arrived: Request, held: _Held) -> bytes:
        # One byte more, to tell a chunked body that ends at the limit from one that goes on.
        stream = get_input_stream(arrived.environ, max_content_length=self._most_bytes + 1)
        declared, body = arrived.content_length, bytearray()
        while len(body) != declared and (piece := stream.read(_SMALL_BYTES)):
            body += piece
            if len(body) > self._most_bytes:
                raise RequestEntityTooLarge
            if len(body) > _SMALL_BYTES:
                self._reserve(len(piece), held)
        if declared is not None and len(body) < declared:
            raise ClientDisconnected("The request's body ended early.")
        return bytes(body)

    def _reserve(self, size: int, held: _Held) -> None:
        if size > self._free_bytes:
            raise _too_busy()
        self._free_bytes -= size
        held.size += size


def register(app: Flask) -> None:
    """After the check of tokens, so that a stranger's body is not read."""
    most_bytes = max(_BATCH_BYTES, 2 * get_settings().webhook_max_event_bytes)
    app.config["MAX_CONTENT_LENGTH"] = most_bytes
    admission = _Admission(most_bytes)
    app.before_request(admission.admit)
    app.teardown_request(admission.let_go)
