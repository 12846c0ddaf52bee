"""Reclaiming the disk space of tables that would otherwise keep their largest size."""

import logging
from contextlib import closing
from typing import Any

import psycopg2

from app.foundation.database import open_session
from app.foundation.logs import first_line

log = logging.getLogger(__name__)

_TABLES = (
    *("webhook_queue", "webhook_event_digests", "webhook_sum_changes", "webhook_delivery_actions", "webhook_outbox"),
    *("webhook_events_other", "webhook_history_other", "webhook_attempts_other"),
)
_MAX_ROWS = 20_000
_BYTES_OF_A_SPARSE_ROW = 2000
_MIN_BYTES = 256 * 1024
# The rewrite locks its table, so it gives up rather than hold anyone up for more than a moment.
_SETTINGS = "SET lock_timeout = '300ms'; SET statement_timeout = '2s'"


def shrink_tables() -> None:
    """Rewrites each table that is large and nearly empty. In the other tables, new rows will reuse the free space."""
    with closing(open_session(by_index=False)) as connection:
        connection.autocommit = True
        cursor: Any = connection.cursor()
        cursor.execute(_SETTINGS)
        for table in _TABLES:
            try:
                some_rows = f"(SELECT FROM {table} LIMIT {_MAX_ROWS}) AS some_rows"
                cursor.execute(f"SELECT count(*), pg_total_relation_size('{table}') FROM {some_rows}")
                rows, size = cursor.fetchone()
                if rows < _MAX_ROWS and size > _MIN_BYTES + rows * _BYTES_OF_A_SPARSE_ROW:
                    cursor.execute(f"VACUUM FULL {table}")
            except psycopg2.Error as error:
                log.warning("Could not shrink %s this time: %s", table, first_line(error))
