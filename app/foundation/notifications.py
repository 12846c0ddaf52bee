"""Listening to PostgreSQL's notifications, under gevent."""

import logging
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any, NoReturn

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

    def wait(self) -> None:
        """Block until a notification has arrived."""
        while not self._connection.notifies:
            try:
                wait_read(self._connection.fileno(), _PING_SECONDS)
            except TimeoutError:
                self._connection.ping()  # Nothing will come from a server that is gone, or no longer the primary.
            else:
                self._connection.poll()


def listen_forever(channels: Sequence[str], on_connect: Callable[[Listening], None]) -> NoReturn:
    """`on_connect` is called for each new connection, and must assume that it has missed earlier notifications."""
    while True:
        try:
            with closing(open_session(by_index=True)) as connection:
                connection.autocommit = True
                listening = Listening(connection)
                listening.run(";".join(f"LISTEN {channel}" for channel in channels))
                on_connect(listening)
        except (*DATABASE_UNAVAILABLE, psycopg2.Error, OSError) as error:
            log.warning("Not listening to PostgreSQL for now: %s", first_line(error))
            gevent.sleep(1)
