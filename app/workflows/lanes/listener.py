"""Hearing PostgreSQL's notifications: of lanes that changed or were woken elsewhere, and of the outbox."""

import logging
import select
from typing import Any

import gevent
import psycopg2
from gevent.event import Event
from sqlalchemy import Engine

from app.domain.subscriptions.signals import CHANGED, WOKEN
from app.foundation.database import DATABASE_UNAVAILABLE, background_app
from app.foundation.logs import first_line
from app.workflows import intake
from app.workflows.lanes.dispatcher import Dispatcher

log = logging.getLogger(__name__)

_OUTBOX = "webhook_outbox"
_PING_SECONDS = 5


class Listener:
    def __init__(self, engine: Engine, dispatcher: Dispatcher) -> None:
        self._engine, self._dispatcher = engine, dispatcher
        self._outbox_filled = Event()
        gevent.spawn(self._listen_forever)
        gevent.spawn(self._drain_forever)

    def _listen_forever(self) -> None:
        while True:
            try:
                pooled = self._engine.raw_connection()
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
        connection.autocommit = True
        cursor = connection.cursor()
        cursor.execute(f"LISTEN {CHANGED}; LISTEN {WOKEN}; LISTEN {_OUTBOX}")
        # Anything may have happened while nobody listened.
        self._dispatcher.refresh()
        self._outbox_filled.set()
        while True:
            notices, connection.notifies = connection.notifies, []
            for notice in notices:
                if notice.channel == _OUTBOX:
                    self._outbox_filled.set()
                elif notice.payload.isdecimal():
                    act = self._dispatcher.refresh if notice.channel == CHANGED else self._dispatcher.look_again
                    act(int(notice.payload))
            poller = select.poll()
            poller.register(connection.fileno(), select.POLLIN)
            if poller.poll(_PING_SECONDS * 1000):
                connection.poll()
            else:
                cursor.execute("SELECT")  # A connection that has gone silent fails here.

    def _drain_forever(self) -> None:
        while True:
            self._outbox_filled.wait()
            self._outbox_filled.clear()
            try:
                with background_app().app_context():
                    while intake.drain_outbox():
                        pass
            except Exception as error:
                log.warning("Could not drain the outbox yet: %s", first_line(error))
                gevent.sleep(1)
                self._outbox_filled.set()
