"""Add partners, and what a subscription needs to belong to one."""

from alembic import op

from app.errors import SetupError
from migrations.sharing import share_rights

revision = "0013"
down_revision = "0012"

_PARTNERS = """
    CREATE TABLE webhook_partners (
        id bigint NOT NULL DEFAULT nextval('webhook_ids'),
        name text NOT NULL,
        external_id text,
        franchise_ids jsonb NOT NULL,
        allowed_events jsonb NOT NULL,
        contact_email text,
        max_subscriptions bigint NOT NULL,
        is_suspended boolean NOT NULL,
        created_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        updated_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        deleted_at timestamptz,
        CONSTRAINT pk_webhook_partners PRIMARY KEY (id)
    );
    CREATE UNIQUE INDEX uq_webhook_partners_external ON webhook_partners (external_id) WHERE deleted_at IS NULL;
    CREATE INDEX ix_webhook_partners_created ON webhook_partners (created_at, id);
    CREATE TRIGGER webhook_catalog_change AFTER UPDATE ON webhook_partners
    FOR EACH STATEMENT EXECUTE FUNCTION webhook_catalog_change();

    CREATE TABLE webhook_partner_versions (
        id bigint NOT NULL DEFAULT nextval('webhook_ids'),
        partner_id bigint NOT NULL REFERENCES webhook_partners ON DELETE CASCADE,
        created_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        actor text NOT NULL,
        action text NOT NULL,
        changed jsonb NOT NULL,
        settings jsonb NOT NULL,
        CONSTRAINT pk_webhook_partner_versions PRIMARY KEY (id)
    );
    CREATE INDEX ix_webhook_partner_versions_partner ON webhook_partner_versions (partner_id, created_at, id);

    CREATE TABLE webhook_granted_franchises (
        franchise_id text NOT NULL,
        partner_id bigint NOT NULL,
        CONSTRAINT pk_webhook_granted_franchises PRIMARY KEY (franchise_id, partner_id)
    )"""

_SUBSCRIPTIONS = """
    DROP INDEX uq_webhook_subs, ix_webhook_subs_matching;
    ALTER TABLE webhook_subscriptions
        DROP is_on,
        ADD partner_id bigint REFERENCES webhook_partners,
        ADD external_id text,
        ADD shares_url boolean NOT NULL DEFAULT false,
        ADD allowed_events jsonb NOT NULL DEFAULT '[]',
        ADD withdrawn_events jsonb NOT NULL DEFAULT '[]',
        ADD is_partner_suspended boolean NOT NULL DEFAULT false;
    UPDATE webhook_subscriptions s SET allowed_events = v.settings -> 'allowed_events'
    FROM webhook_subscription_versions v
    WHERE v.id = s.version_id AND jsonb_typeof(v.settings -> 'allowed_events') = 'array';
    ALTER TABLE webhook_subscriptions ADD is_on boolean NOT NULL GENERATED ALWAYS AS (
        is_active AND NOT is_suspended AND NOT is_partner_suspended AND deleted_at IS NULL) STORED;
    CREATE UNIQUE INDEX uq_webhook_subs ON webhook_subscriptions (franchise_id, store_id, partner_id, md5(webhook_url))
    NULLS NOT DISTINCT WHERE is_active AND deleted_at IS NULL AND NOT shares_url;
    CREATE INDEX ix_webhook_subs_matching
    ON webhook_subscriptions (COALESCE(franchise_id, ''::text), COALESCE(store_id, ''::text))
    WHERE is_on AND (partner_id IS NULL OR franchise_id IS DISTINCT FROM '*');
    CREATE UNIQUE INDEX uq_webhook_subs_external ON webhook_subscriptions (external_id) WHERE deleted_at IS NULL;
    CREATE INDEX ix_webhook_subs_partner ON webhook_subscriptions (partner_id) WHERE partner_id IS NOT NULL;

    ALTER TABLE webhook_lanes ADD narrowed_at timestamptz, ADD narrowed_up_to timestamptz;

    ALTER TABLE webhook_portal_links
        ALTER subscription_id DROP NOT NULL,
        ADD partner_id bigint REFERENCES webhook_partners ON DELETE CASCADE;
    CREATE INDEX ix_webhook_portal_links_partner ON webhook_portal_links (partner_id)"""

_SHARE_RIGHTS = share_rights("webhook_partners", "webhook_partner_versions", "webhook_granted_franchises")


def upgrade() -> None:
    for sql in (_PARTNERS, _SUBSCRIPTIONS, _SHARE_RIGHTS):
        op.get_bind().exec_driver_sql(sql, execution_options={"no_parameters": True})


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
