"""Add users, their sessions, API keys, the audit, and erasures."""

from alembic import op

from app.errors import SetupError
from migrations.sharing import share_rights

revision = "0014"
down_revision = "0013"

_NEW_TABLES = ("webhook_users", "webhook_sessions", "webhook_api_keys", "webhook_audit", "webhook_erasures")
_CHANGES = """
    CREATE TABLE webhook_users (
        id bigint NOT NULL DEFAULT nextval('webhook_ids'),
        email text NOT NULL,
        name text,
        role text NOT NULL,
        is_active boolean NOT NULL DEFAULT true,
        password_hash text,
        oidc_subject text,
        invite_hash bytea,
        invite_expires_at timestamptz,
        last_sign_in_at timestamptz,
        created_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        CONSTRAINT pk_webhook_users PRIMARY KEY (id));
    CREATE UNIQUE INDEX uq_webhook_users_email ON webhook_users (lower(email));
    CREATE UNIQUE INDEX uq_webhook_users_subject ON webhook_users (oidc_subject);

    CREATE TABLE webhook_sessions (
        id bigint NOT NULL DEFAULT nextval('webhook_ids'),
        token_hash bytea NOT NULL,
        user_id bigint REFERENCES webhook_users ON DELETE CASCADE,
        created_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        expires_at timestamptz NOT NULL,
        CONSTRAINT pk_webhook_sessions PRIMARY KEY (id));
    CREATE UNIQUE INDEX uq_webhook_sessions_token ON webhook_sessions (token_hash);

    CREATE TABLE webhook_api_keys (
        id bigint NOT NULL DEFAULT nextval('webhook_ids'),
        name text NOT NULL,
        role text NOT NULL,
        key_hash bytea NOT NULL,
        created_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        expires_at timestamptz,
        last_used_at timestamptz,
        CONSTRAINT pk_webhook_api_keys PRIMARY KEY (id));
    CREATE UNIQUE INDEX uq_webhook_api_keys_hash ON webhook_api_keys (key_hash);

    CREATE TABLE webhook_audit (
        id bigint NOT NULL DEFAULT nextval('webhook_ids'),
        created_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        actor text NOT NULL,
        actor_name text,
        action text NOT NULL,
        target_id text,
        CONSTRAINT pk_webhook_audit PRIMARY KEY (id));
    CREATE INDEX ix_webhook_audit_created ON webhook_audit (created_at, id);
    CREATE INDEX ix_webhook_audit_actor ON webhook_audit (lower(actor_name), created_at);
    CREATE INDEX ix_webhook_audit_target ON webhook_audit (lower(target_id), created_at);

    ALTER TABLE webhook_subscription_versions ADD actor_name text;
    ALTER TABLE webhook_partner_versions ADD actor_name text;
    ALTER TABLE webhook_replays ADD actor_name text;
    ALTER TABLE webhook_delivery_actions ADD actor_name text;

    CREATE TABLE webhook_erasures (
        id bigint NOT NULL DEFAULT nextval('webhook_ids'),
        actor text NOT NULL,
        actor_name text,
        dry_run boolean NOT NULL,
        event_ids bigint[],
        ordering_key text,
        filter text,
        franchise_id text,
        since timestamptz,
        until timestamptz,
        rejected_cursor bigint NOT NULL DEFAULT 0,
        has_passed_rejected boolean NOT NULL DEFAULT false,
        cursor_at timestamptz,
        cursor_id bigint NOT NULL DEFAULT 0,
        batches bigint NOT NULL DEFAULT 0,
        events_scanned bigint NOT NULL DEFAULT 0,
        events_erased bigint NOT NULL DEFAULT 0,
        rejected_erased bigint NOT NULL DEFAULT 0,
        quoting_subjects jsonb NOT NULL DEFAULT '[]',
        created_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        updated_at timestamptz NOT NULL DEFAULT statement_timestamp(),
        finished_at timestamptz,
        CONSTRAINT pk_webhook_erasures PRIMARY KEY (id));
    ALTER TABLE webhook_events ADD erased_at timestamptz;
    ALTER TABLE webhook_rejected_events ADD erased_at timestamptz, ADD dismissed_at timestamptz"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(
        f"{_CHANGES}; {share_rights(*_NEW_TABLES)}", execution_options={"no_parameters": True}
    )


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
