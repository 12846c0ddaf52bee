"""Hearing PostgreSQL's notifications: of new work on our lanes, of lanes that changed, and of the outbox."""

import logging
import time
from contextlib import suppress
from typing import Any

import gevent
import psycopg2
from gevent.event import Event
from gevent.socket import wait_read

from app.domain.subscriptions.signals import CHANGED
from app.foundation.database import DATABASE_UNAVAILABLE, autocommit_engine
from app.foundation.logs import first_line
from app.workflows.intake.outbox import OUTBOX_CHANNEL, drain_outbox
from app.workflows.lanes.dispatcher import Dispatcher
from app.workflows.lanes.scheduling.values import Tier, WakeUp
from app.workflows.lanes.statements import OWNER
from app.workflows.wake_ups import channel_of, read_nudge

log = logging.getLogger(__name__)

_PING_SECONDS = 5


class OutboxDrainer:
    def __init__(self) -> None:
        self._is_filled = Event()
        self._first_id: int | None = None
        self._waiting_since: float | None = None
        self._error: str | None = None
        gevent.spawn(self._drain_forever)

    def drain_from(self, first_id: int) -> None:
        self._first_id = first_id if self._first_id is None else min(first_id, self._first_id)
        self._is_filled.set()

    def describe(self) -> dict[str, object]:
        """For the worker's heartbeat."""
        stalled_seconds = time.monotonic() - self._waiting_since if self._waiting_since else 0
        return {"stalled_seconds": stalled_seconds, "outbox_error": self._error}

    def _drain_forever(self) -> None:
        while self._is_filled.wait():
            self._is_filled.clear()
            first_id, self._first_id = self._first_id or 0, None
            self._waiting_since = self._waiting_since or time.monotonic()
            try:
                for _ in drain_outbox(first_id):
                    self._waiting_since = time.monotonic()
                self._waiting_since = self._error = None
            except Exception as error:
                self._error = f"Could not drain the outbox yet: {first_line(error)}"
                log.warning("%s", self._error)
                gevent.sleep(1)
                self.drain_from(first_id)


class Listener:
    def __init__(self, dispatcher: Dispatcher, outbox: OutboxDrainer) -> None:
        self._dispatcher, self._outbox = dispatcher, outbox
        gevent.spawn(self._listen_forever)

    def _listen_forever(self) -> None:
        while True:
            try:
                pooled = autocommit_engine().raw_connection()
                connection = pooled.driver_connection
                pooled.detach()
                try:
                    self._listen(connection)
                finally:
                    pooled.invalidate()
            except (*DATABASE_UNAVAILABLE, psycopg2.Error, OSError) as error:
                log.warning("Not listening to PostgreSQL for now: %s", first_line(error))
                gevent.sleep(1)

    def _listen(self, connection: Any) -> None:
        cursor = connection.cursor()
        cursor.execute(f"LISTEN {CHANGED}; LISTEN {OUTBOX_CHANNEL}; LISTEN {channel_of(OWNER)}")
        # Anything may have happened while nobody listened.
        self._dispatcher.refresh_all()
        self._outbox.drain_from(0)
        while True:
            notices, connection.notifies = connection.notifies, []
            for notice in notices:
                with suppress(ValueError):  # Anyone who can connect can notify.
                    self._hear(notice.channel, notice.payload)
            try:
                wait_read(connection.fileno(), _PING_SECONDS)
            except TimeoutError:
                cursor.execute("SELECT")  # A connection that has gone silent fails here.
            else:
                connection.poll()

    def _hear(self, channel: str, payload: str) -> None:
        if channel == OUTBOX_CHANNEL:
            self._outbox.drain_from(int(payload or 0))
        elif channel == CHANGED:
            self._dispatcher.wake([WakeUp(int(payload), has_changed=True)])
        else:
            lane_ids, since = read_nudge(payload)
            if since is None:
                self._dispatcher.wake(map(WakeUp, lane_ids))
            else:
                self._dispatcher.wake(WakeUp(lane_id, Tier.LIVE, since, is_new_traffic=True) for lane_id in lane_ids)
