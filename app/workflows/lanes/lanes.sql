-- What a worker reads, and the transitions that it combines. Each statement covers a set of lanes in one round trip.

-- name: read_version
SELECT id, settings, credentials_encrypted FROM webhook_subscription_versions WHERE id = %(id)s

-- name: read_hash_key
SELECT fingerprint_key FROM webhook_catalog

-- name: event_columns
type, occurred_at, source_event_id, franchise_id, store_id, ordering_key, format, callback_version, notify_url, size,
erased_at, traceparent, fingerprint, source = 'test' AS is_test, source = 'integrator' AS is_integrators,
CASE WHEN octet_length(content) <= %(max_bytes)s THEN content END AS content

-- name: due_columns
w.lane, w.tier, k.id, k.due_at, date_part('epoch', now() - k.due_at) AS late_by, k.event_id, k.accepted_at,
k.version_id, k.revision, k.state, k.attempt_number, k.attempts_before_replay, k.retry_requested_at, k.order_key,
k.also_hidden, e.size IS NOT NULL AS has_event

-- name: with_recent_event
-- Joins the event only if it is recent, so that PostgreSQL need not open every partition.
LEFT JOIN LATERAL (
    SELECT {{event_columns}} FROM webhook_events
    WHERE id = k.event_id AND created_at = k.accepted_at AND created_at BETWEEN now() - interval '1 hour' AND now()
      AND k.due_at <= now() OFFSET 0) e ON true

-- name: read_due
-- The due deliveries after the cursor of each lane and tier, followed by the first delivery that is not due yet.
SELECT {{due_columns}},
    NOT w.is_ordered OR k.order_key IS NULL OR w.tier = 0 OR k.id = {{head_of_key}} AS is_in_turn,
    w.is_ordered AND w.tier > 0 AND ({{queue_of_key}} OFFSET 1 LIMIT 1) IS NOT NULL AS is_one_of_several, e.*
FROM json_to_recordset(%(wanted)s)
    AS w(lane bigint, tier int, after_at timestamptz, after_id bigint, max_rows int, is_ordered bool)
CROSS JOIN LATERAL (
    (SELECT * FROM webhook_queue
     WHERE subscription_id = w.lane AND tier = w.tier AND tier < 3
       AND (due_at, id) > (w.after_at, w.after_id) AND due_at <= now()
     ORDER BY due_at, id LIMIT w.max_rows)
    UNION ALL
    (SELECT * FROM webhook_queue
     WHERE subscription_id = w.lane AND tier = w.tier AND tier < 3 AND due_at > now()
     ORDER BY due_at, id LIMIT 1)) k
{{with_recent_event}}

-- name: read_followers
-- The first deliveries in the queue of each of these ordering keys, in order.
SELECT {{due_columns}}, k.is_replay, e.*
FROM json_to_recordset(%(wanted)s) AS w(lane bigint, tier int, order_key text, max_rows int)
CROSS JOIN LATERAL (
    SELECT * FROM webhook_queue
    WHERE subscription_id = w.lane AND order_key = w.order_key AND next_attempt_at IS NOT NULL
    ORDER BY order_at, id LIMIT w.max_rows) k
{{with_recent_event}}
ORDER BY k.order_at, k.id

-- name: read_events
SELECT w.id, e.* FROM json_to_recordset(%(wanted)s) AS w(id bigint, accepted_at timestamptz)
CROSS JOIN LATERAL (
    SELECT {{event_columns}} FROM webhook_events
    WHERE id = w.id AND created_at = w.accepted_at AND created_at BETWEEN %(earliest)s AND %(latest)s OFFSET 0) e

-- name: read_events_after_cleanup
-- The cleanup truncates a partition and puts back what is still needed. A read that began before that commit finds the
-- partition empty, so this one first waits for the cleanup's lock.
SELECT pg_advisory_xact_lock_shared(hashtext('webhook_cleanup'));
{{read_events}}

-- name: park_without_waiting_for_disk
SET LOCAL synchronous_commit = off;
{{park}}

-- name: find_logged
-- Finds which attempts are already in the log, after a write whose outcome the worker did not learn.
{{lock_lanes}};
SELECT r.id FROM json_to_recordset(%(results)s) AS r(id bigint, attempts_before int, duration_ms int)
WHERE (SELECT true FROM webhook_delivery_attempts
       WHERE delivery_id = r.id AND attempt_number > r.attempts_before AND duration_ms = r.duration_ms LIMIT 1)

-- name: record_with_health
{{lock_lanes}};
{{save_health}};
{{record}}
