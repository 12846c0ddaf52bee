"""The worker's connection to Redis."""

import logging
import math
from typing import Any

import gevent
from celery import bootsteps
from celery.worker import consumer
from celery.worker.state import maybe_shutdown
from gevent.lock import BoundedSemaphore

from app.foundation.queue import MOST_CONNECTIONS
from app.foundation.redis_client import describe_failure

log = logging.getLogger(__name__)

_RETRY_SECONDS = 2
_EVENT_SECONDS = 0.5
_acknowledging = BoundedSemaphore(MOST_CONNECTIONS // 2)


def _note_failure(error: Exception, _wait: float) -> None:
    log.warning("Waiting for Redis: %s", describe_failure(error))


class Consumer(consumer.Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        """Celery's own waits grow to half a minute, which would be added to every long outage."""
        return conn.ensure_connection(
            _note_failure,
            interval_start=1,
            interval_step=1,
            interval_max=_RETRY_SECONDS,
            callback=maybe_shutdown,
        )

    def call_soon_ack(self, p: Any, *args: Any, **kwargs: Any) -> Any:
        """Each task acknowledges on a connection of its own. One that found none free would keep its slot."""
        with _acknowledging:
            return super().call_soon_ack(p, *args, **kwargs)  # type: ignore[misc]  # Newer than the stubs.


class BatchedEvents(bootsteps.StartStopStep):
    """Under gevent, Celery would tell Flower of each task three times, twice before the task may send."""

    requires = ("celery.worker.consumer.events:Events",)
    _flusher: "gevent.Greenlet[..., None] | None" = None

    def start(self, parent: Any) -> None:
        events = parent.event_dispatcher
        events.buffer_group, events.buffer_limit = frozenset({"task"}), math.inf
        self._flusher = gevent.spawn(self._flush_forever, events)

    def stop(self, parent: Any) -> None:
        if self._flusher is not None:
            self._flusher.kill(block=False)

    def _flush_forever(self, events: Any) -> None:
        while True:
            gevent.sleep(_EVENT_SECONDS)
            events.flush(errors=False)
