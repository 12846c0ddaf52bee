"""Give a partner metadata, and the language of its mail."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from app.errors import SetupError

revision = "0030"
down_revision = "0029"
processes_can_stay = False
"""An older process would drop a subscription's metadata when it changed the subscription."""


def upgrade() -> None:
    op.add_column("webhook_partners", sa.Column("metadata", JSONB, server_default="{}", nullable=False))
    op.add_column("webhook_partners", sa.Column("locale", sa.Text, server_default="en", nullable=False))


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
