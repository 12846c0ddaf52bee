"""Keep the publisher's trace with each event."""

from alembic import op

from app.errors import SetupError

revision = "0016"
down_revision = "0015"

_CHANGES = """
    ALTER TABLE webhook_events ADD traceparent text"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(_CHANGES, execution_options={"no_parameters": True})


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
