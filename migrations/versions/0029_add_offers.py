"""Add the table of the deliveries that pullers hold."""

from alembic import op

from app.errors import SetupError

revision = "0029"
down_revision = "0028"
processes_can_stay = True

_CHANGES = """
    CREATE TABLE webhook_offers (
        delivery_id bigint CONSTRAINT pk_webhook_offers PRIMARY KEY,
        subscription_id bigint NOT NULL,
        order_key text,
        requested_at timestamptz,
        expires_at timestamptz NOT NULL);
    CREATE INDEX ix_webhook_offers_expiry ON webhook_offers (subscription_id, expires_at);
    CREATE INDEX ix_webhook_offers_key ON webhook_offers (subscription_id, order_key) WHERE order_key IS NOT NULL"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(_CHANGES)


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
