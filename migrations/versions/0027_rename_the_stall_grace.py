"""Name a lane's grace period for what it is."""

from alembic import op

from app.errors import SetupError

revision = "0027"
down_revision = "0026"
processes_can_stay = False


def upgrade() -> None:
    op.alter_column("webhook_lanes", "excused_until", new_column_name="stall_grace_until")


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
