"""Add Kafka sources, and the counts of what they have read."""

from alembic import op

from app.errors import SetupError

revision = "0008"
down_revision = "0007"

_TABLES = """
    CREATE TABLE webhook_kafka_sources (
        id bigint NOT NULL DEFAULT nextval('webhook_ids'),
        created_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        updated_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        name text NOT NULL,
        topic_pattern text NOT NULL,
        format text NOT NULL,
        type_path text,
        data_path text,
        id_path text,
        franchise_path text,
        store_path text,
        ordering_key_path text,
        time_path text,
        type_map json NOT NULL,
        filter text,
        require_franchise boolean NOT NULL,
        start_at timestamptz,
        is_active boolean NOT NULL,
        CONSTRAINT pk_webhook_kafka_sources PRIMARY KEY (id)
    );
    CREATE UNIQUE INDEX uq_webhook_kafka_sources_name ON webhook_kafka_sources (lower(name));

    CREATE TABLE webhook_topic_counts (
        source_id bigint NOT NULL,
        topic text NOT NULL,
        accepted bigint NOT NULL,
        skipped bigint NOT NULL,
        rejected bigint NOT NULL,
        last_read_at timestamptz NOT NULL,
        CONSTRAINT pk_webhook_topic_counts PRIMARY KEY (source_id, topic)
    )"""

# Where the processes run as another role than the migrations do, the bridge must go on working.
_GRANT_AS_FOR_LANES = """
    DO $$
    DECLARE
        given record;
    BEGIN
        FOR given IN
            SELECT privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role
            FROM pg_class, aclexplode(relacl) WHERE pg_class.oid = 'webhook_lanes'::regclass
        LOOP
            EXECUTE 'GRANT ' || given.privilege_type || ' ON webhook_kafka_sources, webhook_topic_counts TO '
                || given.role;
        END LOOP;
    END $$"""


def upgrade() -> None:
    for sql in (_TABLES, _GRANT_AS_FOR_LANES):
        op.get_bind().exec_driver_sql(sql, execution_options={"no_parameters": True})


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
