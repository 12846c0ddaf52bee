"""Work beside logical replication and two-phase commit."""

from alembic import op

from app.errors import SetupError
from migrations.replication import GIVE_REPLICA_IDENTITIES

revision = "0018"
down_revision = "0017"
processes_can_stay = True

_PARTITIONS = """
    CREATE OR REPLACE FUNCTION webhook_add_partition(starts_on date, ends_on date) RETURNS void LANGUAGE plpgsql AS $$
    DECLARE
        parent text;
        child text;
    BEGIN
        INSERT INTO webhook_partitions VALUES (starts_on, ends_on);
        FOREACH parent IN ARRAY ARRAY['webhook_events', 'webhook_history', 'webhook_attempts'] LOOP
            child := parent || to_char(starts_on, '_YYYYMMDD');
            EXECUTE format('CREATE TABLE %I (LIKE %I INCLUDING CONSTRAINTS)', child, parent);
            -- A partition inherits its parent's primary key, but not its parent's replica identity.
            IF (SELECT relreplident FROM pg_class WHERE oid = parent::regclass) = 'f' THEN
                EXECUTE format('ALTER TABLE %I REPLICA IDENTITY FULL', child);
            END IF;
            EXECUTE format('ALTER TABLE %I ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)', parent, child,
                timezone('UTC', starts_on::timestamp), timezone('UTC', ends_on::timestamp));
        END LOOP;
    END $$"""

# PostgreSQL cannot prepare a transaction that has notified. Where it allows preparing at all, workers poll instead.
_OUTBOX = """
    CREATE OR REPLACE FUNCTION webhook_outbox_notify() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        IF current_setting('max_prepared_transactions') = '0'
            AND coalesce(current_setting('hooklane.has_notified', true), '') = '' THEN
            PERFORM pg_notify('webhook_outbox', min(id)::text), set_config('hooklane.has_notified', 'on', true)
            FROM new_rows HAVING count(*) > 0;
        END IF;
        RETURN NULL;
    END $$"""


def upgrade() -> None:
    for sql in (GIVE_REPLICA_IDENTITIES, _PARTITIONS, _OUTBOX):
        op.get_bind().exec_driver_sql(sql, execution_options={"no_parameters": True})


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
