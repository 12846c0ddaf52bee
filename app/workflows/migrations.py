"""Bringing the schema up to date. No running process imports this module, so none has to load Alembic."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from alembic.script import Script
from flask import Flask
from flask_migrate import Migrate, upgrade
from psycopg2.errors import InsufficientPrivilege, InvalidSchemaName
from sqlalchemy import text
from sqlalchemy.exc import ProgrammingError

from app.domain.deliveries import tables as _deliveries  # noqa: F401 - the models that nothing else here imports.
from app.domain.erasures import models as _erasures  # noqa: F401
from app.domain.operations import models as _operations  # noqa: F401
from app.domain.partners import models as _partners  # noqa: F401
from app.domain.sources import models as _sources  # noqa: F401
from app.errors import SetupError
from app.foundation.database import DATABASE_UNAVAILABLE, MIGRATIONS, background_app, db
from app.foundation.logs import first_line
from app.workflows.rolling_upgrades import list_migrations, record_oldest_usable_code
from app.workflows.startup import check_pooling, check_schema, latest_revision, read_revision, unreachable

MIGRATION_OPTIONS: dict[str, Any] = {
    "version_table": "webhook_schema_version",
    "include_name": lambda name, kind, _parents: kind != "table" or name in db.metadata.tables,
    "compare_server_default": True,
    "transaction_per_migration": True,
    "on_version_apply": record_oldest_usable_code,
}
_RIGHTS = """
    SELECT quote_ident(current_user) AS role, quote_ident(coalesce(current_schema(), 'public')) AS schema,
        has_schema_privilege(current_schema(), 'CREATE') AS may_create,
        (SELECT relowner::regrole::text FROM pg_class WHERE oid = to_regclass('webhook_schema_version')) AS owner"""


def offer_migrations(app: Flask) -> None:
    """Add the `flask db` commands to the app."""
    Migrate(app, db, directory=str(MIGRATIONS))


def _lacks_right(error: Exception) -> SetupError:
    db.session.rollback()
    rights = db.session.execute(text(_RIGHTS)).one()
    if rights.owner not in (None, rights.role):
        remedy = f"connect as the tables' owner, {rights.owner}"
    elif not rights.may_create:
        remedy = f"run: GRANT USAGE, CREATE ON SCHEMA {rights.schema} TO {rights.role}"
    else:
        remedy = "grant it that"
    return SetupError(f"The role {rights.role} lacks a right that migrate needs ({first_line(error)}); {remedy}")


@contextmanager
def _connected() -> Iterator[None]:
    """Provide an app context, and turn the failures that an operator can mend into one line."""
    app = background_app()
    offer_migrations(app)
    with app.app_context():
        try:
            check_pooling()
            yield
        except DATABASE_UNAVAILABLE as error:
            raise unreachable(error) from None
        except ProgrammingError as error:
            if isinstance(error.orig, InsufficientPrivilege | InvalidSchemaName):
                raise _lacks_right(error) from None
            raise


def list_pending_migrations() -> list[Script]:
    with _connected():
        revision = read_revision() or ""
    return [migration for migration in list_migrations() if migration.revision > revision]


def migrate(wait_seconds: float = 0) -> str | None:
    """Upgrade the schema, and return its revision.

    If a migration needs the processes stopped, wait up to `wait_seconds` for them to end, and then raise SetupError.
    """
    with _connected():
        revision = read_revision()  # Flask-Migrate would turn an outage into a traceback.
        if revision and revision > latest_revision():
            # The code was rolled back. Alembic would fail on a revision that it does not know.
            check_schema()
            return revision
        upgrade(x_arg=[f"wait={wait_seconds}"])
        return read_revision()
