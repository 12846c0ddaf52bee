"""Index what searches and explanations read, so that they stay quick among thousands of partners."""

from alembic import op

from app.errors import SetupError

revision = "0036"
down_revision = "0035"
processes_can_stay = True

_CHANGES = """
    CREATE FUNCTION webhook_trigrams(VARIADIC texts text[]) RETURNS text[]
    LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 10000 AS $$
        SELECT ARRAY(
            SELECT substr(lowered, start, 3)
            FROM lower(array_to_string(texts, ' ')) AS lowered, generate_series(1, length(lowered) - 2) AS start) $$;

    CREATE INDEX ix_webhook_partners_search ON webhook_partners
        USING gin (webhook_trigrams(name, external_id)) WITH (gin_pending_list_limit = 64);
    CREATE INDEX ix_webhook_subs_search ON webhook_subscriptions
        USING gin (webhook_trigrams(subscriber_name, external_id, destination_key))
        WITH (gin_pending_list_limit = 64);

    CREATE INDEX ix_webhook_partner_versions_franchises ON webhook_partner_versions
        USING gin ((settings -> 'franchise_ids')) WITH (gin_pending_list_limit = 64);
    CREATE INDEX ix_webhook_versions_of_all ON webhook_subscription_versions (subscription_id)
        WHERE franchise_id = '*' AND settings ->> 'partner_id' IS NULL"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(_CHANGES)


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
