"""Find the subscriptions that have certificates, and announce those that expire."""

from alembic import op

from app.errors import SetupError

revision = "0012"
down_revision = "0011"

_CHANGES = """
    CREATE INDEX ix_webhook_versions_certificates ON webhook_subscription_versions (id) WHERE settings ? 'certificates';
    INSERT INTO webhook_event_types (code, description, example, is_system) VALUES
        ('webhook.certificate.expiring', 'A subscription''s certificate expires within 14 days.',
         '{"kind": "certificate_expiring", "summary": "A certificate for Corner Bakery must be renewed"}', true)
    ON CONFLICT DO NOTHING"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(_CHANGES)


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
