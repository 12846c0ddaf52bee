"""Keep the key and the headers of a Kafka record that is rejected."""

from alembic import op

from app.errors import SetupError

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.execute("ALTER TABLE webhook_rejected_events ADD record_key bytea, ADD record_headers text")


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
