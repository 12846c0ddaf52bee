"""Add opt-in and deprecated event types, and the events about a subscription's changes and recovery."""

from alembic import op

from app.errors import SetupError

revision = "0034"
down_revision = "0033"
processes_can_stay = False
"""An older process would deliver the new events, and those of any opt-in type, to every pattern."""

_CHANGES = """
    ALTER TABLE webhook_event_types ADD is_opt_in boolean NOT NULL DEFAULT false,
        ADD is_deprecated boolean NOT NULL DEFAULT false, ADD replaced_by text;

    INSERT INTO webhook_event_types (code, description, is_system) VALUES
        ('webhook.subscription.created', 'A subscription was created.', true),
        ('webhook.subscription.updated', 'A subscription was changed.', true),
        ('webhook.subscription.deleted', 'A subscription was deleted.', true),
        ('webhook.subscription.recovered', 'A delivery succeeded after an outage.', true)
    ON CONFLICT DO NOTHING;

    -- Operational events now hold the operator's metadata, which no partner may see.
    UPDATE webhook_partners SET hidden_fields = hidden_fields || '["subscription_metadata", "partner_metadata"]'
    WHERE allowed_events ?| ARRAY(SELECT code FROM webhook_event_types WHERE is_system);

    CREATE TABLE webhook_outages (
        subscription_id bigint NOT NULL CONSTRAINT fk_webhook_outages_subscription
            REFERENCES webhook_subscriptions ON DELETE CASCADE,
        since timestamptz NOT NULL,
        CONSTRAINT pk_webhook_outages PRIMARY KEY (subscription_id));

    CREATE TABLE webhook_unannounced_changes (
        version_id bigint NOT NULL CONSTRAINT fk_webhook_unannounced_version
            REFERENCES webhook_subscription_versions ON DELETE CASCADE,
        CONSTRAINT pk_webhook_unannounced_changes PRIMARY KEY (version_id));

    CREATE FUNCTION webhook_note_changes() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
    BEGIN
        INSERT INTO webhook_unannounced_changes
        SELECT id FROM new_rows WHERE action IN ('created', 'deleted') OR changed <> '[]';
        RETURN NULL;
    END $$;
    CREATE TRIGGER webhook_note_changes AFTER INSERT ON webhook_subscription_versions REFERENCING NEW TABLE AS new_rows
    FOR EACH STATEMENT EXECUTE FUNCTION webhook_note_changes()"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(_CHANGES)


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
