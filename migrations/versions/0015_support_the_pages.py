"""Add what the pages need to act only once, and to say what is so."""

from alembic import op

from app.errors import SetupError
from migrations.sharing import share_rights

revision = "0015"
down_revision = "0014"

_NEW_TABLES = ("webhook_submissions",)
_CHANGES = """
    CREATE TABLE webhook_submissions (
        key bytea NOT NULL,
        expires_at timestamptz NOT NULL,
        sealed text,
        CONSTRAINT pk_webhook_submissions PRIMARY KEY (key));

    ALTER TABLE webhook_event_types ADD is_active boolean NOT NULL DEFAULT true;
    ALTER TABLE webhook_replays ADD event_type text;
    ALTER TABLE webhook_delivery_actions ADD replay_id bigint;
    CREATE INDEX ix_webhook_delivery_actions_replay ON webhook_delivery_actions (replay_id) WHERE replay_id IS NOT NULL;
    UPDATE webhook_delivery_actions a SET replay_id = r.id
    FROM webhook_deliveries d JOIN webhook_replays r USING (subscription_id)
    WHERE d.id = a.delivery_id AND a.action = 'replayed' AND a.actor = r.actor
      AND a.created_at BETWEEN r.created_at AND r.updated_at + interval '1 second';
    ALTER TABLE webhook_events ADD order_id text;
    CREATE INDEX ix_webhook_events_order ON webhook_events (hashtext(lower(order_id))) WHERE order_id IS NOT NULL"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(
        f"{_CHANGES}; {share_rights(*_NEW_TABLES)}", execution_options={"no_parameters": True}
    )


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
