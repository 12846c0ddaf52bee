-- name: lock_against_replays
SELECT pg_advisory_xact_lock(hashtext('webhook_cleanup'))

-- name: remove_deliveries
-- Looks at the next thousand deliveries in the history, and at the other deliveries of the last one's event. Those that
-- are past retention are removed with their attempts. An event is removed with its last delivery, and an event that
-- stays records which subscriptions' deliveries have expired.
{{lock_against_replays}};
WITH seen AS (
    SELECT accepted_at, event_id FROM webhook_history
    WHERE accepted_at >= %(at)s AND accepted_at < %(cutoff)s AND (accepted_at, event_id) > (%(at)s, %(id)s)
    ORDER BY 1, 2 LIMIT 1000
), last AS (
    SELECT accepted_at AS at, event_id AS id FROM seen ORDER BY 1 DESC, 2 DESC LIMIT 1
), removed AS (
    DELETE FROM webhook_history
    WHERE accepted_at BETWEEN %(at)s AND (SELECT at FROM last) AND finished_at < %(cutoff)s
      AND (accepted_at, event_id) > (%(at)s, %(id)s)
      AND (accepted_at, event_id) <= ((SELECT at FROM last), (SELECT id FROM last))
    RETURNING id, event_id, subscription_id, accepted_at
), attempts AS (
    DELETE FROM webhook_attempts
    WHERE delivery_id = ANY (ARRAY(SELECT id FROM removed)) AND accepted_at BETWEEN %(at)s AND (SELECT at FROM last)
), touched AS MATERIALIZED (
    SELECT event_id, array_agg(subscription_id) AS subscription_ids,
        count(*) < (SELECT count(*) FROM webhook_deliveries d
                    WHERE d.accepted_at = r.accepted_at AND d.event_id = r.event_id) AS is_needed
    FROM removed r GROUP BY accepted_at, event_id
), noted AS (
    UPDATE webhook_events e
    SET expired_for = expired_for || (SELECT subscription_ids FROM touched WHERE event_id = e.id)
    WHERE id = ANY (ARRAY(SELECT event_id FROM touched WHERE is_needed))
      AND created_at BETWEEN %(at)s AND (SELECT at FROM last)
), events AS (
    DELETE FROM webhook_events
    WHERE id = ANY (ARRAY(SELECT event_id FROM touched WHERE NOT is_needed))
      AND created_at BETWEEN %(at)s AND (SELECT at FROM last)
    RETURNING id
)
SELECT at, id, (SELECT count(*) FROM removed) AS deliveries, (SELECT count(*) FROM events) AS events FROM last

-- name: remove_events
-- Looks at the next thousand events, and removes those without a delivery.
{{lock_against_replays}};
WITH seen AS (
    SELECT created_at AS at, id FROM webhook_events
    WHERE created_at >= %(at)s AND created_at < %(cutoff)s AND (created_at, id) > (%(at)s, %(id)s)
    ORDER BY 1, 2 LIMIT 1000
), events AS (
    DELETE FROM webhook_events
    WHERE created_at BETWEEN %(at)s AND (SELECT max(at) FROM seen) AND id = ANY (ARRAY(
        SELECT id FROM seen
        WHERE (SELECT true FROM webhook_deliveries WHERE accepted_at = seen.at AND event_id = seen.id LIMIT 1) IS NULL))
    RETURNING id
)
SELECT at, id, 0 AS deliveries, (SELECT count(*) FROM events) AS events FROM seen ORDER BY 1 DESC, 2 DESC LIMIT 1

-- name: count_digest_pages
SELECT pg_relation_size('webhook_event_digests') / current_setting('block_size')::int AS pages

-- name: remove_digests
-- Looks at some pages of the table, and removes the digests whose event is gone.
DELETE FROM webhook_event_digests d
WHERE ctid >= format('(%%s,0)', %(first)s)::tid AND ctid < format('(%%s,0)', %(last)s)::tid AND accepted_at < %(cutoff)s
  AND (SELECT true FROM webhook_events WHERE created_at = d.accepted_at AND id = d.event_id) IS NULL

-- The statements below work on one partition, whose tables replace {events}, {history} and {attempts}.

-- name: needed_deliveries
SELECT id, event_id, accepted_at FROM webhook_queue WHERE accepted_at >= %(start)s AND accepted_at < %(end)s
UNION ALL
SELECT id, event_id, accepted_at FROM {history} WHERE finished_at >= %(cutoff)s

-- name: limit_waits
-- These limits keep any other statement from waiting long behind the cleanup's locks.
SET LOCAL lock_timeout = '300ms';
SET LOCAL statement_timeout = '3s'

-- name: count_survivors
SELECT (SELECT count(*) FROM ({{needed_deliveries}} LIMIT %(max_rows)s) deliveries)
    + (SELECT count(*) FROM (SELECT FROM {events} WHERE created_at >= %(cutoff)s LIMIT %(max_rows)s) events)
        AS survivors,
    greatest((SELECT count(*) FROM (SELECT FROM {events} LIMIT 1000000) some_events),
             (SELECT reltuples::bigint FROM pg_class WHERE oid = '{events}'::regclass)) AS events

-- name: set_survivors_aside
{{limit_waits}};
{{lock_against_replays}};
LOCK {history}, {attempts}, {events};
SET LOCAL enable_seqscan = off;
CREATE TEMPORARY TABLE needed ON COMMIT DROP AS {{needed_deliveries}};
CREATE TEMPORARY TABLE kept_history ON COMMIT DROP AS
    SELECT * FROM {history} WHERE id = ANY (ARRAY(SELECT id FROM needed));
CREATE TEMPORARY TABLE kept_attempts ON COMMIT DROP AS
    SELECT * FROM {attempts} WHERE delivery_id = ANY (ARRAY(SELECT id FROM needed));
CREATE TEMPORARY TABLE kept_events ON COMMIT DROP AS
    SELECT * FROM {events} WHERE created_at >= %(cutoff)s
    UNION ALL SELECT * FROM {events} WHERE created_at < %(cutoff)s AND id = ANY (ARRAY(SELECT event_id FROM needed));
UPDATE kept_events e SET expired_for = expired_for || (
    SELECT array_agg(subscription_id) FROM {history}
    WHERE accepted_at = e.created_at AND event_id = e.id AND finished_at < %(cutoff)s);
SELECT (SELECT count(*) FROM kept_history) AS deliveries, (SELECT count(*) FROM kept_events) AS events

-- name: empty_partition
-- Only the history is put back through its parent table, whose trigger counts the rows again.
TRUNCATE {history}, {attempts}, {events};
INSERT INTO {events} TABLE kept_events;
INSERT INTO {attempts} TABLE kept_attempts;
INSERT INTO webhook_history TABLE kept_history

-- name: lock_for_dropping
-- The parent tables are locked first, in the same order as every reader locks them, to avoid a deadlock.
{{limit_waits}};
LOCK ONLY webhook_history, ONLY webhook_attempts, ONLY webhook_events;
SELECT NOT EXISTS (SELECT FROM {events}) AND NOT EXISTS (SELECT FROM {history}) AS is_empty

-- name: drop_partition
DROP TABLE {history}, {attempts}, {events};
DELETE FROM webhook_partitions WHERE starts_on = %(starts_on)s

-- name: add_partition
{{limit_waits}};
SELECT webhook_add_partition(%(starts_on)s, %(ends_on)s)
