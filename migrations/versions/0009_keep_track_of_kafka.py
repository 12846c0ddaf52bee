"""Keep where a consumer group started, a note on an event, and the alert for missed records."""

from alembic import op

from app.errors import SetupError

revision = "0009"
down_revision = "0008"

_CHANGES = """
    CREATE TABLE webhook_kafka_starts (
        group_id text NOT NULL,
        pattern_hash bytea NOT NULL,
        topic_pattern text NOT NULL,
        created_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        ends jsonb NOT NULL,
        CONSTRAINT pk_webhook_kafka_starts PRIMARY KEY (group_id, pattern_hash));
    ALTER TABLE webhook_events ADD note text;
    INSERT INTO webhook_event_types (code, description, example, is_system) VALUES
        ('webhook.records.missed', 'Kafka removed records before they were read.',
         '{"kind": "records_missed", "summary": "3 records of order.paid missed", "count": 3}', true)
    ON CONFLICT DO NOTHING"""

# The processes may run under another role than the one that migrates.
_SHARE_RIGHTS = """
    DO $$ DECLARE granting text; BEGIN
        FOR granting IN
            SELECT concat('GRANT ', privilege_type, ' ON webhook_kafka_starts TO ',
                coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC'))
            FROM aclexplode((SELECT relacl FROM pg_class WHERE oid = 'webhook_heartbeats'::regclass))
        LOOP EXECUTE granting; END LOOP;
    END $$"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(f"{_CHANGES};{_SHARE_RIGHTS}")


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
