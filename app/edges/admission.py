"""Admission control: it decides which requests are served now, which wait a moment, and which are refused.

A request takes a slot only once its whole body has come, so a client that stalls holds nothing that others need.
"""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from wsgiref.types import InputStream, WSGIEnvironment

from flask import Flask, Request, g, request
from werkzeug.exceptions import ClientDisconnected, RequestEntityTooLarge, RequestTimeout, ServiceUnavailable
from werkzeug.wsgi import get_input_stream

from app.foundation.runtime import time_limit
from app.foundation.settings import get_settings

_MAX_BATCH_BYTES = 16 * 1_048_576
_MAX_PUBLIC_BYTES = 1_048_576
MAX_SMALL_BYTES = 65_536
_MAX_FULL_BODIES_IN_MEMORY = 8
_MAX_WAIT_SECONDS = 2
_PROBE_ENDPOINTS = ("health.healthz", "health.readyz")
_SINGLE_EVENT_ENDPOINTS = ("events.publish_event", "mdp.trigger_event", "mdp.trigger_event_as_admin")
_PULL_ENDPOINTS = ("partner_api.pull_deliveries", "partner_api.acknowledge_deliveries")
_PUBLIC_BLUEPRINTS = ("portal", "brand", "partner_api", None)
"""None stands for a path that has no route."""


class _TooSlow(RequestTimeout):
    description = "The request's body did not come within WEB_BODY_TIMEOUT_SECONDS."


class _EndedEarly(ClientDisconnected):
    description = "The request's body ended early."


def _too_busy() -> ServiceUnavailable:
    return ServiceUnavailable("The server has more requests than it can take; try again shortly.", retry_after=1)


def _read_exactly(stream: InputStream, length: int) -> bytes:
    body = b""
    with suppress(OSError):
        while len(body) < length and (piece := stream.read(length - len(body))):
            body += piece
    if len(body) < length:
        raise _EndedEarly
    return body


class _Queue:
    """Serves up to `served` requests at a time, and lets up to `waiting` more wait for a slot."""

    def __init__(self, served: int, waiting: int) -> None:
        self._slots = threading.Semaphore(served)
        self._max_length = served + waiting
        self._length = 0

    def check_room(self) -> None:
        if self._length >= self._max_length:
            raise _too_busy()

    def enter(self) -> None:
        self.check_room()
        self._length += 1
        if not self._slots.acquire(timeout=_MAX_WAIT_SECONDS):
            self._length -= 1
            raise _too_busy()

    def leave(self) -> None:
        self._length -= 1
        self._slots.release()


class _Memory:
    """Room for the large bodies of one kind of client, each of up to `max_bytes`."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.free_bytes = _MAX_FULL_BODIES_IN_MEMORY * max_bytes


@dataclass(slots=True)
class _Held:
    """The slot and the memory that one request holds until it ends."""

    memory: _Memory
    queue: _Queue | None = None
    size: int = 0

    def reserve(self, size: int) -> None:
        if size > self.memory.free_bytes:
            raise _too_busy()
        self.memory.free_bytes -= size
        self.size += size

    def enter(self, queue: _Queue) -> None:
        queue.enter()
        self.queue = queue

    def leave(self) -> None:
        if self.queue:
            self.queue.leave()
        self.queue = None


def _receive(incoming: Request, held: _Held) -> bytes:
    max_bytes = incoming.max_content_length = held.memory.max_bytes
    # One extra byte is allowed, to tell a chunked body that ends at the limit from one that goes on.
    stream = get_input_stream(incoming.environ, max_content_length=max_bytes + 1)
    declared, body = incoming.content_length, bytearray()
    while len(body) != declared and (piece := stream.read(MAX_SMALL_BYTES)):
        body += piece
        if len(body) > max_bytes:
            raise RequestEntityTooLarge
        if len(body) > MAX_SMALL_BYTES:
            held.reserve(len(piece))
    if declared is not None and len(body) < declared:
        raise _EndedEarly
    return bytes(body)


@contextmanager
def giving_way() -> Iterator[None]:
    """Free the current request's slot, if it has one, while the request waits for something else."""
    held: _Held | None = g.get("held_by_request")
    queue = held.queue if held else None
    if held:
        held.leave()
    yield
    if held and queue:
        held.enter(queue)


class Admission:
    """The public side has memory of its own and no costly slots, so it cannot keep a publisher's batch out."""

    def __init__(self, max_bytes: int) -> None:
        self._operators_memory = _Memory(max_bytes)
        self._public_memory = _Memory(_MAX_PUBLIC_BYTES)
        self._pulls_memory = _Memory(MAX_SMALL_BYTES)
        self._single_events = _Queue(served=256, waiting=256)
        self._costly = _Queue(served=4, waiting=64)
        self._others = _Queue(served=16, waiting=128)
        # Most pulls only wait for an event, and their workflow limits how many use the database at once.
        self._pulls = _Queue(served=3000, waiting=0)

    def admit(self) -> None:
        incoming: Request = request._get_current_object()  # type: ignore[attr-defined]
        if incoming.endpoint in _PROBE_ENDPOINTS:
            return
        held = g.held_by_request = _Held(self._memory_for(incoming))
        self._queue_for(incoming, incoming.content_length or 0).check_room()
        with time_limit(get_settings().web_body_timeout_seconds, _TooSlow):
            body = _receive(incoming, held)
        incoming.stream = io.BytesIO(body)
        held.enter(self._queue_for(incoming, len(body)))

    def release(self, _error: BaseException | None) -> None:
        held: _Held | None = g.pop("held_by_request", None)
        if held:
            held.memory.free_bytes += held.size
            held.leave()

    @contextmanager
    def admit_small_event(self, environ: WSGIEnvironment, length: int) -> Iterator[bytes]:
        """Yield the body, and hold a slot meanwhile. This is for the short path, which has no Flask request."""
        self._single_events.check_room()
        with time_limit(get_settings().web_body_timeout_seconds, _TooSlow):
            body = _read_exactly(environ["wsgi.input"], length)
        self._single_events.enter()
        try:
            yield body
        finally:
            self._single_events.leave()

    def _memory_for(self, incoming: Request) -> _Memory:
        if incoming.endpoint in _PULL_ENDPOINTS:
            return self._pulls_memory
        return self._public_memory if incoming.blueprint in _PUBLIC_BLUEPRINTS else self._operators_memory

    def _queue_for(self, incoming: Request, size: int) -> _Queue:
        endpoint = incoming.endpoint
        if incoming.blueprint in _PUBLIC_BLUEPRINTS:
            return self._pulls if endpoint in _PULL_ENDPOINTS else self._others
        if size > MAX_SMALL_BYTES or endpoint == "events.publish_batch":
            return self._costly
        return self._single_events if endpoint in _SINGLE_EVENT_ENDPOINTS else self._others


def register(app: Flask) -> Admission:
    """Call this after the token check is registered, so that the body of an unauthenticated request is never read."""
    max_bytes = max(_MAX_BATCH_BYTES, 2 * get_settings().webhook_max_event_bytes)
    app.config["MAX_CONTENT_LENGTH"] = max_bytes
    admission = Admission(max_bytes)
    app.before_request(admission.admit)
    app.teardown_request(admission.release)
    return admission
