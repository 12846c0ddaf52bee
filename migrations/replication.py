"""Replica identities for the tables without a primary key.

If a publication covers a table, as `FOR ALL TABLES` does, PostgreSQL refuses to update or delete its rows until the
table has a replica identity.
"""

from typing import Any

from sqlalchemy import Connection, event

GIVE_REPLICA_IDENTITIES = """
    DO $$
    DECLARE
        keyless regclass;
    BEGIN
        FOR keyless IN
            SELECT c.oid
            FROM unnest('{webhook_catalog,webhook_sum_changes,webhook_history,webhook_attempts}'::text[]) AS name
            JOIN pg_class c
                ON c.oid = to_regclass(name) OR c.oid IN (SELECT relid FROM pg_partition_tree(to_regclass(name)))
            WHERE c.relreplident = 'd'
        LOOP
            EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', keyless);
        END LOOP;
    END $$"""


def keep_published_tables_writable(connection: Connection) -> None:
    """The migrations that first made these tables also write to them, long before the one that gives the identities."""
    if not connection.exec_driver_sql("SELECT EXISTS (SELECT FROM pg_publication)").scalar():
        return

    @event.listens_for(connection, "before_cursor_execute")
    def give_identities(_connection: Connection, cursor: Any, *_: object) -> None:
        cursor.execute(GIVE_REPLICA_IDENTITIES)
