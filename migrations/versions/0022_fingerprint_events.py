"""Give each new event a fingerprint, from which the idempotency keys of its deliveries follow."""

from alembic import op

from app.errors import SetupError

revision = "0022"
down_revision = "0021"
processes_can_stay = True

_CHANGES = """
    ALTER TABLE webhook_catalog ADD fingerprint_key bytea NOT NULL DEFAULT uuid_send(gen_random_uuid());
    ALTER TABLE webhook_events ADD fingerprint bytea"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(_CHANGES, execution_options={"no_parameters": True})


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
