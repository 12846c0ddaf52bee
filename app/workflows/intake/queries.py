"""Intake's SQL. A batch of any size takes two statements."""

from sqlalchemy import text

CONTEXT = """
    SELECT statement_timestamp(),
        ARRAY(SELECT nextval('webhook_ids') FROM generate_series(1, %(count)s)),
        (SELECT json_agg(json_build_array(code, schema, max_content_length, is_system))::text
         FROM webhook_event_types WHERE lower(code) = ANY (%(codes)s)),
        (SELECT json_agg(json_build_array(
             id, version_id, franchise_id, store_id, events, filter, ordered, created_at))::text
         FROM (
            SELECT s.* FROM json_to_recordset(%(scopes)s) AS scope(franchise text, store text)
            CROSS JOIN LATERAL (
                SELECT * FROM webhook_subscriptions
                WHERE is_on AND COALESCE(franchise_id, '') = scope.franchise AND COALESCE(store_id, '') = scope.store
                OFFSET 0) s
            UNION ALL
            SELECT * FROM webhook_subscriptions WHERE is_on AND id = ANY (%(targets)s::bigint[])) found)
"""

_ANNOUNCEMENT = """
    id bigint, type text, source text, source_position text, source_event_id text, franchise_id text,
    store_id text, ordering_key text, occurred_at timestamptz, produced_at timestamptz,
    target_subscription_id bigint, callback_version text, notify_url text, data text"""
_COLUMNS = """
    id, type, source, source_position, source_event_id, franchise_id, store_id, ordering_key, occurred_at,
    produced_at, target_subscription_id, callback_version, notify_url"""

# The caller sorts the events by their unique key, so two batches that share some cannot deadlock.
INSERT = f"""
    WITH stored AS (
        INSERT INTO webhook_events ({_COLUMNS}, data, format, repeat_scope, created_at)
        SELECT {_COLUMNS}, decode(data, 'base64'), format, repeat_scope, %(now)s::timestamptz
        FROM json_to_recordset(%(events)s) AS e({_ANNOUNCEMENT}, format text, repeat_scope bigint)
        ON CONFLICT (source_event_id, repeat_scope) WHERE source_event_id IS NOT NULL DO NOTHING
        RETURNING id
    ), queued AS (
        INSERT INTO webhook_deliveries (event_id, subscription_id, version_id, event_type, order_key,
            order_stream, order_at, accepted_at, next_attempt_at)
        SELECT d.event_id, d.subscription_id, d.version_id, d.event_type, d.order_key, d.order_stream,
            d.order_at, %(now)s::timestamptz, %(now)s::timestamptz
        FROM json_to_recordset(%(deliveries)s) AS d(event_id bigint, subscription_id bigint, version_id bigint,
            event_type text, order_key text, order_stream text, order_at timestamptz)
        -- A filter and not a join, so that deliveries take their ids in the order accepted.
        WHERE (d.event_id IN (SELECT id FROM stored)) IS TRUE
        RETURNING subscription_id
    )
    SELECT ARRAY(SELECT id FROM stored), ARRAY(SELECT DISTINCT subscription_id FROM queued)
"""

FIRSTS = text("""
    SELECT r.position, e.id, sha256(e.data)
    FROM json_to_recordset(:repeats) AS r(position int, source_event_id text, repeat_scope bigint)
    JOIN webhook_events e USING (source_event_id, repeat_scope)
""")

KEEP_REJECTED = text(f"""
    INSERT INTO webhook_rejected_events ({_COLUMNS}, data, reason, detail)
    SELECT {_COLUMNS}, decode(data, 'base64'), reason, detail
    FROM json_to_recordset(:rows) AS r({_ANNOUNCEMENT}, reason text, detail text)
    ON CONFLICT (source_position) WHERE source_position IS NOT NULL DO NOTHING
    RETURNING id
""")
