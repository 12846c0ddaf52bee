"""Create the tables."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None


# Ids follow the clock, in microseconds. So a new installation, or one restored from a backup, does not hand
# out a webhook-id that receivers have seen before and would drop as a repeat. The sweep calls this.
_IDS = """
    CREATE SEQUENCE webhook_ids;
    CREATE FUNCTION webhook_advance_ids() RETURNS void LANGUAGE plpgsql AS $$
    DECLARE
        clock bigint := extract(epoch FROM clock_timestamp()) * 1000000;
    BEGIN
        IF pg_try_advisory_xact_lock(hashtext('webhook_ids')) THEN
            IF (SELECT last_value FROM webhook_ids) < clock - 60000000 THEN
                PERFORM setval('webhook_ids', clock);
            END IF;
        END IF;
    END $$"""

# Queues: their rows die young, and the default waits until a fifth of the table is dead.
_STORAGE = """
    ALTER TABLE webhook_deliveries SET (autovacuum_vacuum_scale_factor = 0.02);
    ALTER TABLE webhook_lanes SET (fillfactor = 50)"""


def upgrade() -> None:
    op.execute(_IDS)
    op.create_table(
        "webhook_alerts",
        sa.Column("id", sa.BigInteger(), server_default=sa.text("nextval('webhook_ids')"), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("subscription_id", sa.BigInteger(), nullable=True),
        sa.Column("subscriber_name", sa.Text(), nullable=True),
        sa.Column("webhook_url", sa.Text(), nullable=True),
        sa.Column("last_error", sa.Text(), nullable=False),
        sa.Column("count", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column(
            "updated_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column("announced_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("acknowledged_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("acknowledged_by", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhook_alerts")),
    )
    op.create_index("ix_webhook_alerts_created", "webhook_alerts", ["created_at", "id"], unique=False)
    op.create_index("ix_webhook_alerts_subject", "webhook_alerts", ["kind", "subject", "announced_at"], unique=False)
    op.create_index(
        "uq_webhook_alerts_open",
        "webhook_alerts",
        ["kind", "subject"],
        unique=True,
        postgresql_where=sa.text("announced_at IS NULL"),
    )
    op.create_table(
        "webhook_delivery_count_changes",
        sa.Column("subscription_id", sa.BigInteger(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("event_type", sa.Text(), nullable=False),
        sa.Column("pending", sa.BigInteger(), nullable=False),
        sa.Column("delivered", sa.BigInteger(), nullable=False),
        sa.Column("retrying", sa.BigInteger(), nullable=False),
        sa.Column("dead", sa.BigInteger(), nullable=False),
        sa.Column("ended", sa.BigInteger(), nullable=False),
        sa.Column("attempts", sa.BigInteger(), nullable=False),
        sa.Column("seconds_to_deliver", sa.Double(), nullable=False),
    )
    op.create_table(
        "webhook_delivery_counts",
        sa.Column("subscription_id", sa.BigInteger(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("event_type", sa.Text(), nullable=False),
        sa.Column("pending", sa.BigInteger(), nullable=False),
        sa.Column("delivered", sa.BigInteger(), nullable=False),
        sa.Column("retrying", sa.BigInteger(), nullable=False),
        sa.Column("dead", sa.BigInteger(), nullable=False),
        sa.Column("ended", sa.BigInteger(), nullable=False),
        sa.Column("attempts", sa.BigInteger(), nullable=False),
        sa.Column("seconds_to_deliver", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("subscription_id", "day", "event_type", name=op.f("pk_webhook_delivery_counts")),
    )
    op.create_table(
        "webhook_emails",
        sa.Column("id", sa.BigInteger(), server_default=sa.text("nextval('webhook_ids')"), nullable=False),
        sa.Column("recipient", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column(
            "next_attempt_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column("failures", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhook_emails")),
    )
    op.create_table(
        "webhook_event_types",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("description", sa.Text(), server_default="", nullable=False),
        sa.Column("schema", sa.Text(), nullable=True),
        sa.Column("example", sa.Text(), nullable=True),
        sa.Column("max_content_length", sa.BigInteger(), nullable=True),
        sa.Column("is_system", sa.Boolean(), server_default="false", nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column(
            "updated_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("code", name=op.f("pk_webhook_event_types")),
    )
    op.create_index(
        "uq_webhook_event_types_code", "webhook_event_types", [sa.literal_column("lower(code)")], unique=True
    )
    op.create_table(
        "webhook_events",
        sa.Column("occurred_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("format", sa.Text(), nullable=False),
        sa.Column("repeat_scope", sa.BigInteger(), nullable=False),
        sa.Column("id", sa.BigInteger(), server_default=sa.text("nextval('webhook_ids')"), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("source_position", sa.Text(), nullable=True),
        sa.Column("source_event_id", sa.Text(), nullable=True),
        sa.Column("franchise_id", sa.Text(), nullable=True),
        sa.Column("store_id", sa.Text(), nullable=True),
        sa.Column("ordering_key", sa.Text(), nullable=True),
        sa.Column("produced_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("target_subscription_id", sa.BigInteger(), nullable=True),
        sa.Column("callback_version", sa.Text(), nullable=True),
        sa.Column("notify_url", sa.Text(), nullable=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhook_events")),
    )
    op.create_index("ix_webhook_events_created", "webhook_events", ["created_at", "id"], unique=False)
    op.create_index("ix_webhook_events_franchise", "webhook_events", ["franchise_id", "created_at", "id"], unique=False)
    op.create_index(
        "ix_webhook_events_franchise_type", "webhook_events", ["franchise_id", "type", "created_at", "id"], unique=False
    )
    op.create_index(
        "ix_webhook_events_ordering_key",
        "webhook_events",
        ["ordering_key"],
        unique=False,
        postgresql_where=sa.text("ordering_key IS NOT NULL"),
    )
    op.create_index(
        "ix_webhook_events_target_subscription_id",
        "webhook_events",
        ["target_subscription_id", "created_at", "id"],
        unique=False,
        postgresql_where=sa.text("target_subscription_id IS NOT NULL"),
    )
    op.create_index("ix_webhook_events_type", "webhook_events", ["type", "created_at", "id"], unique=False)
    op.create_index(
        "uq_webhook_events_source_event_id",
        "webhook_events",
        ["source_event_id", "repeat_scope"],
        unique=True,
        postgresql_where=sa.text("source_event_id IS NOT NULL"),
    )
    op.create_table(
        "webhook_heartbeats",
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("instance", sa.Text(), nullable=False),
        sa.Column(
            "seen_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column("details", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("stopped_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("part", "instance", name=op.f("pk_webhook_heartbeats")),
    )
    op.create_table(
        "webhook_outbox",
        sa.Column("occurred_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("id", sa.BigInteger(), server_default=sa.text("nextval('webhook_ids')"), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("source_position", sa.Text(), nullable=True),
        sa.Column("source_event_id", sa.Text(), nullable=True),
        sa.Column("franchise_id", sa.Text(), nullable=True),
        sa.Column("store_id", sa.Text(), nullable=True),
        sa.Column("ordering_key", sa.Text(), nullable=True),
        sa.Column("produced_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("target_subscription_id", sa.BigInteger(), nullable=True),
        sa.Column("callback_version", sa.Text(), nullable=True),
        sa.Column("notify_url", sa.Text(), nullable=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhook_outbox")),
    )
    op.create_table(
        "webhook_rejected_events",
        sa.Column("occurred_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.Column("reprocessed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("event_id", sa.BigInteger(), nullable=True),
        sa.Column("id", sa.BigInteger(), server_default=sa.text("nextval('webhook_ids')"), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("source_position", sa.Text(), nullable=True),
        sa.Column("source_event_id", sa.Text(), nullable=True),
        sa.Column("franchise_id", sa.Text(), nullable=True),
        sa.Column("store_id", sa.Text(), nullable=True),
        sa.Column("ordering_key", sa.Text(), nullable=True),
        sa.Column("produced_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("target_subscription_id", sa.BigInteger(), nullable=True),
        sa.Column("callback_version", sa.Text(), nullable=True),
        sa.Column("notify_url", sa.Text(), nullable=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhook_rejected_events")),
    )
    op.create_index("ix_webhook_rejected_events_created", "webhook_rejected_events", ["created_at", "id"], unique=False)
    op.create_index(
        "ix_webhook_rejected_events_open",
        "webhook_rejected_events",
        ["reason", "created_at", "id"],
        unique=False,
        postgresql_where=sa.text("reprocessed_at IS NULL"),
    )
    op.create_index(
        "ix_webhook_rejected_events_ordering_key",
        "webhook_rejected_events",
        ["ordering_key"],
        unique=False,
        postgresql_where=sa.text("ordering_key IS NOT NULL"),
    )
    op.create_index(
        "ix_webhook_rejected_events_source_event_id",
        "webhook_rejected_events",
        ["source_event_id"],
        unique=False,
        postgresql_where=sa.text("source_event_id IS NOT NULL"),
    )
    op.create_index(
        "uq_webhook_rejected_events_source_position",
        "webhook_rejected_events",
        ["source_position"],
        unique=True,
        postgresql_where=sa.text("source_position IS NOT NULL"),
    )
    op.create_table(
        "webhook_subscriptions",
        sa.Column("id", sa.BigInteger(), server_default=sa.text("nextval('webhook_ids')"), nullable=False),
        sa.Column("franchise_id", sa.Text(), nullable=True),
        sa.Column("store_id", sa.Text(), nullable=True),
        sa.Column("subscriber_name", sa.Text(), nullable=False),
        sa.Column("webhook_url", sa.Text(), nullable=False),
        sa.Column("events", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("filter", sa.Text(), nullable=True),
        sa.Column("ordered", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("is_active", sa.Boolean(), server_default="true", nullable=False),
        sa.Column("is_suspended", sa.Boolean(), server_default="false", nullable=False),
        sa.Column(
            "is_on",
            sa.Boolean(),
            sa.Computed("is_active AND NOT is_suspended AND deleted_at IS NULL", persisted=True),
            nullable=False,
        ),
        sa.Column("switched_off_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("secret_encrypted", sa.Text(), nullable=False),
        sa.Column("previous_secret_expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("public_key", sa.Text(), nullable=True),
        sa.Column("version_id", sa.BigInteger(), nullable=False),
        sa.Column("rotated_version_id", sa.BigInteger(), nullable=True),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column(
            "updated_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column("deleted_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhook_subscriptions")),
    )
    op.create_index("ix_webhook_subs_created", "webhook_subscriptions", ["created_at", "id"], unique=False)
    op.create_index(
        "ix_webhook_subs_franchise",
        "webhook_subscriptions",
        ["franchise_id"],
        unique=False,
        postgresql_where=sa.text("is_active"),
    )
    op.create_index(
        "ix_webhook_subs_matching",
        "webhook_subscriptions",
        [
            sa.literal_column("COALESCE(franchise_id, ''::text)"),
            sa.literal_column("COALESCE(store_id, ''::text)"),
        ],
        unique=False,
        postgresql_where=sa.text("is_on"),
    )
    op.create_index(
        "uq_webhook_subs",
        "webhook_subscriptions",
        ["franchise_id", "store_id", "webhook_url"],
        unique=True,
        postgresql_nulls_not_distinct=True,
        postgresql_where=sa.text("is_active AND deleted_at IS NULL"),
    )
    op.create_table(
        "webhook_tallies",
        sa.Column("grain", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.Column("total", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("grain", "at", "name", "label", name=op.f("pk_webhook_tallies")),
    )
    op.create_table(
        "webhook_tally_changes",
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.Column("total", sa.Double(), nullable=False),
    )
    op.create_table(
        "webhook_deliveries",
        sa.Column("id", sa.BigInteger(), server_default=sa.text("nextval('webhook_ids')"), nullable=False),
        sa.Column("event_id", sa.BigInteger(), nullable=False),
        sa.Column("subscription_id", sa.BigInteger(), nullable=False),
        sa.Column("version_id", sa.BigInteger(), nullable=False),
        sa.Column("accepted_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column("next_attempt_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("delivered_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("retry_requested_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("attempt_number", sa.Integer(), server_default="0", nullable=False),
        sa.Column("attempts_before_replay", sa.Integer(), server_default="0", nullable=False),
        sa.Column("revision", sa.Integer(), server_default="0", nullable=False),
        sa.Column("last_attempt_token", sa.BigInteger(), nullable=True),
        sa.Column("state", sa.Text(), server_default="pending", nullable=False),
        sa.Column("event_type", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("error_kind", sa.Text(), nullable=True),
        sa.Column("is_replay", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("is_parked", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("order_key", sa.Text(), nullable=True),
        sa.Column("order_stream", sa.Text(), nullable=True),
        sa.Column("order_at", sa.DateTime(timezone=True), nullable=True),
        sa.CheckConstraint(
            "(state = 'delivered') = (delivered_at IS NOT NULL)", name=op.f("ck_webhook_deliveries_delivered")
        ),
        sa.CheckConstraint(
            "(state IN ('pending', 'retrying')) = (next_attempt_at IS NOT NULL)",
            name=op.f("ck_webhook_deliveries_due"),
        ),
        sa.CheckConstraint(
            "state IN ('pending', 'delivered', 'retrying', 'dead', 'ended')",
            name=op.f("ck_webhook_deliveries_state"),
        ),
        sa.CheckConstraint(
            "(finished_at IS NULL) = (next_attempt_at IS NOT NULL)",
            name=op.f("ck_webhook_deliveries_finished"),
        ),
        sa.ForeignKeyConstraint(["event_id"], ["webhook_events.id"], name=op.f("fk_webhook_deliveries_event_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhook_deliveries")),
    )
    op.create_index(
        "ix_webhook_deliveries_accepted",
        "webhook_deliveries",
        ["accepted_at", "id"],
        unique=False,
        postgresql_where=None,
    )
    op.create_index(
        "ix_webhook_deliveries_due",
        "webhook_deliveries",
        ["subscription_id", "is_parked", "is_replay", "next_attempt_at", "id"],
        unique=False,
        postgresql_where=sa.text("next_attempt_at IS NOT NULL"),
    )
    op.create_index(
        "ix_webhook_deliveries_failed",
        "webhook_deliveries",
        ["subscription_id", "state", "accepted_at", "id"],
        unique=False,
        postgresql_where=sa.text("state IN ('retrying', 'dead', 'ended')"),
    )
    op.create_index(
        "ix_webhook_deliveries_requested",
        "webhook_deliveries",
        ["subscription_id", "retry_requested_at"],
        unique=False,
        postgresql_where=sa.text("retry_requested_at IS NOT NULL"),
    )
    op.create_index(
        "ix_webhook_deliveries_state",
        "webhook_deliveries",
        ["state", "accepted_at", "id"],
        unique=False,
        postgresql_where=sa.text("state <> 'delivered'"),
    )
    op.create_index(
        "ix_webhook_deliveries_subscription",
        "webhook_deliveries",
        ["subscription_id", "accepted_at", "id"],
        unique=False,
        postgresql_where=None,
    )
    op.create_index(
        "ix_webhook_deliveries_turn",
        "webhook_deliveries",
        ["subscription_id", "order_key", "order_at", "id"],
        unique=False,
        postgresql_where=sa.text("next_attempt_at IS NOT NULL AND order_key IS NOT NULL"),
    )
    op.create_index(
        "ix_webhook_deliveries_type",
        "webhook_deliveries",
        ["event_type", "accepted_at", "id"],
        unique=False,
        postgresql_where=None,
    )
    op.create_index("uq_webhook_deliveries_pair", "webhook_deliveries", ["event_id", "subscription_id"], unique=True)
    op.create_table(
        "webhook_lanes",
        sa.Column("subscription_id", sa.BigInteger(), nullable=False),
        sa.Column("lease_owner", sa.Text(), nullable=True),
        sa.Column("lease_epoch", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("lease_expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("held_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("failure_streak", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("failing_since", sa.DateTime(timezone=True), nullable=True),
        sa.Column("last_failure_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("last_error", sa.Text(), nullable=True),
        sa.Column("is_slow", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("recent_sends", postgresql.ARRAY(sa.Double()), nullable=True),
        sa.Column("woken_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("armed_for", sa.DateTime(timezone=True), nullable=True),
        sa.Column("retarget_version_id", sa.BigInteger(), nullable=True),
        sa.Column("is_unparking", sa.Boolean(), server_default="false", nullable=False),
        sa.ForeignKeyConstraint(
            ["subscription_id"],
            ["webhook_subscriptions.id"],
            name=op.f("fk_webhook_lanes_subscription_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("subscription_id", name=op.f("pk_webhook_lanes")),
    )
    op.create_table(
        "webhook_portal_links",
        sa.Column("id", sa.BigInteger(), server_default=sa.text("nextval('webhook_ids')"), nullable=False),
        sa.Column("subscription_id", sa.BigInteger(), nullable=False),
        sa.Column("token_hash", sa.LargeBinary(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("revoked_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["subscription_id"],
            ["webhook_subscriptions.id"],
            name=op.f("fk_webhook_portal_links_subscription_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhook_portal_links")),
    )
    op.create_index("ix_webhook_portal_links_subscription", "webhook_portal_links", ["subscription_id"], unique=False)
    op.create_index("uq_webhook_portal_links_token", "webhook_portal_links", ["token_hash"], unique=True)
    op.create_table(
        "webhook_replays",
        sa.Column("id", sa.BigInteger(), server_default=sa.text("nextval('webhook_ids')"), nullable=False),
        sa.Column("subscription_id", sa.BigInteger(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("include", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("since", sa.DateTime(timezone=True), nullable=True),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("state", sa.Text(), server_default="running", nullable=False),
        sa.Column("cursor_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("cursor_id", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("total", sa.BigInteger(), nullable=True),
        sa.Column("scanned", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("reopened", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("created", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column(
            "updated_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["subscription_id"],
            ["webhook_subscriptions.id"],
            name=op.f("fk_webhook_replays_subscription_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhook_replays")),
    )
    op.create_index(
        "ix_webhook_replays_subscription",
        "webhook_replays",
        ["subscription_id", "created_at", "id"],
        unique=False,
    )
    op.create_table(
        "webhook_subscription_versions",
        sa.Column("id", sa.BigInteger(), server_default=sa.text("nextval('webhook_ids')"), nullable=False),
        sa.Column("subscription_id", sa.BigInteger(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("changed", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("franchise_id", sa.Text(), nullable=True),
        sa.Column("settings", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("credentials_encrypted", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["subscription_id"],
            ["webhook_subscriptions.id"],
            name=op.f("fk_webhook_subscription_versions_subscription_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhook_subscription_versions")),
    )
    op.create_index("ix_webhook_versions_franchise", "webhook_subscription_versions", ["franchise_id"], unique=False)
    op.create_index(
        "ix_webhook_versions_subscription",
        "webhook_subscription_versions",
        ["subscription_id", "created_at", "id"],
        unique=False,
    )
    op.create_table(
        "webhook_delivery_actions",
        sa.Column("id", sa.BigInteger(), server_default=sa.text("nextval('webhook_ids')"), nullable=False),
        sa.Column("delivery_id", sa.BigInteger(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("statement_timestamp()"),
            nullable=False,
        ),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["delivery_id"],
            ["webhook_deliveries.id"],
            name=op.f("fk_webhook_delivery_actions_delivery_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhook_delivery_actions")),
    )
    op.create_index("ix_webhook_delivery_actions_delivery", "webhook_delivery_actions", ["delivery_id"], unique=False)
    op.create_table(
        "webhook_delivery_attempts",
        sa.Column("delivery_id", sa.BigInteger(), nullable=False),
        sa.Column("subscription_id", sa.BigInteger(), nullable=False),
        sa.Column("version_id", sa.BigInteger(), nullable=False),
        sa.Column("keys_version_id", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("next_attempt_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("delivered_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("event_age_seconds", sa.Double(), nullable=False),
        sa.Column("attempt_number", sa.Integer(), nullable=False),
        sa.Column("duration_ms", sa.Integer(), nullable=False),
        sa.Column("response_status", sa.Integer(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("error_kind", sa.Text(), nullable=True),
        sa.Column("request_url", sa.Text(), nullable=False),
        sa.Column("request_headers", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("response_headers", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("response_body", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["delivery_id"],
            ["webhook_deliveries.id"],
            name=op.f("fk_webhook_delivery_attempts_delivery_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("delivery_id", "attempt_number", name=op.f("pk_webhook_delivery_attempts")),
    )
    op.create_index(
        "ix_webhook_attempts_subscription",
        "webhook_delivery_attempts",
        ["subscription_id", sa.literal_column("created_at DESC")],
        unique=False,
    )
    op.execute(_STORAGE)


def downgrade() -> None:
    op.drop_table("webhook_delivery_attempts")
    op.drop_table("webhook_delivery_actions")
    op.drop_table("webhook_subscription_versions")
    op.drop_table("webhook_replays")
    op.drop_table("webhook_portal_links")
    op.drop_table("webhook_lanes")
    op.drop_table("webhook_deliveries")
    op.drop_table("webhook_tally_changes")
    op.drop_table("webhook_tallies")
    op.drop_table("webhook_subscriptions")
    op.drop_table("webhook_rejected_events")
    op.drop_table("webhook_outbox")
    op.drop_table("webhook_heartbeats")
    op.drop_table("webhook_events")
    op.drop_table("webhook_event_types")
    op.drop_table("webhook_emails")
    op.drop_table("webhook_delivery_counts")
    op.drop_table("webhook_delivery_count_changes")
    op.drop_table("webhook_alerts")
    op.execute("DROP FUNCTION webhook_advance_ids; DROP SEQUENCE webhook_ids")
