"""The worker's connection to Redis."""

import logging
from typing import Any

from celery.worker import consumer
from celery.worker.state import maybe_shutdown

from app.logs import first_line

log = logging.getLogger(__name__)

_RETRY_SECONDS = 2


def _note_failure(error: Exception, _wait: float) -> None:
    log.warning("Waiting for Redis: %s", first_line(error))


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
