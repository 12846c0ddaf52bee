"""Let a subscription have a destination without a URL, and keep any successful attempt in its delivery's row."""

from alembic import op

from app.errors import SetupError

revision = "0033"
down_revision = "0032"
processes_can_stay = False
"""An older process could not read a subscription without a URL, and would send a batch's members singly."""

_CHANGES = """
    ALTER TABLE webhook_subscriptions ALTER webhook_url DROP NOT NULL, ADD destination_key text;
    UPDATE webhook_subscriptions SET destination_key = webhook_url;
    SET CONSTRAINTS ALL IMMEDIATE;
    DROP INDEX uq_webhook_subs;
    CREATE UNIQUE INDEX uq_webhook_subs
        ON webhook_subscriptions (franchise_id, store_id, partner_id, md5(destination_key)) NULLS NOT DISTINCT
        WHERE is_active AND deleted_at IS NULL AND NOT shares_url AND destination_key IS NOT NULL;

    ALTER TABLE webhook_history ADD has_usual_headers boolean DEFAULT true;

    CREATE OR REPLACE VIEW webhook_delivery_attempts AS
    SELECT a.delivery_id, v.subscription_id, a.version_id, coalesce(a.keys_version_id, a.version_id) AS keys_version_id,
        a.created_at, a.next_attempt_at,
        CASE WHEN a.error_phrase IS NULL THEN a.created_at + a.duration_ms * interval '1 millisecond' END
            AS delivered_at,
        greatest(0, date_part('epoch', a.created_at - a.accepted_at) + a.duration_ms / 1000.0) AS event_age_seconds,
        a.attempt_number, a.duration_ms, a.response_status::integer,
        CASE WHEN a.error_phrase IS NOT NULL THEN webhook_words(a.error_phrase, a.error_quote) END AS error,
        a.error_kind, coalesce(a.request_url, v.settings ->> 'webhook_url') AS request_url,
        CASE WHEN NOT a.has_usual_headers THEN a.request_headers ELSE (
            SELECT json_object_agg(name, value) FROM (
                VALUES ('Content-Type', 'application/json'),
                    ('webhook-id', 'dlv_' || to_hex(a.delivery_id)),
                    ('webhook-event-type',
                        (SELECT event_type FROM webhook_deliveries d
                         WHERE d.id = a.delivery_id AND d.accepted_at = a.accepted_at)),
                    ('webhook-attempt', a.attempt_number::text),
                    ('webhook-timestamp', a.signed_at::text),
                    ('webhook-signature', a.signature),
                    ('User-Agent', 'Hooklane')
                UNION ALL SELECT * FROM json_each_text(a.request_headers)) AS header(name, value)
            WHERE value IS NOT NULL) END AS request_headers,
        a.response_headers, a.response_body, a.accepted_at, a.error_phrase, a.error_quote
    FROM (
        SELECT delivery_id, accepted_at, created_at, version_id, keys_version_id, next_attempt_at, attempt_number,
            duration_ms, response_status, error AS error_phrase, error_quote, error_kind, request_url,
            has_usual_headers, signed_at, signature, request_headers, response_headers, response_body
        FROM webhook_attempts
        UNION ALL
        SELECT id, accepted_at, finished_at - duration_ms * interval '1 millisecond', version_id, NULL, NULL,
            attempt_number, duration_ms, response_status, NULL, NULL, NULL, NULL, has_usual_headers, signed_at,
            signature, request_headers, response_headers, response_body
        FROM webhook_history WHERE duration_ms IS NOT NULL) a
    LEFT JOIN webhook_subscription_versions v ON v.id = a.version_id"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(_CHANGES)


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
