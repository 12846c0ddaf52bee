-- name: count_attempts
-- Counts the sends in `moved` and `earlier`. Triggers count everything else.
INSERT INTO webhook_sum_changes (at, subscription_id, event_type, attempts, name, label, count, seconds)
SELECT date_trunc('minute', ended_at), 0, '', 0, 'attempts', coalesce(send_error_kind, 'delivered'), count(*),
    sum(duration_ms) / 1e3::float8
FROM (SELECT ended_at, send_error_kind, duration_ms FROM moved
      UNION ALL SELECT ended_at, send_error_kind, duration_ms FROM earlier) sends
GROUP BY 1, 6
UNION ALL
SELECT date_trunc('minute', ended_at), 0, '', 0, 'delivered',
    coalesce((%(bounds)s::float8[])[1 + width_bucket(age, %(bounds)s::float8[])]::text, '+Inf'), count(*), sum(age)
FROM (SELECT ended_at, greatest(0, date_part('epoch', ended_at - accepted_at)) AS age FROM moved
      WHERE send_error IS NULL) succeeded
GROUP BY 1, 6

-- name: fold
-- Adds some changes to the sums, and returns how many it took.
WITH moved AS (
    DELETE FROM webhook_sum_changes WHERE ctid = ANY (ARRAY(SELECT ctid FROM webhook_sum_changes LIMIT %(max_rows)s))
    RETURNING *
), spread AS (
    SELECT 'all' AS grain, 0 AS subscription_id, timestamptz 'epoch' AS at, name, label, '' AS event_type,
        count, attempts, seconds
    FROM moved
    UNION ALL
    SELECT 'day', subscription_id, date_trunc('day', at, 'UTC'), name, label, event_type, count, attempts, seconds
    FROM moved
    UNION ALL
    SELECT grain, 0, date_trunc(grain, at, 'UTC'), name, label, '', count, attempts, seconds
    FROM moved, unnest(ARRAY['minute', 'hour']) AS grain WHERE subscription_id = 0
    UNION ALL
    SELECT grain, 0, date_trunc(grain, at, 'UTC'), 'arrived', '', '', count, 0, seconds
    FROM moved, unnest(ARRAY['minute', 'hour', 'day']) AS grain WHERE subscription_id > 0 AND label = 'delivered'
), folded AS (
    INSERT INTO webhook_sums AS old (grain, subscription_id, at, name, label, event_type, count, attempts, seconds)
    SELECT grain, subscription_id, at, name, label, event_type, sum(count), sum(attempts), sum(seconds)
    FROM spread GROUP BY 1, 2, 3, 4, 5, 6 HAVING sum(count) <> 0 OR sum(attempts) <> 0 OR sum(seconds) <> 0
    ON CONFLICT (grain, subscription_id, at, name, label, event_type) DO UPDATE
    SET count = old.count + excluded.count, attempts = old.attempts + excluded.attempts,
        seconds = old.seconds + excluded.seconds
)
SELECT count(*) AS number FROM moved

-- name: totals
SELECT name, label, sum(count)::bigint AS number, sum(seconds) AS seconds FROM (
    SELECT name, label, count, seconds FROM webhook_sums WHERE grain = 'all'
    UNION ALL SELECT name, label, count, seconds FROM webhook_sum_changes) rows
GROUP BY 1, 2

-- name: series
SELECT at, name, label, sum(count)::bigint AS number, sum(seconds) AS seconds FROM (
    SELECT at, name, label, count, seconds FROM webhook_sums
    WHERE grain = %(grain)s AND subscription_id = 0 AND at >= %(since)s
    UNION ALL SELECT date_trunc(%(grain)s, at, 'UTC'), name, label, count, seconds FROM webhook_sum_changes
    WHERE subscription_id = 0 AND at >= %(since)s
    UNION ALL SELECT date_trunc(%(grain)s, at, 'UTC'), 'arrived', '', count, seconds FROM webhook_sum_changes
    WHERE subscription_id > 0 AND label = 'delivered' AND at >= %(since)s) rows
GROUP BY 1, 2, 3

-- name: forget_history
-- Subtracts the deliveries of days whose history is truncated, which no trigger sees. Returns their number.
WITH forgotten AS (
    INSERT INTO webhook_sum_changes (at, subscription_id, name, label, event_type, count, attempts, seconds)
    SELECT at, subscription_id, name, label, event_type, -sum(count), -sum(attempts), -sum(seconds) FROM (
        SELECT at, subscription_id, name, label, event_type, count, attempts, seconds FROM webhook_sums
        WHERE grain = 'day'
        UNION ALL
        SELECT at, subscription_id, name, label, event_type, count, attempts, seconds FROM webhook_sum_changes) rows
    WHERE name = 'finished' AND at >= %(start)s AND at < %(end)s GROUP BY 1, 2, 3, 4, 5
    RETURNING count)
SELECT coalesce(-sum(count), 0)::bigint AS number FROM forgotten

-- name: trim
DELETE FROM webhook_sums WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM webhook_sums
    WHERE CASE WHEN subscription_id <> 0 THEN count = 0 AND attempts = 0
        WHEN grain = 'minute' THEN at < now() - interval '1 day'
        ELSE grain <> 'all' AND at < %(cutoff)s::timestamptz - interval '1 day' END
    LIMIT %(max_rows)s FOR UPDATE SKIP LOCKED))
RETURNING 1
