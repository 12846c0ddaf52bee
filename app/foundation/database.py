"""The database, and the bare Flask app that gives every kind of process its connection."""

import fcntl
import select
import sys
import termios
from collections.abc import Mapping
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, ClassVar

import psycopg2
import psycopg2.extensions as pq
from flask import Flask
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import BigInteger, DateTime, Engine, MetaData, Text, create_engine, exc, func, text
from sqlalchemy.orm import DeclarativeBase, mapped_column

from app.foundation.runtime import is_under_gevent
from app.foundation.settings import get_settings

MIGRATIONS = Path(__file__).parents[2] / "migrations"

DATABASE_UNAVAILABLE = (
    *(exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError),
    *(psycopg2.OperationalError, psycopg2.InterfaceError, psycopg2.InternalError),
)
"""Failures that may pass: an outage, a failover, a deadlock, a full pool. But see `is_refusal`."""

_APPLICATION_NAME = "hooklane 2"
"""With the version of the storage format, so that `migrate` can tell which processes must stop."""
_AUTOCOMMIT_CONNECTIONS = 8
# A timeout, bad data, a constraint, a limit, a trigger's exception, a lack of memory, an internal error.
_REFUSALS = ("57014", "22", "23", "54", "P0", "53200", "XX")

Id = Annotated[int, mapped_column(primary_key=True, server_default=text("nextval('webhook_ids')"))]
Now = Annotated[datetime, mapped_column(server_default=func.statement_timestamp())]
Count = Annotated[int, mapped_column(server_default="0")]
Flag = Annotated[bool, mapped_column(server_default="false")]


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map: ClassVar = {int: BigInteger, str: Text, datetime: DateTime(timezone=True)}


class View(DeclarativeBase):
    """For what is only read. Migrations do not compare these with the database."""

    type_annotation_map: ClassVar = Base.type_annotation_map


db = SQLAlchemy(metadata=Base.metadata, session_options={"expire_on_commit": False})


def is_refusal(error: BaseException) -> bool:
    """Whether a live server would not do this piece of work, so that less of it, or other work, may succeed."""
    code = getattr(getattr(error, "orig", error), "pgcode", None)
    return code is not None and code.startswith(_REFUSALS)


def try_lock(name: str) -> bool:
    """Whether this transaction is now the only one that does the work called `name`."""
    return bool(db.session.scalar(func.pg_try_advisory_xact_lock(func.hashtext(name)).select()))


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


def limit_database_waits(seconds: float | None) -> None:
    """Give up on a server that has gone silent. Under gevent, other work goes on meanwhile."""
    wait = _yield_to_gevent if is_under_gevent() else _poll

    def wait_for_server(connection: Any) -> None:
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


def _apply_settings(connection: Any, _record: object, settings: Mapping[str, object]) -> None:
    with connection, connection.cursor() as cursor:
        cursor.execute(";".join(f"SET {name} = '{value}'" for name, value in settings.items()))


def _engine_options(kept: int, more: int, **server_settings: object) -> dict[str, Any]:
    seconds = get_settings().database_timeout_seconds
    server_settings |= {
        "statement_timeout": int(seconds * 900),
        # Shorter, so that waiting for someone's lock is never taken for a statement that is too big.
        "lock_timeout": int(seconds * 600),
        # So that a frozen process does not keep its locks.
        "idle_in_transaction_session_timeout": int(seconds * 900),
        "timezone": "UTC",
        "jit": "off",
        "plan_cache_mode": "force_generic_plan",
    }
    return {
        "pool_size": kept,
        "max_overflow": more,
        "pool_timeout": seconds,
        "pool_use_lifo": True,
        "pool_events": [(partial(_apply_settings, settings=server_settings), "connect")],
        "hide_parameters": True,
        "connect_args": {"application_name": _APPLICATION_NAME, "client_encoding": "utf8"},
    }


def connect_database(app: Flask, *, check_connections: bool = True) -> None:
    settings = get_settings()
    app.config["SQLALCHEMY_DATABASE_URI"] = settings.database_url
    app.config["SQLALCHEMY_ENGINE_OPTIONS"] = _engine_options(8, 8) | {"pool_pre_ping": check_connections}
    db.init_app(app)
    limit_database_waits(settings.database_timeout_seconds)


@cache
def autocommit_engine() -> Engine:
    """A pool apart, for the statements that every event passes.

    A queue is often empty when they are planned, and long when they run. So the planner may neither read a whole
    table nor compare every row with every other: they reach rows by `= ANY` or LATERAL, and join the rest by hash.
    Nor may it sort all of a lane's rows, dead ones too, to find the first that an index would give.
    """
    by_index = dict.fromkeys(("enable_seqscan", "enable_bitmapscan", "enable_nestloop", "enable_sort"), "off")
    options = _engine_options(_AUTOCOMMIT_CONNECTIONS, 0, **by_index)
    url = get_settings().database_url
    return create_engine(url, isolation_level="AUTOCOMMIT", pool_reset_on_return=None, **options)


@cache
def background_app() -> Flask:
    """For processes that serve no pages. They try again after a lost connection, so none is checked first."""
    app = Flask("app")
    connect_database(app, check_connections=False)
    return app
