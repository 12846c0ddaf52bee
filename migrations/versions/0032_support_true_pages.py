"""Find ids in any letter case, count what a replay skips, and remember which missed events were dealt with."""

from alembic import op

from app.errors import SetupError
from migrations.sharing import share_rights

revision = "0032"
down_revision = "0031"
processes_can_stay = False

_CHANGES = """
    CREATE INDEX ix_webhook_events_cased_source_event_id ON webhook_events (hashtext(lower(source_event_id)))
        WHERE source_event_id <> lower(source_event_id);
    CREATE INDEX ix_webhook_rejected_events_cased_source_event_id
        ON webhook_rejected_events (hashtext(lower(source_event_id))) WHERE source_event_id <> lower(source_event_id);
    CREATE INDEX ix_webhook_rejected_events_cased_ordering_key
        ON webhook_rejected_events (hashtext(lower(ordering_key))) WHERE ordering_key <> lower(ordering_key);
    ALTER TABLE webhook_replays ADD skipped jsonb NOT NULL DEFAULT '{}';
    CREATE TABLE webhook_closed_gaps (
        subscription_id bigint NOT NULL,
        until timestamptz NOT NULL,
        CONSTRAINT pk_webhook_closed_gaps PRIMARY KEY (subscription_id),
        CONSTRAINT fk_webhook_closed_gaps_subscription_id FOREIGN KEY (subscription_id)
            REFERENCES webhook_subscriptions (id) ON DELETE CASCADE)"""


def upgrade() -> None:
    sql = f"{_CHANGES}; {share_rights('webhook_closed_gaps')}"
    op.get_bind().exec_driver_sql(sql, execution_options={"no_parameters": True})


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
