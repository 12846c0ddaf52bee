"""The database, and the bare Flask app that gives every kind of process its connection."""

import time
from collections.abc import Mapping
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, ClassVar

import psycopg2
from flask import Flask
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import BigInteger, DateTime, Engine, MetaData, Text, create_engine, exc, func, text
from sqlalchemy.orm import DeclarativeBase, mapped_column

from app.foundation.connections import Connection, connect, limit_database_waits
from app.foundation.settings import get_settings

MIGRATIONS = Path(__file__).parents[2] / "migrations"

DATABASE_UNAVAILABLE = (
    *(exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError),
    *(psycopg2.OperationalError, psycopg2.InterfaceError, psycopg2.InternalError),
)
"""Failures that may pass: an outage, a failover, a deadlock, a full pool. But see `is_refusal`."""

_DIALECT = "postgresql+psycopg2://"
"""All that SQLAlchemy needs of the URL, as `connect` chooses the server."""
_AUTOCOMMIT_CONNECTIONS = 8
# A timeout, bad data, a constraint, a limit, a trigger's exception, a lack of memory, an internal error.
_REFUSALS = ("57014", "22", "23", "54", "P0", "53200", "XX")
_TRUSTED_SECONDS = 1
"""A connection that has been idle for longer is tried first, as the server may have restarted."""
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


def _set_up(connection: Connection, _record: object, settings: Mapping[str, object]) -> None:
    with connection, connection.cursor() as cursor:
        cursor.execute("".join(f"SET {name} = '{value}';" for name, value in settings.items()) + _ADVANCE_IDS)


def _check_out(connection: Connection, record: Any, _pooled: object, trusted_seconds: float) -> None:
    """If one is lost or read-only, so are the others: they were opened to the same server."""
    now = time.monotonic()
    idle_seconds = now - record.info.get("taken_at", now)
    record.info["taken_at"] = now
    try:
        if idle_seconds > trusted_seconds or connection.is_known_read_only():
            connection.ping()
    except psycopg2.Error as error:
        raise exc.InvalidatePoolError(str(error)) from None


def _engine_options(kept: int, more: int, trusted_seconds: float, **server_settings: object) -> dict[str, Any]:
    seconds = get_settings().database_timeout_seconds
    server_settings |= {
        "statement_timeout": int(seconds * 900),
        # Shorter, so that waiting for someone's lock is never taken for a statement that is too big.
        "lock_timeout": int(seconds * 600),
        # So that a frozen process does not keep its locks.
        "idle_in_transaction_session_timeout": int(seconds * 900),
        # So that the sessions of a machine that is gone end in a minute, not in hours.
        "tcp_keepalives_idle": "30s",
        "tcp_keepalives_interval": "10s",
        "tcp_user_timeout": "60s",
        "timezone": "UTC",
        "jit": "off",
        "plan_cache_mode": "force_generic_plan",
    }
    return {
        "creator": connect,
        "pool_size": kept,
        "max_overflow": more,
        "pool_timeout": seconds,
        "pool_use_lifo": True,
        "pool_events": [
            (partial(_set_up, settings=server_settings), "connect"),
            (partial(_check_out, trusted_seconds=trusted_seconds), "checkout"),
        ],
        "hide_parameters": True,
    }


def connect_database(app: Flask, *, trusted_seconds: float = 0) -> None:
    """A connection that has been idle for longer than `trusted_seconds` is tried before it is used."""
    app.config["SQLALCHEMY_DATABASE_URI"] = _DIALECT
    app.config["SQLALCHEMY_ENGINE_OPTIONS"] = _engine_options(8, 8, trusted_seconds)
    db.init_app(app)
    limit_database_waits()


@cache
def autocommit_engine() -> Engine:
    """A pool apart, for the statements that every event passes.

    A queue is often empty when they are planned, and long when they run. So the planner may neither read a whole
    table nor compare every row with every other: they reach rows by `= ANY` or LATERAL, and join the rest by hash.
    Nor may it sort all of a lane's rows, dead ones too, to find the first that an index would give.
    """
    by_index = dict.fromkeys(("enable_seqscan", "enable_bitmapscan", "enable_nestloop", "enable_sort"), "off")
    options = _engine_options(_AUTOCOMMIT_CONNECTIONS, 0, _TRUSTED_SECONDS, **by_index)
    return create_engine(_DIALECT, isolation_level="AUTOCOMMIT", pool_reset_on_return=None, **options)


@cache
def background_app() -> Flask:
    """For processes that serve no pages."""
    app = Flask("app")
    connect_database(app, trusted_seconds=_TRUSTED_SECONDS)
    return app
