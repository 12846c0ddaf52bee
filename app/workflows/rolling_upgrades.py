"""Acting on each migration's `processes_can_stay`: whether the previous release's processes can run through it."""

import json
import logging
import time
from collections.abc import Collection
from typing import Any

from alembic.runtime.migration import MigrationContext
from alembic.script import Script, ScriptDirectory
from sqlalchemy import Connection, text

from app.errors import SetupError
from app.foundation.connections import is_behind_pooler
from app.foundation.database import MIGRATIONS

log = logging.getLogger(__name__)

_LAST_UNDECLARED_REVISION = "0016"
"""Migrations up to this one were released without the declaration. No process can stay through either release."""

_CLOSING_SECONDS = 2
"""PostgreSQL lists a connection for a moment after it was closed."""
_POOLED_IDLE_SECONDS = 15
"""A pooler keeps a session, with its last client's name, after that client has gone. No process is idle this long."""
_POLL_SECONDS = 0.2

_COUNT_CONNECTIONS = text("""
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name ~ '^hooklane( [0-9]+)?$'
        AND (state = 'idle' AND state_change < now() - :max_idle_seconds * interval '1 second') IS NOT TRUE""")


def list_migrations() -> list[Script]:
    """Return every migration, the oldest first."""
    return sorted(ScriptDirectory(str(MIGRATIONS)).walk_revisions(), key=lambda migration: migration.revision)


def can_processes_stay(migration: Script) -> bool:
    if migration.revision <= _LAST_UNDECLARED_REVISION:
        return False
    return bool(migration.module.processes_can_stay)


def _revisions_that_need_a_stop(after: str, up_to: str) -> list[str]:
    chosen = (migration for migration in list_migrations() if after < migration.revision <= up_to)
    return [migration.revision for migration in chosen if not can_processes_stay(migration)]


def require_stopped_processes(connection: Connection, current: str, target: str, wait_seconds: float) -> None:
    """Raise SetupError if the upgrade needs the processes stopped, and some still run after `wait_seconds`."""
    revisions = _revisions_that_need_a_stop(current, target)
    if not revisions:
        return
    if wait_seconds:
        log.warning("Migration %s needs every process stopped; waiting up to %g s for that", revisions[0], wait_seconds)
    max_idle_seconds = _POOLED_IDLE_SECONDS if is_behind_pooler() else None
    deadline = time.monotonic() + max(wait_seconds, (max_idle_seconds or 0) + _CLOSING_SECONDS)
    while count := connection.scalar(_COUNT_CONNECTIONS, {"max_idle_seconds": max_idle_seconds}):
        connection.commit()  # A transaction sees the same pg_stat_activity from start to end.
        if time.monotonic() > deadline:
            raise SetupError(
                f"Processes cannot run through migration {revisions[0]}, and some still do (connections: {count}). "
                "Nothing was changed. Stop them all, then run hooklane migrate again. "
                "With Helm, upgrade with --set stopped=true, then with --set stopped=false."
            )
        time.sleep(_POLL_SECONDS)
    connection.commit()


def record_oldest_usable_code(ctx: MigrationContext, heads: Collection[str], **_: Any) -> None:
    """Note in the database how old a process's code may be, since old code does not know the newer migrations.

    Alembic calls this in each migration's transaction. `startup.check_schema` reads the note.
    """
    revisions = _revisions_that_need_a_stop("", max(heads, default=""))
    note = json.dumps({"oldest_usable_code": max(revisions, default="")})
    ctx.execute(text(f"COMMENT ON TABLE webhook_schema_version IS '{note}'"))
