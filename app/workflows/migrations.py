"""Bringing the schema up to date. Only this loads Alembic, which no running process needs."""

from typing import Any

from flask import Flask
from flask_migrate import Migrate, upgrade

from app.domain.deliveries import tables as _deliveries  # noqa: F401 - the models that nothing else here imports.
from app.domain.operations import models as _operations  # noqa: F401
from app.domain.sources import models as _sources  # noqa: F401
from app.foundation.database import DATABASE_UNAVAILABLE, MIGRATIONS, background_app, db
from app.workflows.startup import read_revision, unreachable

MIGRATION_OPTIONS: dict[str, Any] = {
    "version_table": "webhook_schema_version",
    "include_name": lambda name, kind, _parents: kind != "table" or name in db.metadata.tables,
    "compare_server_default": True,
    "transaction_per_migration": True,
}


def offer_migrations(app: Flask) -> None:
    """Adds `flask db`."""
    Migrate(app, db, directory=str(MIGRATIONS))


def migrate() -> str | None:
    """Upgrade the schema, and return its revision."""
    app = background_app()
    offer_migrations(app)
    with app.app_context():
        try:
            read_revision()  # Flask-Migrate would turn an outage into a traceback.
            db.session.close()
            upgrade()
            return read_revision()
        except DATABASE_UNAVAILABLE as error:
            raise unreachable(error) from None
