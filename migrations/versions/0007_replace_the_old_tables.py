"""Put views in the place of the old tables, and count events from here on."""

from alembic import op

from app.errors import SetupError

revision = "0007"
down_revision = "0006"

_VIEWS = """
    CREATE VIEW webhook_deliveries AS
    SELECT id, event_id, subscription_id, version_id, accepted_at, created_at, next_attempt_at, delivered_at,
        finished_at, retry_requested_at, attempt_number, attempts_before_replay, state, event_type, error, error_kind,
        is_replay, is_parked, order_key, order_stream, order_at
    FROM webhook_queue
    UNION ALL
    SELECT id, event_id, subscription_id, version_id, accepted_at, coalesce(created_at, accepted_at), NULL,
        CASE WHEN state = 'delivered' THEN coalesce(delivered_at, finished_at) END,
        finished_at, NULL, attempt_number, 0, state, event_type, error, error_kind, false, false, NULL, NULL, NULL
    FROM webhook_history;

    CREATE VIEW webhook_delivery_attempts AS
    SELECT a.delivery_id, v.subscription_id, a.version_id, coalesce(a.keys_version_id, a.version_id) AS keys_version_id,
        a.created_at, a.next_attempt_at,
        CASE WHEN a.error IS NULL THEN a.created_at + a.duration_ms * interval '1 millisecond' END AS delivered_at,
        greatest(0, date_part('epoch', a.created_at - a.accepted_at) + a.duration_ms / 1000.0) AS event_age_seconds,
        a.attempt_number, a.duration_ms, a.response_status::integer, a.error, a.error_kind,
        coalesce(a.request_url, v.settings ->> 'webhook_url') AS request_url,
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
        a.response_headers, a.response_body, a.accepted_at
    FROM (
        SELECT delivery_id, accepted_at, created_at, version_id, keys_version_id, next_attempt_at, attempt_number,
            duration_ms, response_status, error, error_kind, request_url, has_usual_headers, signed_at, signature,
            request_headers, response_headers, response_body
        FROM webhook_attempts
        UNION ALL
        SELECT id, accepted_at, finished_at - duration_ms * interval '1 millisecond', version_id, NULL, NULL,
            attempt_number, duration_ms, response_status, NULL, NULL, NULL, true, signed_at, signature,
            request_headers, response_headers, response_body
        FROM webhook_history WHERE duration_ms IS NOT NULL) a
    LEFT JOIN webhook_subscription_versions v ON v.id = a.version_id"""

# Whoever could read or write an old table can do so with what takes its place.
_KEEP_GRANTS = """
    DO $$
    DECLARE
        given record;
    BEGIN
        FOR given IN
            SELECT heir, privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role
            FROM (VALUES
                ('webhook_old_events', '{webhook_events,webhook_event_digests}'::text[]),
                ('webhook_old_deliveries', '{webhook_deliveries,webhook_queue,webhook_history}'),
                ('webhook_old_attempts', '{webhook_delivery_attempts,webhook_attempts}'),
                ('webhook_lanes', '{webhook_sums,webhook_sum_changes,webhook_schedule,webhook_partitions}'),
                ('webhook_subscriptions', '{webhook_catalog}'),
                ('webhook_event_types', '{webhook_catalog}')) AS tables(old, heirs)
            JOIN pg_class ON pg_class.oid = old::regclass, aclexplode(relacl), unnest(heirs) AS heir
        LOOP
            EXECUTE format('GRANT %s ON %I TO %s', given.privilege_type, given.heir, given.role);
        END LOOP;
    END $$"""

_COUNT_BY = """
    INSERT INTO webhook_sum_changes
    SELECT date_trunc('minute', created_at), 0, count(*), 0, 0, '{name}', {label}, '' FROM new_rows GROUP BY 1, 7"""

_COUNTED = {
    "webhook_events": _COUNT_BY.format(name="accepted", label="source"),
    "webhook_rejected_events": _COUNT_BY.format(name="rejected", label="reason"),
}


def _run(sql: str) -> None:
    op.get_bind().exec_driver_sql(sql, execution_options={"no_parameters": True})


def upgrade() -> None:
    _run(_VIEWS)
    _run(_KEEP_GRANTS)
    _run("DROP TABLE webhook_old_attempts, webhook_old_deliveries, webhook_old_events, webhook_old_rows_moved")
    for table, statement in _COUNTED.items():
        _run(f"""
            CREATE FUNCTION {table}_count_insert() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN {statement}; RETURN NULL; END $$;
            CREATE TRIGGER {table}_count_insert AFTER INSERT ON {table} REFERENCING NEW TABLE AS new_rows
            FOR EACH STATEMENT EXECUTE FUNCTION {table}_count_insert()""")
    _run("ANALYZE webhook_events, webhook_event_digests, webhook_queue, webhook_history, webhook_attempts")


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
