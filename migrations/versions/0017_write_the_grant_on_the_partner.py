"""Write a partner's limits on the partner, and record what each send has hidden."""

from alembic import op

from app.errors import SetupError

revision = "0017"
down_revision = "0016"
processes_can_stay = False
"""A process of the previous release would ignore the new limits."""

_COLUMNS = """
    ALTER TABLE webhook_partners
        ADD stores jsonb NOT NULL DEFAULT '{}',
        ADD filter text,
        ADD hidden_fields jsonb NOT NULL DEFAULT '[]',
        ADD endpoint_defaults jsonb NOT NULL DEFAULT '{}';
    UPDATE webhook_partner_versions
    SET settings = settings || '{"stores": {}, "filter": null, "hidden_fields": [], "endpoint_defaults": {}}';
    ALTER TABLE webhook_queue ADD also_hidden text[];
    ALTER TABLE webhook_attempts ADD hidden_fields text[]"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(_COLUMNS, execution_options={"no_parameters": True})


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
