-- name: find_forgotten_lanes
-- Lanes with something due that nobody holds, and held ones whose holder may have missed a nudge.
UPDATE webhook_lanes SET woken_at = now() WHERE subscription_id = ANY (ARRAY(
    SELECT subscription_id FROM webhook_lanes
    WHERE (woken_at IS NULL OR woken_at < now() - %(just_now)s) AND subscription_id = ANY (ARRAY(
        SELECT subscription_id FROM ({{due_lanes}}) due
        WHERE lease_expires_at IS NULL OR lease_expires_at < now() OR due_at < now() - %(just_now)s))
    FOR NO KEY UPDATE SKIP LOCKED))
RETURNING subscription_id

-- name: find_unsettled
SELECT subscription_id FROM webhook_lanes WHERE is_retargeting OR is_unparking
UNION
SELECT id FROM webhook_subscriptions s
WHERE deleted_at IS NOT NULL AND (SELECT true FROM webhook_queue WHERE subscription_id = s.id LIMIT 1)

-- name: is_attended
-- Whether some process has done a job about when it was last due.
SELECT 1 AS attended FROM webhook_schedule WHERE name = %(name)s AND due_at > now() - make_interval(secs => %(grace)s)
