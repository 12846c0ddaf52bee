"""Listening to PostgreSQL's notifications, under gevent."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

import gevent
import psycopg2
from gevent.socket import wait_read

from app.foundation.database import DATABASE_UNAVAILABLE, open_session
from app.foundation.logs import first_line
from app.foundation.statements import execute

log = logging.getLogger(__name__)

_PING_SECONDS = 5


class Listening:
    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def run(self, sql: str, /, **parameters: object) -> list[Any]:
        """Run `sql`. Afterwards, `take` has every notification that was sent before the statement began."""
        return execute(self._connection, sql, parameters)

    def take(self) -> list[Any]:
        notices: list[Any] = self._connection.notifies
        self._connection.notifies = []
        return notices

    def wait(self, seconds: float = math.inf) -> bool:
        """Block until a notification has arrived. Return False if none has, soon after `seconds`."""
        deadline = time.monotonic() + seconds
        while not self._connection.notifies and time.monotonic() < deadline:
            try:
                wait_read(self._connection.fileno(), _PING_SECONDS)
            except TimeoutError:
                self._connection.ping()  # Nothing will come from a server that is gone, or no longer the primary.
            else:
                self._connection.poll()
        return bool(self._connection.notifies)


def listen(channels: Sequence[str], on_connect: Callable[[Listening], None]) -> None:
    """Listen until `on_connect` returns.

    It is called for each new connection, and must assume that it has missed earlier notifications.
    """
    while True:
        try:
            with closing(open_session(by_index=True)) as connection:
                connection.autocommit = True
                listening = Listening(connection)
                listening.run(";".join(f"LISTEN {channel}" for channel in channels))
                return on_connect(listening)
        except (*DATABASE_UNAVAILABLE, psycopg2.Error, OSError) as error:
            log.warning("Not listening to PostgreSQL for now: %s", first_line(error))
            gevent.sleep(1)
