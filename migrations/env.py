"""How Alembic runs our migrations, in a database that may hold a publisher's own tables too."""

from contextlib import ExitStack

from alembic import context
from sqlalchemy import text

from app.foundation.database import db, limit_database_waits
from app.workflows.migrations import MIGRATION_OPTIONS

limit_database_waits(None)
with db.engine.connect() as connection, ExitStack() as cleanup:
    cleanup.callback(connection.invalidate)  # Its settings and its lock must end with it.
    # One at a time, for as long as it takes; but none queues for a table and blocks deliveries behind it.
    connection.execute(text("SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0"))
    connection.execute(text("SELECT pg_advisory_lock(hashtext('webhook_schema_version'))"))
    connection.execute(text("SET lock_timeout = '10s'"))
    connection.commit()
    context.configure(connection=connection, target_metadata=db.metadata, **MIGRATION_OPTIONS)
    with context.begin_transaction():
        context.run_migrations()
        if connection.scalar(text("SELECT to_regproc('webhook_advance_ids')")):
            connection.execute(text("SELECT webhook_advance_ids()"))
