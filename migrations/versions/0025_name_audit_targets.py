"""Keep each audit entry's target by name, with what changed. Earlier entries get the name that the target has now."""

from alembic import op

from app.errors import SetupError

revision = "0025"
down_revision = "0024"
processes_can_stay = True

_CHANGES = """
    ALTER TABLE webhook_audit ADD target_name text, ADD changes jsonb NOT NULL DEFAULT '{}';

    UPDATE webhook_audit SET target_name = target.name
    FROM (
        SELECT 'usr_' || to_hex(id), email FROM webhook_users
        UNION ALL SELECT 'key_' || to_hex(id), name FROM webhook_api_keys
        UNION ALL SELECT 'sub_' || to_hex(id), subscriber_name FROM webhook_subscriptions
        UNION ALL SELECT 'ptn_' || to_hex(id), name FROM webhook_partners
        UNION ALL SELECT 'src_' || to_hex(id), name FROM webhook_kafka_sources
    ) AS target (id, name)
    WHERE target_id = target.id;

    CREATE INDEX ix_webhook_audit_target_name ON webhook_audit (lower(target_name), created_at)"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(_CHANGES, execution_options={"no_parameters": True})


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
