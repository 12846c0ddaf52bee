"""Mark the subscriptions whose partner pulls, so that no worker serves them, and register their alert's event."""

from alembic import op

from app.errors import SetupError

revision = "0035"
down_revision = "0034"
processes_can_stay = False
"""An older worker would try to send what waits to be pulled."""

_CHANGES = """
    ALTER TABLE webhook_subscriptions ADD is_pulled boolean NOT NULL DEFAULT false;
    ALTER TABLE webhook_lanes ADD pulled_at timestamptz;
    INSERT INTO webhook_event_types (code, description, is_system) VALUES
        ('webhook.subscription.not_pulled', 'Deliveries wait to be pulled, and nobody pulls them.', true)
    ON CONFLICT DO NOTHING"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(_CHANGES)


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
