"""Register the event that announces a faulty filter, transform or path."""

from alembic import op

from app.errors import SetupError

revision = "0026"
down_revision = "0025"
processes_can_stay = False
"""An older process could not show or announce an alert of the new kind."""

_CHANGES = """
    INSERT INTO webhook_event_types (code, description, example, is_system) VALUES
        ('webhook.expression.faulty', 'A stored filter, transform or path probably does not do what was meant.',
         '{"kind": "faulty_expression", "summary": "A filter, transform or path must be corrected"}', true)
    ON CONFLICT DO NOTHING"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(_CHANGES)


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
