-- name: find_wanted
-- A subscription that is switched off counts, because it can replay what it has missed.
SELECT code, min(created_at) AS since
FROM webhook_subscriptions CROSS JOIN LATERAL unnest(%(codes)s::text[]) AS code
WHERE deleted_at IS NULL AND events ?| %(codes)s::text[] AND events ? code
GROUP BY code

-- name: note_failing
INSERT INTO webhook_outages (subscription_id, since)
SELECT subscription_id, failing_since FROM webhook_lanes
WHERE failure_streak >= %(failures)s AND failing_since IS NOT NULL
  AND NOT EXISTS (SELECT FROM webhook_outages o WHERE o.subscription_id = webhook_lanes.subscription_id)
ON CONFLICT DO NOTHING

-- name: note_alerted
INSERT INTO webhook_outages (subscription_id, since)
SELECT s.id, max(a.updated_at) FROM webhook_alerts a JOIN webhook_subscriptions s ON s.id = a.subscription_id
WHERE a.id = ANY (%(alerts)s::bigint[]) AND a.kind IN ('delivery_dead', 'subscription_disabled')
GROUP BY s.id
ON CONFLICT DO NOTHING

-- name: end_outages
-- A new URL resets a lane's failures too, so only a success proves a recovery. The delivery of an operational event
-- does not count: otherwise a receiver that fails now and then could recover by each announcement, for ever.
DELETE FROM webhook_outages WHERE subscription_id = ANY (ARRAY(
    SELECT o.subscription_id FROM webhook_outages o
    JOIN webhook_lanes l USING (subscription_id)
    JOIN webhook_subscriptions s ON s.id = o.subscription_id
    WHERE s.is_on AND l.failure_streak = 0 AND EXISTS (
        SELECT FROM (
            SELECT state, coalesce(delivered_at, finished_at) AS delivered_at, event_type FROM webhook_history
            WHERE subscription_id = o.subscription_id ORDER BY accepted_at DESC LIMIT 20) latest
        WHERE state = 'delivered' AND delivered_at > o.since AND event_type <> ALL (%(system_codes)s::text[]))
    LIMIT %(most)s))
RETURNING subscription_id, since
