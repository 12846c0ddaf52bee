"""The checks that stop a process at its start rather than let it do harm."""

import json
from functools import cache

from psycopg2.errors import InsufficientPrivilege
from sqlalchemy import text
from sqlalchemy.exc import ProgrammingError

from app.domain.subscriptions.queries import key_names_in_use
from app.errors import SetupError
from app.foundation import vault
from app.foundation.connections import is_behind_pooler, shares_sessions
from app.foundation.database import DATABASE_UNAVAILABLE, MIGRATIONS, background_app, db, is_outage
from app.foundation.logs import configure_logging, first_line
from app.foundation.tracing import start_tracing


def unreachable(error: Exception) -> ConnectionError:
    trouble = "cannot be reached at DATABASE_URL" if is_outage(error) else "is running, but refused a statement"
    return ConnectionError(f"PostgreSQL {trouble}: {first_line(error)}")


def read_revision() -> str | None:
    if db.session.scalar(text("SELECT to_regclass('webhook_schema_version')")) is None:
        return None
    revision: str | None = db.session.scalar(text("SELECT version_num FROM webhook_schema_version"))
    return revision


@cache
def latest_revision() -> str:
    """Return the revision that this code was written for. Each migration's file name begins with its number."""
    return max(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def _oldest_usable_code() -> str:
    """Return the revision of the oldest code that can work on this schema, as `migrate` recorded it."""
    note = db.session.scalar(text("SELECT obj_description('webhook_schema_version'::regclass, 'pg_class')"))
    # A dump that was made without comments has no note, and then only the newest code is known to be safe.
    return str(json.loads(note)["oldest_usable_code"] if note else read_revision())


def check_schema() -> None:
    """Raise SetupError unless this code can work on the schema. A newer schema will do if processes could stay."""
    try:
        revision = read_revision() or ""
    except ProgrammingError as error:
        if isinstance(error.orig, InsufficientPrivilege):
            raise SetupError(f"The role in DATABASE_URL may not use Hooklane's tables: {first_line(error)}") from None
        raise
    if revision < latest_revision():
        raise SetupError("The schema at DATABASE_URL is missing or out of date; run: hooklane migrate")
    if revision > latest_revision() and _oldest_usable_code() > latest_revision():
        raise SetupError(
            f"The schema at DATABASE_URL is at revision {revision}, which is too new for this release of Hooklane; "
            "run the release that migrated it."
        )


def check_pooling() -> None:
    """Refuse an undeclared pooler. Call this first, since any other query would leave settings in shared sessions."""
    if not shares_sessions():
        return
    if is_behind_pooler():
        raise SetupError(
            "DATABASE_DIRECT_URL leads to a pooler in transaction mode; it must lead to PostgreSQL itself."
        )
    raise SetupError(
        "DATABASE_URL leads to a pooler in transaction mode, such as PgBouncer; "
        "set DATABASE_DIRECT_URL to PostgreSQL itself as well."
    )


def check_key() -> None:
    """Refuse to run with the wrong key. If only one subscription names an unknown key, it counts as damaged."""
    try:
        names = key_names_in_use()
    except ProgrammingError:
        db.session.rollback()  # The tables do not exist yet.
        return
    has_any_key = any(map(vault.has_key, names))
    for name, subscriptions in names.items():
        if subscriptions > 1 or not has_any_key:
            vault.require_key(name)


def start_process() -> None:
    """Raises SetupError if this process must not run, and ConnectionError if PostgreSQL cannot be reached."""
    configure_logging()
    start_tracing()
    with background_app().app_context():
        try:
            check_pooling()
            check_schema()
            check_key()
        except DATABASE_UNAVAILABLE as error:
            raise unreachable(error) from None
