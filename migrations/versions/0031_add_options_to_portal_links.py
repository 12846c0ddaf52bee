"""Let a portal link be read-only, and carry a language, its holder's name and a URL to return to."""

import sqlalchemy as sa
from alembic import op

from app.errors import SetupError

revision = "0031"
down_revision = "0030"
processes_can_stay = False  # An older web server would let a read-only link make changes.


def upgrade() -> None:
    op.add_column("webhook_portal_links", sa.Column("read_only", sa.Boolean, server_default="false", nullable=False))
    for name in ("locale", "user_name", "return_url"):
        op.add_column("webhook_portal_links", sa.Column(name, sa.Text))


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
