-- name: lock_for_replay
-- The first lock keeps the cleanup from removing an event between here and its new delivery.
SELECT pg_advisory_xact_lock_shared(hashtext('webhook_cleanup'));
{{lock_lanes}}

-- name: queue_replayed
-- Reopens each delivery that is still in one of the states, and creates each that is still missing.
{{take_from_history}};
WITH given AS (
    SELECT *, %(lane)s::bigint AS subscription_id, NULL::text AS order_stream, statement_timestamp() AS order_at
    FROM json_to_recordset(%(rows)s)
        AS r(position int, id bigint, event_id bigint, event_type text, accepted_at timestamptz, order_key text,
            version_id bigint)
), placed AS (
    -- An ordered delivery joins the back of its key's queue.
    SELECT id, event_id, event_type, accepted_at, subscription_id, version_id, true AS is_replay,
        order_key, CASE WHEN order_key IS NOT NULL THEN '' END AS order_stream,
        CASE WHEN order_key IS NOT NULL
            THEN greatest(order_at, {{last_position}}) + position * interval '1 microsecond' END AS order_at
    FROM given k
), reopened AS (
    SELECT * FROM placed p WHERE (SELECT state FROM webhook_queue WHERE id = p.id) = ANY (%(states)s::text[])
), matched AS (
    SELECT * FROM placed p
    WHERE id IS NULL
      AND (SELECT (p.subscription_id = ANY (expired_for)) IS NOT TRUE FROM webhook_events
           WHERE id = p.event_id AND created_at = p.accepted_at AND created_at BETWEEN %(earliest)s AND %(latest)s)
      AND (SELECT true FROM webhook_deliveries
           WHERE accepted_at = p.accepted_at AND event_id = p.event_id AND subscription_id + 0 = p.subscription_id
             AND accepted_at BETWEEN %(earliest)s AND %(latest)s LIMIT 1) IS NULL
), changed AS (
    {{reopen}} RETURNING q.id
), created AS (
    {{create}} RETURNING id
), logged AS (
    INSERT INTO webhook_delivery_actions (delivery_id, actor, actor_name, replay_id, action)
    SELECT id, %(actor)s, %(actor_name)s, %(replay)s, 'replayed' FROM (TABLE changed UNION ALL TABLE created) queued
)
SELECT (SELECT count(*) FROM changed) AS reopened, (SELECT count(*) FROM created) AS created
