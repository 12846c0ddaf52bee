"""Whether PostgreSQL can store events now, found out without storing any."""

import time

from psycopg2.errors import ConfigurationLimitExceeded, DiskFull
from sqlalchemy import exc, text

from app.errors import SetupError
from app.foundation import statements
from app.foundation.database import db
from app.workflows.startup import check_schema

_FULL_DISK = "PostgreSQL's disk is full, so no event can be stored; give it more space."
_READ_ONLY = "PostgreSQL is read-only, so no event can be stored; DATABASE_URL must lead to the primary."
# A failure to connect has no SQLSTATE, so its message is matched.
_REFUSED_CONNECTIONS = {"No space left on device": _FULL_DISK, "session is read-only": _READ_ONLY}
_FULL_FOR_SECONDS = 10
"""How long the disk counts as full after a write found no room. The trial cannot see a quota or another tablespace."""
# This query spills to a temporary file beside the tables, which needs no privilege and leaves nothing behind.
_TRY_THE_DISK = """
    SET LOCAL work_mem = '64kB'; SET LOCAL temp_tablespaces = '';
    SELECT count(*) FROM unnest(array_fill(repeat('x', 1024), '{256}'))"""


def _has_room() -> bool:
    if time.monotonic() - statements.disk_full_at < _FULL_FOR_SECONDS:
        return False
    try:
        db.session.execute(text(_TRY_THE_DISK))
    except exc.OperationalError as error:
        if not isinstance(error.orig, DiskFull | ConfigurationLimitExceeded):
            raise
        return not isinstance(error.orig, DiskFull)
    finally:
        db.session.rollback()
    return True


def check_disk() -> None:
    if not _has_room():
        raise SetupError(_FULL_DISK)


def check_readiness() -> None:
    """The probes need no login, so the causes name no host or path."""
    try:
        check_schema()
        check_disk()
    except exc.OperationalError as error:
        for words, cause in _REFUSED_CONNECTIONS.items():
            if words in str(error.orig):
                raise SetupError(cause) from None
        raise
