"""Bringing the schema up to date. Only this loads Alembic, which no running process needs."""

from typing import Any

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
from app.workflows.startup import check_pooling, read_revision, unreachable

MIGRATION_OPTIONS: dict[str, Any] = {
    "version_table": "webhook_schema_version",
    "include_name": lambda name, kind, _parents: kind != "table" or name in db.metadata.tables,
    "compare_server_default": True,
    "transaction_per_migration": True,
}
_RIGHTS = """
    SELECT quote_ident(current_user) AS role, quote_ident(coalesce(current_schema(), 'public')) AS schema,
        has_schema_privilege(current_schema(), 'CREATE') AS may_create,
        (SELECT relowner::regrole::text FROM pg_class WHERE oid = to_regclass('webhook_schema_version')) AS owner"""


def offer_migrations(app: Flask) -> None:
    """Adds `flask db`."""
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


def migrate() -> str | None:
    """Upgrade the schema, and return its revision."""
    app = background_app()
    offer_migrations(app)
    with app.app_context():
        try:
            check_pooling()
            read_revision()  # Flask-Migrate would turn an outage into a traceback.
            db.session.close()
            upgrade()
            return read_revision()
        except DATABASE_UNAVAILABLE as error:
            raise unreachable(error) from None
        except ProgrammingError as error:
            if isinstance(error.orig, InsufficientPrivilege | InvalidSchemaName):
                raise _lacks_right(error) from None
            raise
