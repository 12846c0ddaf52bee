"""The database, and the bare Flask app that gives every kind of process its connection."""

import time
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, ClassVar

import psycopg2
from flask import Flask
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import BigInteger, DateTime, Engine, MetaData, Text, create_engine, event, exc, func, text
from sqlalchemy.orm import DeclarativeBase, mapped_column

from app.foundation.connections import Connection, connect, is_behind_pooler, limit_database_waits
from app.foundation.settings import get_settings

MIGRATIONS = Path(__file__).parents[2] / "migrations"

DATABASE_UNAVAILABLE = (
    *(exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError),
    *(psycopg2.OperationalError, psycopg2.InterfaceError, psycopg2.InternalError),
)
"""Failures that may pass: an outage, a failover, a deadlock, a full pool. See `is_outage` and `is_refusal`."""

_DIALECT = "postgresql+psycopg2://"
"""SQLAlchemy needs only the URL's scheme, because `connect` chooses the server."""
_AUTOCOMMIT_CONNECTIONS = 8
# A timeout, bad data, a constraint, a limit, a trigger's exception, a lack of memory, an internal error.
_REFUSALS = ("57014", "22", "23", "54", "P0", "53200", "XX")
# A broken connection, a server that is stopping or starting, one that is read-only, one with no connection to spare.
_OUTAGES = ("08", "57P", "25006", "53300")
_CANCELLED = "57014"
_REASONS = {
    "55P03": "another connection holds a lock that it needs",
    "40P01": "it met a deadlock, and can be tried again",
    "53100": "its disk is full",
    _CANCELLED: "the statement was cancelled, or took too long",
}
_TRUSTED_SECONDS = 1
"""A connection that has been idle for longer than this is pinged before use, because the server may have restarted."""
# With these, the server ends the sessions of a machine that is gone within a minute, and not after hours.
_KEEPALIVES = {"tcp_keepalives_idle": "30s", "tcp_keepalives_interval": "10s", "tcp_user_timeout": "60s"}
# The server may be a replica that was promoted a moment ago. Before the migration there is nothing to call.
_ADVANCE_IDS = """
    DO $$ BEGIN IF to_regclass('webhook_ids_server') IS NOT NULL THEN PERFORM webhook_advance_ids(); END IF; END $$"""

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
    """The base of read-only models. Alembic does not compare these with the database."""

    type_annotation_map: ClassVar = Base.type_annotation_map


db = SQLAlchemy(metadata=Base.metadata, session_options={"expire_on_commit": False})


class Interrupted(psycopg2.OperationalError):
    """A statement was stopped for a reason that lies outside of it, so the same statement may succeed later."""


def statement_timeout_seconds() -> float:
    return int(get_settings().database_timeout_seconds * 900) / 1000


def is_outage(error: BaseException) -> bool:
    """Whether an error in DATABASE_UNAVAILABLE means that no server can be used, and not that a live one said no."""
    cause = getattr(error, "orig", None) or error
    code = getattr(cause, "pgcode", None)
    return not isinstance(cause, Interrupted) if code is None else code.startswith(_OUTAGES)


def describe_error(error: BaseException) -> str:
    """One sentence for an error in DATABASE_UNAVAILABLE. It names no host, table or path, so anyone may be told."""
    if is_outage(error):
        return "The database is not available; try again shortly."
    code = getattr(getattr(error, "orig", None) or error, "pgcode", None) or _CANCELLED
    reason = _REASONS.get(code, "Hooklane's log and `hooklane doctor` give the reason")
    return f"The database is running, but refused this (SQLSTATE {code}): {reason}."


def is_refusal(error: BaseException) -> bool:
    """Whether a live server would not do this piece of work, so that less of it, or other work, may succeed."""
    code = getattr(getattr(error, "orig", error), "pgcode", None)
    return code is not None and code.startswith(_REFUSALS)


def try_lock(name: str) -> bool:
    """Try to take the advisory lock `name` until this transaction ends, and return whether that worked."""
    return bool(db.session.scalar(func.pg_try_advisory_xact_lock(func.hashtext(name)).select()))


def wait_for_lock(name: str) -> None:
    """Take the advisory lock `name` until this transaction ends, waiting for it if necessary."""
    db.session.execute(func.pg_advisory_xact_lock(func.hashtext(name)).select())


