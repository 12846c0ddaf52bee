"""How Alembic runs our migrations, in a database that may hold a publisher's own tables too."""

from contextlib import suppress

from alembic import context
from sqlalchemy import Connection, NullPool, create_engine, text

from app.foundation.database import db, open_session
from app.workflows.maintenance.operational_types import describe_operational_types
from app.workflows.migrations import MIGRATION_OPTIONS
from app.workflows.rolling_upgrades import require_stopped_processes
from app.workflows.sql_wording import install_catalogue
from migrations.replication import keep_published_tables_writable

# After a restore the ids must move on, even if it was into the same tables of the same server.
_ADVANCE_IDS = """
    SELECT setval('webhook_ids_server', 1) WHERE has_sequence_privilege('webhook_ids_server', 'UPDATE');
    SELECT webhook_advance_ids()"""


def _check_for_running_processes(connection: Connection) -> None:
    target = None
    with suppress(KeyError):  # Commands such as `flask db check` have no target.
        target = context.get_revision_argument()
    current = context.get_context().get_current_revision()
    connection.commit()
    if current and isinstance(target, str):
        # A target such as "+1" is treated as the latest revision, which errs on the safe side.
        up_to = target if target.isdecimal() else str(context.get_head_revision())
        wait_seconds = float(context.get_x_argument(as_dictionary=True).get("wait", 0))
        require_stopped_processes(connection, current, up_to, wait_seconds)


# This command's other connections would be taken for a running process's.
db.session.close()
db.engine.dispose()

# Without a pool, since its settings and its lock must end with it.
_engine = create_engine(db.engine.url, creator=lambda: open_session(by_index=False), poolclass=NullPool)

with _engine.connect() as connection:
    connection.connection.driver_connection.longest_wait = None  # type: ignore[union-attr]
    connection.execute(text("SET application_name = 'hooklane migrate'"))
    connection.commit()
    # One at a time, for as long as it takes; but none queues for a table and blocks deliveries behind it.
    connection.execute(text("SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0"))
    connection.execute(text("SELECT pg_advisory_lock(hashtext('webhook_schema_version'))"))
    connection.execute(text("SET lock_timeout = '10s'"))
    keep_published_tables_writable(connection)
    connection.commit()
    context.configure(connection=connection, target_metadata=db.metadata, **MIGRATION_OPTIONS)
    _check_for_running_processes(connection)
    with context.begin_transaction():
        context.run_migrations()
        if connection.scalar(text("SELECT to_regclass('webhook_ids_server')")):
            connection.execute(text(_ADVANCE_IDS))
    install_catalogue(connection)
    describe_operational_types(connection)
    connection.commit()
