"""The schema, and the checks that stop a process at its start rather than let it do harm."""

from typing import Any

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from flask import Flask
from flask_migrate import Migrate, upgrade
from sqlalchemy.exc import ProgrammingError

from app.domain.subscriptions.queries import key_names_in_use
from app.errors import SetupError
from app.foundation import vault
from app.foundation.database import DATABASE_UNAVAILABLE, MIGRATIONS, background_app, db
from app.foundation.logs import configure_logging, first_line

MIGRATION_OPTIONS: dict[str, Any] = {
    "version_table": "webhook_schema_version",
    "include_name": lambda name, kind, _parents: kind != "table" or name in db.metadata.tables,
    "compare_server_default": True,
}


def unreachable(error: Exception) -> ConnectionError:
    return ConnectionError(f"PostgreSQL cannot be reached at DATABASE_URL: {first_line(error)}")


def offer_migrations(app: Flask) -> None:
    """Adds `flask db`."""
    Migrate(app, db, directory=str(MIGRATIONS))


def migrate() -> str | None:
    """Upgrade the schema, and return its revision."""
    app = background_app()
    offer_migrations(app)
    with app.app_context():
        try:
            _revision()  # Flask-Migrate would turn an outage into a traceback.
            db.session.close()
            upgrade()
            return _revision()
        except DATABASE_UNAVAILABLE as error:
            raise unreachable(error) from None


def _revision() -> str | None:
    return MigrationContext.configure(db.session.connection(), opts=dict(MIGRATION_OPTIONS)).get_current_revision()


def check_schema() -> None:
    # A revision that we do not know is a later one: old processes run on during a rolling upgrade.
    scripts, revision = ScriptDirectory(str(MIGRATIONS)), _revision()
    outdated = {None, *(script.revision for script in scripts.walk_revisions())} - {scripts.get_current_head()}
    if revision in outdated:
        raise SetupError("The schema at DATABASE_URL is missing or out of date; run: hooklane migrate")


def check_key() -> None:
    """With the wrong key, every send would fail and use up an attempt."""
    try:
        names = key_names_in_use()
    except ProgrammingError:
        db.session.rollback()  # No tables yet.
        return
    for name in names:
        vault.require_key(name)


def start_process() -> None:
    """Raises SetupError if this process must not run, and ConnectionError if that cannot be told."""
    configure_logging()
    with background_app().app_context():
        try:
            check_schema()
            check_key()
        except DATABASE_UNAVAILABLE as error:
            raise unreachable(error) from None