def _server_settings(*, by_index: bool) -> dict[str, object]:
    """`by_index` is for the hot path's statements.

    A queue is often empty when they are planned, and long when they run. So the planner may neither read a whole
    table nor compare every row with every other: they reach rows by `= ANY` or LATERAL, and join the rest by hash.
    Nor may it sort all of a lane's rows, dead ones too, to find the first that an index would give.
    """
    seconds = get_settings().database_timeout_seconds
    unwanted = ("enable_seqscan", "enable_bitmapscan", "enable_nestloop", "enable_sort") if by_index else ()
    return {
        "statement_timeout": round(statement_timeout_seconds() * 1000),
        # This is shorter, so that waiting for someone's lock is never taken for a statement that is too big.
        "lock_timeout": int(seconds * 600),
        # A frozen process must not keep its locks.
        "idle_in_transaction_session_timeout": int(seconds * 900),
        "timezone": "UTC",
        "jit": "off",
        "plan_cache_mode": "force_generic_plan",
        **dict.fromkeys(unwanted, "off"),
    }


@cache
def transaction_set_up(*, by_index: bool) -> str:
    """Return the SQL that begins each transaction behind a pooler, where a session's settings would not last."""
    settings = _server_settings(by_index=by_index)
    return "".join(f"SET LOCAL {name} = '{value}';" for name, value in settings.items()) + f"{_ADVANCE_IDS};"


def _set_up_transaction(connection: Any) -> None:
    with connection.connection.driver_connection.cursor() as cursor:
        cursor.execute(transaction_set_up(by_index=False))


def _set_up_session(connection: Connection, _record: object, by_index: bool) -> None:
    settings = _server_settings(by_index=by_index) | _KEEPALIVES
    with connection, connection.cursor() as cursor:
        cursor.execute("".join(f"SET {name} = '{value}';" for name, value in settings.items()) + _ADVANCE_IDS)


def _check_out(connection: Connection, record: Any, _pooled: object, trusted_seconds: float) -> None:
    """Discard the whole pool if this connection is lost or read-only, since all lead to the same server."""
    now = time.monotonic()
    idle_seconds = now - record.info.get("taken_at", now)
    record.info["taken_at"] = now
    try:
        if idle_seconds > trusted_seconds or connection.is_known_read_only():
            connection.ping()
    except psycopg2.Error as error:
        raise exc.InvalidatePoolError(str(error)) from None


def _engine_options(kept: int, more: int, trusted_seconds: float, *, by_index: bool) -> dict[str, Any]:
    pool_events: list[tuple[Any, str]] = [(partial(_check_out, trusted_seconds=trusted_seconds), "checkout")]
    if not is_behind_pooler():
        pool_events.append((partial(_set_up_session, by_index=by_index), "connect"))
    return {
        "creator": lambda: connect(),
        "pool_size": kept,
        "max_overflow": more,
        "pool_timeout": get_settings().database_timeout_seconds,
        "pool_use_lifo": True,
        "pool_events": pool_events,
        "hide_parameters": True,
    }


def connect_database(app: Flask, *, trusted_seconds: float = 0) -> None:
    """A connection that has been idle for longer than `trusted_seconds` is pinged before it is used."""
    app.config["SQLALCHEMY_DATABASE_URI"] = _DIALECT
    app.config["SQLALCHEMY_ENGINE_OPTIONS"] = _engine_options(8, 8, trusted_seconds, by_index=False)
    db.init_app(app)
    limit_database_waits()
    if is_behind_pooler():
        with app.app_context():
            event.listen(db.engine, "begin", _set_up_transaction)


@cache
def autocommit_engine() -> Engine:
    """Return a separate pool for the hot path's statements."""
    options = _engine_options(_AUTOCOMMIT_CONNECTIONS, 0, _TRUSTED_SECONDS, by_index=True)
    return create_engine(_DIALECT, isolation_level="AUTOCOMMIT", pool_reset_on_return=None, **options)


def open_session(*, by_index: bool) -> Connection:
    """Open a connection that only the caller uses, as LISTEN and the migrations need."""
    connection = connect(direct=True)
    _set_up_session(connection, None, by_index)
    return connection


@cache
def background_app() -> Flask:
    """Return the bare Flask app of a process that serves no pages."""
    app = Flask("app")
    connect_database(app, trusted_seconds=_TRUSTED_SECONDS)
    return app
