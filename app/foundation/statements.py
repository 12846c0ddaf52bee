"""Named statements in `.sql` files, and running them at little cost.

In such a file `-- name: x` begins a statement, `{{x}}` stands for one that came before, and `%(x)s` is a parameter.
Semicolons stand only between statements. Rows come back as named tuples.
"""

import hashlib
import math
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import psycopg2
from psycopg2.errors import DiskFull, InvalidSqlStatementName, QueryCanceled
from psycopg2.extras import NamedTupleCursor

from app.foundation import jsontext
from app.foundation.connections import is_behind_pooler
from app.foundation.database import Interrupted, autocommit_engine, db, statement_timeout_seconds, transaction_set_up
from app.foundation.logs import first_line

_PARAMETER = re.compile(r"%\((\w+)\)s")
_SLOW_SECONDS = 0.05
_PLAN_SECONDS = 2
"""After a slow statement, plans that are this old are made again: they may have suited an empty table."""

disk_full_at = -math.inf
"""When a statement of this process last found no room."""
_lock_timeout = ContextVar("lock_timeout", default="")
"""The SQL that `limit_lock_waits` puts before each statement."""


class Runner(Protocol):
    def __call__(self, sql: str, /, **parameters: object) -> list[Any]:
        """Return the rows of the last statement in `sql`."""


def read_statements(path: Path, *shared: Mapping[str, str]) -> dict[str, str]:
    """Return a file's statements by name. `shared` holds other files' statements, which this file may include."""
    known = {name: sql for statements in shared for name, sql in statements.items()}
    _, *pieces = re.split(r"^-- name: (\w+)$", path.read_text(), flags=re.MULTILINE)
    for name, text in zip(pieces[::2], pieces[1::2], strict=True):
        sql = re.sub(r"--.*", "", text).strip()
        known[name] = re.sub(r"\{\{(\w+)\}\}", lambda found: known[found[1]], sql)
    return known


def as_rows(rows: object) -> str:
    """Encode rows as one parameter for `json_to_recordset`, which is far cheaper than a parameter for each value."""
    return jsontext.dumps(rows).decode()


def as_array(numbers: Iterable[float]) -> str:
    return f"{{{','.join(map(str, numbers))}}}"


@contextmanager
def limit_lock_waits(seconds: float | None) -> Iterator[None]:
    """Within the block, `run_alone` and `transaction` wait this long for a lock. None is the session's usual limit."""
    token = _lock_timeout.set("" if seconds is None else f"SET LOCAL lock_timeout = {int(seconds * 1000)};")
    try:
        yield
    finally:
        _lock_timeout.reset(token)


def execute(connection: Any, sql: str, parameters: Mapping[str, object] | None = None) -> list[Any]:
    global disk_full_at
    cursor, started_at = connection.cursor(cursor_factory=NamedTupleCursor), time.monotonic()
    try:
        cursor.execute(sql, parameters)
    except DiskFull:
        disk_full_at = time.monotonic()
        raise
    except QueryCanceled as error:
        # A timeout and a DBA's cancel have the same code, and messages that may be in any language.
        if time.monotonic() - started_at < statement_timeout_seconds():
            raise Interrupted(first_line(error)) from None
        raise
    return cursor.fetchall() if cursor.description else []


def run_in_session(sql: str, /, **parameters: object) -> list[Any]:
    """Run `sql` in the transaction of `db.session`."""
    result = db.session.connection().exec_driver_sql(sql, parameters)
    return list(result) if result.returns_rows else []


@cache
def _split(sql: str) -> tuple[dict[str, str], str]:
    """Return the PREPARE statements by name, and the SQL that executes them. A name is the same in every process."""
    preparations, calls = {}, []
    for statement in filter(None, map(str.strip, sql.split(";"))):
        if statement.startswith("SET "):
            calls.append(statement)
            continue
        name = f"hooklane_{hashlib.sha256(statement.encode()).hexdigest()[:20]}"
        parameters = list(dict.fromkeys(_PARAMETER.findall(statement)))
        for number, parameter in enumerate(parameters, 1):
            statement = statement.replace(f"%({parameter})s", f"${number}")
        preparations[name] = f"PREPARE {name} AS {statement}"
        arguments = ", ".join(f"%({parameter})s" for parameter in parameters)
        calls.append(f"EXECUTE {name}({arguments})" if arguments else f"EXECUTE {name}")
    return preparations, ";".join(calls)


class _Connection:
    """A connection from the autocommit pool. It prepares statements, since planning costs far more than executing."""

    def __init__(self) -> None:
        self._pooled = autocommit_engine().raw_connection()
        self.driver: Any = self._pooled.driver_connection
        self._notes = self._pooled.info

    def begin(self) -> None:
        if not is_behind_pooler():
            execute(self.driver, "BEGIN")
            return
        begin = f"BEGIN;{transaction_set_up(by_index=True)}SELECT name FROM pg_prepared_statements"
        self._notes["prepared"] = {row.name for row in execute(self.driver, begin)}

    def run(self, sql: str, /, **parameters: object) -> list[Any]:
        preparations, calls = _split(sql)
        prepared = self._notes.setdefault("prepared", set())
        for name, preparation in preparations.items():
            if name not in prepared:
                execute(self.driver, preparation)
                prepared.add(name)
        return self.call(_lock_timeout.get() + calls, parameters)

    def call(self, calls: str, parameters: Mapping[str, object]) -> list[Any]:
        started_at = time.monotonic()
        if self._notes.get("was_slow") and started_at - self._notes.get("planned_at", 0) > _PLAN_SECONDS:
            self._notes["planned_at"], calls = started_at, f"DISCARD PLANS;{calls}"
        self._notes["was_slow"] = True
        rows = execute(self.driver, calls, parameters)
        self._notes["was_slow"] = time.monotonic() - started_at > _SLOW_SECONDS
        return rows

    def close(self) -> None:
        """Return the connection to the pool, unless it is broken or still in a transaction."""
        if self.driver.get_transaction_status() == psycopg2.extensions.TRANSACTION_STATUS_IDLE:
            self._pooled.close()
        else:
            self._pooled.invalidate()


def run_alone(sql: str, /, **parameters: object) -> list[Any]:
    """Run `sql` as one transaction in one round trip, so that a process that freezes holds no lock."""
    connection = _Connection()
    try:
        if not is_behind_pooler():
            return connection.run(sql, **parameters)
        with suppress(InvalidSqlStatementName):  # The pooler's session may not have prepared them yet.
            return connection.call(transaction_set_up(by_index=True) + _lock_timeout.get() + _split(sql)[1], parameters)
    finally:
        connection.close()
    with transaction() as run:
        return run(sql, **parameters)


@contextmanager
def transaction() -> Iterator[Runner]:
    """Commits at the end of the block, unless it raises."""
    connection = _Connection()
    try:
        connection.begin()
        yield connection.run
        execute(connection.driver, "COMMIT")
    finally:
        if not connection.driver.closed and connection.driver.get_transaction_status():
            with suppress(psycopg2.Error):
                execute(connection.driver, "ROLLBACK")
        connection.close()
