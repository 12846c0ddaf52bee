-- Each of these works on a set of lanes, and is one round trip and one transaction. Recording is in transitions.sql.

-- name: lock_without_waiting_for_disk
-- A lease that a crash takes back costs a repeat at worst.
SET LOCAL synchronous_commit = off;
{{lock_lanes}}

-- name: lease
{{lock_without_waiting_for_disk}};
WITH wanted AS MATERIALIZED (
    SELECT l.subscription_id AS id, l.lease_owner AS last_owner, s.version_id, s.rotated_version_id,
        s.secret_encrypted, s.previous_secret_expires_at
    FROM webhook_lanes l
    CROSS JOIN LATERAL (SELECT * FROM webhook_subscriptions WHERE id = l.subscription_id OFFSET 0) s
    WHERE l.subscription_id = ANY (%(lanes)s::bigint[]) AND s.is_on AND l.narrowed_at IS NULL
      AND (l.lease_owner IS NULL OR l.lease_owner = %(owner)s OR l.lease_expires_at < now()))
UPDATE webhook_lanes l
SET lease_owner = %(owner)s, woken_at = NULL, lease_expires_at = now() + make_interval(secs => %(seconds)s),
    lease_epoch = l.lease_epoch + (l.lease_owner IS DISTINCT FROM %(owner)s)::int
FROM wanted w WHERE l.subscription_id = w.id AND l.subscription_id = ANY (%(lanes)s::bigint[])
RETURNING w.id, l.lease_epoch AS epoch, w.last_owner <> %(owner)s AS is_takeover, l.failure_streak, l.is_slow,
    date_part('epoch', l.held_until - clock_timestamp()) AS held_for, l.recent_sends,
    date_part('epoch', clock_timestamp()) AS database_time, w.version_id, w.rotated_version_id,
    l.retargeted_version_id, w.secret_encrypted,
    date_part('epoch', w.previous_secret_expires_at - clock_timestamp()) AS overlap_left,
    (SELECT json_build_object('settings', settings, 'credentials_encrypted', credentials_encrypted)
     FROM webhook_subscription_versions WHERE id = w.version_id) AS version

-- name: read_version
SELECT id, settings, credentials_encrypted FROM webhook_subscription_versions WHERE id = %(id)s

-- name: note_report
progress_at = CASE WHEN r.has_progressed THEN now() ELSE l.progress_at END,
excused_until = coalesce(now() + make_interval(secs => r.excused_for), l.excused_until)

-- name: renew
{{lock_without_waiting_for_disk}};
UPDATE webhook_lanes l
SET lease_expires_at = now() + make_interval(secs => %(seconds)s), {{note_report}},
    problem = CASE WHEN NOT r.has_progressed THEN l.problem END
FROM json_to_recordset(%(reports)s) AS r(id bigint, has_progressed bool, excused_for float8)
WHERE l.subscription_id = r.id AND l.subscription_id = ANY (%(lanes)s::bigint[]) AND l.lease_owner = %(owner)s
RETURNING r.id, l.lease_epoch AS epoch, (SELECT version_id FROM webhook_subscriptions WHERE id = r.id)

-- name: release
-- Under the lock, this is also the last look for work: a wake-up that comes later finds the lane free, or nudges us.
-- A countdown due within a second counts as none, since clocks differ and it may be what woke us.
{{lock_without_waiting_for_disk}};
WITH looked AS MATERIALIZED (
    SELECT r.*, l.armed_for, l.problem AS old_problem, clock_timestamp() AS now, {{next_due}} AS due
    FROM json_to_recordset(%(reports)s)
        AS r(id bigint, has_progressed bool, excused_for float8, send_ages float8[], rest_seconds float8, problem text)
    CROSS JOIN LATERAL (SELECT * FROM webhook_lanes WHERE subscription_id = r.id AND lease_owner = %(owner)s OFFSET 0) l
), timed AS (
    SELECT *, CASE WHEN due IS NOT NULL THEN least(
        greatest(due, now + make_interval(secs => rest_seconds)), now + make_interval(secs => %(longest)s))
        END AS wake_at
    FROM looked
), judged AS (
    SELECT *, wake_at <= now OR (armed_for BETWEEN now + interval '1 second' AND wake_at) IS NOT TRUE AS needs_task
    FROM timed
), troubles AS (
    SELECT 'subscription_unreadable' AS kind, s.id::text AS subject, s.id AS subscription_id, s.subscriber_name,
        s.webhook_url, problem AS last_error, 1 AS count
    FROM looked CROSS JOIN LATERAL (SELECT * FROM webhook_subscriptions WHERE id = looked.id OFFSET 0) s
    WHERE problem <> coalesce(old_problem, '')
), alerted AS (
    {{raise_troubles}}
)
UPDATE webhook_lanes l
SET lease_owner = NULL, lease_expires_at = NULL, problem = r.problem, {{note_report}},
    armed_for = CASE WHEN r.needs_task AND r.wake_at > r.now THEN r.wake_at ELSE l.armed_for END,
    recent_sends = CASE WHEN r.send_ages IS NOT NULL THEN ARRAY(SELECT date_part('epoch', r.now) - unnest(r.send_ages))
        ELSE l.recent_sends END
