"""The database, and the bare Flask app that gives every kind of process its connection."""

import select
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

from app.foundation import jsontext
from app.foundation.settings import get_settings

MIGRATIONS = Path(__file__).parents[2] / "migrations"

DATABASE_UNAVAILABLE = (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError)
"""Failures that say nothing about the data, and pass: an outage, a failover, a deadlock, a full pool."""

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


db = SQLAlchemy(metadata=Base.metadata, session_options={"expire_on_commit": False})


def as_rows(rows: object) -> str:
    """Rows as one parameter for `json_to_recordset`, which is far cheaper than a parameter for each value."""
    return jsontext.dumps(rows).decode()


def _wait_for_server(connection: Any, seconds: float | None) -> None:
    """Give up on a server that has gone silent. In a worker `select` is gevent's, so other work goes on."""
    while (state := connection.poll()) != pq.POLL_OK:
        poller = select.poll()
        poller.register(connection.fileno(), select.POLLIN if state == pq.POLL_READ else select.POLLOUT)
        if not poller.poll(seconds and seconds * 1000):
            raise psycopg2.OperationalError(f"PostgreSQL did not answer within {seconds:g} s")


def _prepare_connection(connection: Any, _record: object, seconds: float) -> None:
    # The second timeout stops a frozen process from keeping its locks.
    with connection, connection.cursor() as cursor:
        cursor.execute(
            "SET statement_timeout = %(ms)s; SET idle_in_transaction_session_timeout = %(ms)s;"
            "SET timezone = 'UTC'; SET jit = off; SET plan_cache_mode = force_generic_plan",
            {"ms": int(seconds * 900)},
        )


def limit_database_waits(seconds: float | None) -> None:
    pq.set_wait_callback(partial(_wait_for_server, seconds=seconds))


def _engine_options(kept: int, more: int) -> dict[str, Any]:
    seconds = get_settings().database_timeout_seconds
    return {
        "pool_size": kept,
        "max_overflow": more,
        "pool_timeout": seconds,
        "pool_use_lifo": True,
        "pool_events": [(partial(_prepare_connection, seconds=seconds), "connect")],
        "hide_parameters": True,
        "connect_args": {"application_name": "hooklane", "client_encoding": "utf8"},
    }


def connect_database(app: Flask, *, check_connections: bool = True) -> None:
    settings = get_settings()
    app.config["SQLALCHEMY_DATABASE_URI"] = settings.database_url
    app.config["SQLALCHEMY_ENGINE_OPTIONS"] = _engine_options(8, 8) | {"pool_pre_ping": check_connections}
    db.init_app(app)
    limit_database_waits(settings.database_timeout_seconds)


def autocommit_engine(connections: int) -> Engine:
    """A pool apart. Switching one of the usual connections to autocommit and back costs a round trip."""
    options = _engine_options(connections, 0)
    return create_engine(get_settings().database_url, isolation_level="AUTOCOMMIT", **options)


@cache
def background_app() -> Flask:
    """For processes that serve no pages. They try again after a lost connection, so none is checked first."""
    app = Flask("app")
    connect_database(app, check_connections=False)
    return app
