"""How Alembic runs our migrations, in a database that may hold a publisher's own tables too."""

from alembic import context
from sqlalchemy import NullPool, create_engine, text

from app.foundation.database import db, open_session
from app.workflows.migrations import MIGRATION_OPTIONS

# After a restore the ids must move on, even if it was into the same tables of the same server.
_ADVANCE_IDS = """
    SELECT setval('webhook_ids_server', 1) WHERE has_sequence_privilege('webhook_ids_server', 'UPDATE');
    SELECT webhook_advance_ids()"""

# Without a pool, since its settings and its lock must end with it.
_engine = create_engine(db.engine.url, creator=lambda: open_session(by_index=False), poolclass=NullPool)

with _engine.connect() as connection:
    connection.connection.driver_connection.longest_wait = None  # type: ignore[union-attr]
    # One at a time, for as long as it takes; but none queues for a table and blocks deliveries behind it.
    connection.execute(text("SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0"))
    connection.execute(text("SELECT pg_advisory_lock(hashtext('webhook_schema_version'))"))
    connection.execute(text("SET lock_timeout = '10s'"))
    connection.commit()
    context.configure(connection=connection, target_metadata=db.metadata, **MIGRATION_OPTIONS)
    with context.begin_transaction():
        context.run_migrations()
        if connection.scalar(text("SELECT to_regclass('webhook_ids_server')")):
            connection.execute(text(_ADVANCE_IDS))