FROM judged r WHERE l.subscription_id = r.id AND l.subscription_id = ANY (%(lanes)s::bigint[])
RETURNING r.id, CASE WHEN r.needs_task THEN date_part('epoch', r.wake_at - r.now) END AS countdown

-- name: event_columns
type, occurred_at, source_event_id, franchise_id, store_id, ordering_key, format, callback_version, notify_url, size,
erased_at, traceparent, CASE WHEN octet_length(content) <= %(most_bytes)s THEN content END AS content

-- name: due_columns
w.lane, w.tier, k.id, k.due_at, date_part('epoch', now() - k.due_at) AS late_by, k.event_id, k.accepted_at,
k.version_id, k.revision, k.state, k.attempt_number, k.attempts_before_replay, k.retry_requested_at, k.order_key

-- name: with_recent_event
-- Only a recent event comes with it, so that PostgreSQL need not open every partition.
LEFT JOIN LATERAL (
    SELECT {{event_columns}} FROM webhook_events
    WHERE id = k.event_id AND created_at = k.accepted_at AND created_at BETWEEN now() - interval '1 hour' AND now()
      AND k.due_at <= now() OFFSET 0) e ON true

-- name: read_due
-- What is due in each lane and tier after its cursor, and then the first that is not yet.
SELECT {{due_columns}},
    NOT w.is_ordered OR k.order_key IS NULL OR w.tier = 0 OR k.id = {{head_of_key}} AS is_in_turn,
    w.is_ordered AND w.tier > 0 AND ({{queue_of_key}} OFFSET 1 LIMIT 1) IS NOT NULL AS is_one_of_several, e.*
FROM json_to_recordset(%(wanted)s)
    AS w(lane bigint, tier int, after_at timestamptz, after_id bigint, most int, is_ordered bool)
CROSS JOIN LATERAL (
    (SELECT * FROM webhook_queue
     WHERE subscription_id = w.lane AND tier = w.tier AND tier < 3
       AND (due_at, id) > (w.after_at, w.after_id) AND due_at <= now()
     ORDER BY due_at, id LIMIT w.most)
    UNION ALL
    (SELECT * FROM webhook_queue
     WHERE subscription_id = w.lane AND tier = w.tier AND tier < 3 AND due_at > now()
     ORDER BY due_at, id LIMIT 1)) k
{{with_recent_event}}

-- name: read_followers
-- The front of each of these keys' queues, in order.
SELECT {{due_columns}}, k.is_replay, e.*
FROM json_to_recordset(%(wanted)s) AS w(lane bigint, tier int, order_key text, most int)
CROSS JOIN LATERAL (
    SELECT * FROM webhook_queue
    WHERE subscription_id = w.lane AND order_key = w.order_key AND next_attempt_at IS NOT NULL
    ORDER BY order_at, id LIMIT w.most) k
{{with_recent_event}}
ORDER BY k.order_at, k.id

-- name: read_events
SELECT w.id, e.* FROM json_to_recordset(%(wanted)s) AS w(id bigint, accepted_at timestamptz)
CROSS JOIN LATERAL (
    SELECT {{event_columns}} FROM webhook_events
    WHERE id = w.id AND created_at = w.accepted_at AND created_at BETWEEN %(earliest)s AND %(latest)s OFFSET 0) e

-- name: park_without_waiting_for_disk
SET LOCAL synchronous_commit = off;
{{park}}

-- name: find_logged
-- After a record whose commit we did not hear of: which of its attempts are in the log.
{{lock_lanes}};
SELECT r.id FROM json_to_recordset(%(results)s) AS r(id bigint, attempts_before int, duration_ms int)
WHERE (SELECT true FROM webhook_delivery_attempts
       WHERE delivery_id = r.id AND attempt_number > r.attempts_before AND duration_ms = r.duration_ms LIMIT 1)

-- name: record_with_lanes
-- Health is not saved if the settings have changed meanwhile: a new URL, or switching back on, has a clean record.
{{lock_lanes}};
UPDATE webhook_lanes l
SET failure_streak = h.streak, is_slow = h.is_slow, held_until = now() + make_interval(secs => h.held_for),
    excused_until = greatest(l.excused_until, now() + make_interval(secs => h.held_for)),
    failing_since = CASE WHEN h.streak = 0 THEN NULL
        WHEN h.has_succeeded THEN now() ELSE coalesce(l.failing_since, now()) END,
    last_failure_at = CASE WHEN h.error IS NULL THEN l.last_failure_at ELSE now() END,
    last_error = coalesce(h.error, l.last_error),
    behind_at = CASE WHEN h.behind_seconds IS NOT NULL THEN now() END, behind_seconds = h.behind_seconds
FROM json_to_recordset(%(health)s) AS h(id bigint, version_id bigint, streak int, is_slow bool, held_for float8,
    has_succeeded bool, error text, behind_seconds float8)
WHERE l.subscription_id = h.id AND l.subscription_id = ANY (%(lanes)s::bigint[]) AND l.lease_owner = %(owner)s
  AND h.version_id = (SELECT version_id FROM webhook_subscriptions WHERE id = h.id);
{{record}}
