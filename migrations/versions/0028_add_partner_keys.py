"""Add the keys that open the partner's API."""

from alembic import op

from app.errors import SetupError

revision = "0028"
down_revision = "0027"
processes_can_stay = True

_CHANGES = """
    CREATE TABLE webhook_partner_keys (
        id bigint NOT NULL DEFAULT nextval('webhook_ids'),
        subscription_id bigint REFERENCES webhook_subscriptions (id) ON DELETE CASCADE,
        partner_id bigint REFERENCES webhook_partners (id) ON DELETE CASCADE,
        name text NOT NULL,
        key_hash bytea NOT NULL,
        read_only boolean NOT NULL DEFAULT false,
        created_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        expires_at timestamptz,
        last_used_at timestamptz,
        CONSTRAINT pk_webhook_partner_keys PRIMARY KEY (id));
    CREATE UNIQUE INDEX uq_webhook_partner_keys_hash ON webhook_partner_keys (key_hash);
    CREATE INDEX ix_webhook_partner_keys_subscription ON webhook_partner_keys (subscription_id);
    CREATE INDEX ix_webhook_partner_keys_partner ON webhook_partner_keys (partner_id)"""


def upgrade() -> None:
    op.execute(_CHANGES)


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
