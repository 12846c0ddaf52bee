"""Remember which users a group admitted, what a partner dismissed, and hashes of what each erasure looked for."""

from alembic import op

from app.errors import SetupError

revision = "0037"
down_revision = "0036"
processes_can_stay = True

# Until now, a release signed nobody in through the provider without a listed group.
_CHANGES = """
    ALTER TABLE webhook_users ADD is_admitted_by_group boolean NOT NULL DEFAULT false;
    UPDATE webhook_users SET is_admitted_by_group = true WHERE oidc_subject IS NOT NULL;
    ALTER TABLE webhook_closed_gaps ALTER until DROP NOT NULL, ADD partners_until timestamptz;
    ALTER TABLE webhook_erasures ADD sought_hashes jsonb"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(_CHANGES)


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
