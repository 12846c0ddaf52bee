"""Let an erasure follow links: to rejected copies, to Kafka offsets, and from a key's hash to its history."""

from alembic import op

from app.errors import SetupError
from migrations.sharing import share_rights

revision = "0019"
down_revision = "0018"
processes_can_stay = False
"""An older process would go on erasing without hashing the keys."""

_CHANGES = """
    CREATE TABLE webhook_hash_secrets (
        id bigint NOT NULL DEFAULT nextval('webhook_ids'),
        secret_encrypted text NOT NULL,
        CONSTRAINT pk_webhook_hash_secrets PRIMARY KEY (id));

    CREATE TABLE webhook_erased_records (
        id bigint NOT NULL DEFAULT nextval('webhook_ids'),
        topic text NOT NULL,
        partition bigint NOT NULL,
        offsets bigint[] NOT NULL,
        last_offset bigint NOT NULL,
        timestamps bigint[] NOT NULL,
        CONSTRAINT pk_webhook_erased_records PRIMARY KEY (id));
    CREATE INDEX ix_webhook_erased_records_offset ON webhook_erased_records (topic, partition, last_offset);

    ALTER TABLE webhook_erasures
        ADD sample_event_ids bigint[] NOT NULL DEFAULT '{}', ADD sample_rejected_ids bigint[] NOT NULL DEFAULT '{}';
    ALTER TABLE webhook_rejected_events ADD event_data bytea;
    CREATE INDEX ix_webhook_rejected_events_event_id ON webhook_rejected_events (event_id) WHERE event_id IS NOT NULL;

    UPDATE webhook_rejected_events r
    SET data = '', record_key = NULL, record_headers = NULL, detail = 'Its content was erased.', erased_at = now(),
        dismissed_at = coalesce(dismissed_at, now())
    WHERE erased_at IS NULL AND event_id IS NOT NULL
      AND EXISTS (SELECT FROM webhook_events WHERE id = r.event_id AND erased_at IS NOT NULL);

    UPDATE webhook_rejected_events SET notify_url = concat(substring(notify_url FROM '^[^/]*//[^/?#]*'), '/[erased]')
    WHERE erased_at IS NOT NULL AND notify_url IS NOT NULL;
    WITH callbacks AS (
        UPDATE webhook_events SET notify_url = concat(substring(notify_url FROM '^[^/]*//[^/?#]*'), '/[erased]')
        WHERE erased_at IS NOT NULL AND notify_url IS NOT NULL RETURNING id, created_at, notify_url)
    UPDATE webhook_attempts a SET request_url = e.notify_url
    FROM callbacks e JOIN webhook_history d ON d.event_id = e.id AND d.accepted_at = e.created_at
    WHERE a.delivery_id = d.id AND a.accepted_at = d.accepted_at;

    INSERT INTO webhook_erased_records (topic, partition, offsets, last_offset, timestamps)
    SELECT part[1], part[2]::bigint, array_agg(part[3]::bigint ORDER BY part[3]::bigint, part[4]), max(part[3]::bigint),
        array_agg(part[4]::bigint ORDER BY part[3]::bigint, part[4])
    FROM (
        SELECT source_position FROM webhook_events WHERE erased_at IS NOT NULL
        UNION
        SELECT source_position FROM webhook_rejected_events WHERE erased_at IS NOT NULL) erased,
        string_to_array(source_position, ':') AS part
    WHERE source_position IS NOT NULL
    GROUP BY part[1], part[2], part[3]::bigint / 1000"""


def upgrade() -> None:
    rights = share_rights("webhook_hash_secrets", "webhook_erased_records")
    op.get_bind().exec_driver_sql(f"{_CHANGES}; {rights}", execution_options={"no_parameters": True})


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
