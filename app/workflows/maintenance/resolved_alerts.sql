-- name: has_cause
-- Whether the cause of `alert` is still there. An alert of a kind that is not named here is never closed by the sweep.
CASE alert.kind
    WHEN 'event_rejected' THEN EXISTS (
        SELECT FROM webhook_rejected_events
        WHERE reason = alert.subject AND reprocessed_at IS NULL AND dismissed_at IS NULL)
    WHEN 'delivery_dead' THEN s.deleted_at IS NULL AND EXISTS (
        SELECT FROM webhook_deliveries WHERE subscription_id = alert.subscription_id AND state = 'dead')
    WHEN 'subscription_disabled' THEN s.deleted_at IS NULL AND NOT s.is_active
    WHEN 'subscription_unreadable' THEN s.deleted_at IS NULL AND EXISTS (
        SELECT FROM webhook_lanes WHERE subscription_id = alert.subscription_id AND problem IS NOT NULL)
    WHEN 'not_pulled' THEN s.is_on AND s.is_pulled AND EXISTS (SELECT FROM webhook_queue WHERE subscription_id = s.id)
        AND NOT EXISTS (SELECT FROM webhook_lanes WHERE subscription_id = s.id AND pulled_at > alert.updated_at)
    WHEN 'certificate_expiring' THEN s.deleted_at IS NULL AND EXISTS (
        SELECT FROM webhook_subscription_versions v, jsonb_path_query(v.settings, '$.certificates[*]') c
        WHERE v.id = s.version_id AND concat_ws(' ', s.id, c ->> 'field', c ->> 'expires_at') = alert.subject)
    ELSE true END

-- name: close_resolved
UPDATE webhook_alerts SET acknowledged_at = now(), acknowledged_by = 'system'
WHERE id = ANY (ARRAY(
    SELECT alert.id FROM webhook_alerts alert LEFT JOIN webhook_subscriptions s ON s.id = alert.subscription_id
    WHERE alert.acknowledged_at IS NULL AND ({{has_cause}}) IS NOT TRUE
    FOR NO KEY UPDATE OF alert SKIP LOCKED))
RETURNING id
