"""Keep a record of Hooklane's own downtime, which must not count towards disabling a subscription."""

from alembic import op

from app.errors import SetupError
from migrations.sharing import share_rights

revision = "0021"
down_revision = "0020"
processes_can_stay = True

# The last heartbeat stands in for the last sweep, so that the time of this upgrade counts as downtime too.
_DOWNTIMES = """
    CREATE TABLE webhook_downtimes (
        started_at timestamptz NOT NULL,
        ended_at timestamptz NOT NULL,
        CONSTRAINT pk_webhook_downtimes PRIMARY KEY (started_at));
    INSERT INTO webhook_schedule (name, due_at)
    SELECT 'last sweep', max(seen_at) FROM webhook_heartbeats HAVING count(*) > 0"""


def upgrade() -> None:
    for sql in (_DOWNTIMES, share_rights("webhook_downtimes")):
        op.get_bind().exec_driver_sql(sql, execution_options={"no_parameters": True})


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
