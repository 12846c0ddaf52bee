"""One connection to PostgreSQL: finding the server that takes writes, and giving up on one that has gone silent."""

import fcntl
import select
import sys
import termios
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import Any, NamedTuple

import psycopg2
import psycopg2.extensions as pq
from sqlalchemy import exc, make_url
from sqlalchemy.dialects.postgresql.psycopg2 import PGDialect_psycopg2

from app.errors import SetupError
from app.foundation.logs import first_line
from app.foundation.runtime import is_under_gevent
from app.foundation.settings import get_settings

_ALWAYS = {
    # `migrate` finds running processes by this name. The number tells them from those of the first release.
    "application_name": "hooklane 2",
    "client_encoding": "utf8",
    "target_session_attrs": "read-write",
}
_FOR_EACH_HOST = ("host", "hostaddr", "port")
_MIN_SHORT_TIMEOUT_SECONDS = 2
_POOLER_ROUNDS = 5

_last_writable: "dict[str, _Host]" = {}
"""The host that last took writes, keyed by the name of the setting that lists it."""


def _short_timeout_seconds() -> int:
    """Return the timeout for operations that a healthy server finishes at once, such as connecting."""
    return max(_MIN_SHORT_TIMEOUT_SECONDS, round(get_settings().database_timeout_seconds / 3))


class Connection(pq.connection):
    def __init__(self, dsn: str, seconds_to_connect: float) -> None:
        self.longest_wait: float | None = seconds_to_connect
        super().__init__(dsn)
        self.longest_wait = get_settings().database_timeout_seconds

    @contextmanager
    def _with_short_timeout(self) -> Iterator[None]:
        usual_wait, self.longest_wait = self.longest_wait, _short_timeout_seconds()
        was_autocommit, self.autocommit = self.autocommit, True
        yield
        self.longest_wait, self.autocommit = usual_wait, was_autocommit

    def ping(self) -> None:
        """Raises OperationalError unless the server answers and takes writes. The connection is unusable then."""
        with self._with_short_timeout(), self.cursor() as cursor:
            cursor.execute("SHOW transaction_read_only")
            if cursor.fetchone() == ("on",):
                raise psycopg2.OperationalError("the server has become read-only")

    def is_known_read_only(self) -> bool:
        """This sends no query, because the server reports the change with its next response."""
        return self.get_parameter_status("default_transaction_read_only") == "on"


def _poll(descriptor: int, is_reading: bool, seconds: float | None) -> None:
    poller = select.poll()
    poller.register(descriptor, select.POLLIN if is_reading else select.POLLOUT)
    if not poller.poll(seconds and seconds * 1000):
        raise TimeoutError


def _yield_to_gevent(descriptor: int, is_reading: bool, seconds: float | None) -> None:
    sockets = sys.modules["gevent.socket"]
    (sockets.wait_read if is_reading else sockets.wait_write)(descriptor, seconds)


def _has_input(descriptor: int) -> bool:
    return any(fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)))


def limit_database_waits() -> None:
    """Give up on a server that has gone silent. Under gevent, other work goes on meanwhile."""
    wait = _yield_to_gevent if is_under_gevent() else _poll

    def wait_for_server(connection: Any) -> None:
        seconds = getattr(connection, "longest_wait", None)
        has_waited = False
        try:
            while (state := connection.poll()) != pq.POLL_OK:
                # A poll takes only a few kilobytes. To yield after each, a busy worker would need seconds for a result.
                if not (has_waited and state == pq.POLL_READ and _has_input(connection.fileno())):
                    wait(connection.fileno(), state == pq.POLL_READ, seconds)
                    has_waited = True
        except TimeoutError:
            raise psycopg2.OperationalError(f"PostgreSQL did not answer within {seconds:g} s") from None

    pq.set_wait_callback(wait_for_server)


def _read_url(setting: str) -> dict[str, Any]:
    seconds, url = _short_timeout_seconds(), getattr(get_settings(), setting.lower())
    # With these, the kernel soon notices that a server's machine is gone, even during a long statement.
    keepalives = {"keepalives_idle": seconds - 1, "keepalives_interval": 1, "tcp_user_timeout": seconds * 1000}
    try:
        _, given = PGDialect_psycopg2().create_connect_args(make_url(url))  # type: ignore[no-untyped-call]
        return dict(pq.parse_dsn(pq.make_dsn(**keepalives | given | _ALWAYS)))
    except (exc.ArgumentError, psycopg2.ProgrammingError) as error:
        raise SetupError(f"{setting}: {first_line(error)}") from None


class _Host(NamedTuple):
    name: str
    dsn: str
    seconds_to_connect: float


def _as_host(options: dict[str, Any]) -> _Host:
    name = options.get("host") or options.get("hostaddr") or "the default host"
    port, chosen_seconds = options.get("port"), options.get("connect_timeout", "")
    seconds = int(chosen_seconds) if chosen_seconds.isdecimal() else 0
    return _Host(f"{name}:{port}" if port else name, pq.make_dsn(**options), seconds or _short_timeout_seconds())


@cache
def _hosts(setting: str) -> list[_Host]:
    """Split the URL by host. In asynchronous mode, libpq would never move on from a host that does not answer."""
    options = _read_url(setting)
    lists = {name: options[name].split(",") for name in _FOR_EACH_HOST if "," in options.get(name, "")}
    each = [dict(zip(lists, values, strict=True)) for values in zip(*lists.values(), strict=False)]
    return [_as_host(options | own) for own in each or [{}]]


def is_behind_pooler() -> bool:
    """Behind a pooler, each transaction may get another session, so no state may be left in a session."""
    return get_settings().database_direct_url is not None


def connect(*, direct: bool = False) -> Connection:
    """Connect to a host that takes writes, trying first the one that last did. With `direct`, bypass any pooler."""
    setting = "DATABASE_DIRECT_URL" if direct and is_behind_pooler() else "DATABASE_URL"
    failures = []
    for host in sorted(_hosts(setting), key=lambda host: host != _last_writable.get(setting)):
        try:
            connection = Connection(host.dsn, host.seconds_to_connect)
        except psycopg2.OperationalError as error:
            failures.append(f"{host.name}: {first_line(error)}")
        else:
            _last_writable[setting] = host
            return connection
    raise psycopg2.OperationalError("; ".join(failures))


def _session_of(connection: Connection) -> int:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        (number,) = cursor.fetchall()[0]
        return int(number)


def shares_sessions() -> bool:
    """Whether a pooler in transaction mode stands where we need a session of our own."""
    with closing(connect(direct=True)) as first:
        first.autocommit = True
        if _session_of(first) == first.info.backend_pid:  # A pooler of any kind makes that number up.
            return False
        with closing(connect(direct=True)) as second:
            second.autocommit = True
            # This order reveals a pooler, whether it reuses the latest session or takes its sessions in turn.
            turns = (first, first, second, second) * _POOLER_ROUNDS
            seen: dict[Connection, set[int]] = {first: set(), second: set()}
            for connection in turns:
                seen[connection].add(_session_of(connection))
            keep_their_own = len(seen[first]) == len(seen[second]) == 1 and seen[first] != seen[second]
            return not keep_their_own
