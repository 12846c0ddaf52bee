"""Everything that relies on Celery's undocumented names, each with its reason.

`setup.cfg` caps Celery's version for this module's sake, and `tests/test_library_internals.py` checks each name.
"""

import logging
import math
from contextlib import suppress
from typing import Any

import gevent
from celery import bootsteps
from celery.worker import consumer
from celery.worker.state import maybe_shutdown
from gevent.lock import BoundedSemaphore

from app.foundation.queue import MAX_CONNECTIONS
from app.foundation.redis_client import describe_failure

log = logging.getLogger(__name__)

_RETRY_SECONDS = 2
_EVENT_SECONDS = 0.5
_MAX_LAST_FLUSH_SECONDS = 2
_acknowledging = BoundedSemaphore(MAX_CONNECTIONS // 2)


def _note_failure(error: Exception, _wait: float) -> None:
    log.warning("Waiting for Redis: %s", describe_failure(error))


class Consumer(consumer.Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        """Celery's waits grow to half a minute, which would be added to every long outage. No setting changes them."""
        return conn.ensure_connection(
            _note_failure,
            interval_start=1,
            interval_step=1,
            interval_max=_RETRY_SECONDS,
            callback=maybe_shutdown,
        )

    def call_soon_ack(self, p: Any, *args: Any, **kwargs: Any) -> Any:
        """Limits concurrent acknowledgements. Each takes a connection, and one that finds none free is lost."""
        with _acknowledging:
            return super().call_soon_ack(p, *args, **kwargs)  # type: ignore[misc]  # Newer than the stubs.


class BatchedEvents(bootsteps.StartStopStep):
    """Sends Flower its events in batches, as Celery does by itself for every pool but gevent's.

    Otherwise each task would write to Redis three times, and twice before it may send.
    """

    requires = ("celery.worker.consumer.events:Events",)
    _flusher: "gevent.Greenlet[..., None] | None" = None

    def start(self, parent: Any) -> None:
        events = parent.event_dispatcher
        events.buffer_group, events.buffer_limit = frozenset({"task"}), math.inf
        self._flusher = gevent.spawn(self._flush_forever, events)

    def stop(self, parent: Any) -> None:
        if self._flusher is not None:
            self._flusher.kill(block=False)

    def shutdown(self, parent: Any) -> None:
        """The last tasks have just ended, and their events are still in the buffer."""
        if parent.event_dispatcher:
            with suppress(TimeoutError), gevent.Timeout(_MAX_LAST_FLUSH_SECONDS, TimeoutError):
                parent.event_dispatcher.flush(errors=False)

    def _flush_forever(self, events: Any) -> None:
        while True:
            gevent.sleep(_EVENT_SECONDS)
            events.flush(errors=False)
