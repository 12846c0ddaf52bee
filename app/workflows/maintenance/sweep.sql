-- name: find_unsettled
SELECT subscription_id FROM webhook_lanes WHERE is_retargeting OR is_unparking OR narrowed_at IS NOT NULL
UNION
SELECT id FROM webhook_subscriptions s
WHERE deleted_at IS NOT NULL AND (SELECT true FROM webhook_queue WHERE subscription_id = s.id LIMIT 1)

-- name: find_long_failing
-- Subscriptions whose sends have been seen to fail for the whole of `limit`. Hooklane's own downtime does not count.
SELECT s.id, s.webhook_url, l.last_error, l.last_error_quote
FROM webhook_lanes l JOIN webhook_subscriptions s ON s.id = l.subscription_id
WHERE s.is_on AND l.last_failure_at - l.failing_since >= %(limit)s + coalesce((
    SELECT sum(least(ended_at, l.last_failure_at) - greatest(started_at, l.failing_since)) FROM webhook_downtimes
    WHERE ended_at > l.failing_since AND started_at < l.last_failure_at), interval '0')
FOR NO KEY UPDATE OF s SKIP LOCKED

-- name: alert_of_certificates
-- Raises one alert for each expiring certificate of each subscription. The times are compared as text, so that a
-- damaged time does not fail the statement.
WITH expiring AS (
    SELECT 'certificate_expiring' AS kind, concat_ws(' ', s.id, c ->> 'field', c ->> 'expires_at') AS subject,
        s.id AS subscription_id, s.subscriber_name, s.webhook_url, 1 AS count,
        jsonb_build_object('code', 'certificate_expires', 'params', jsonb_build_object(
            'field', c ->> 'field', 'subject', c ->> 'subject', 'expires_at', c ->> 'expires_at')) AS last_error,
        NULL AS last_error_quote
    FROM webhook_subscription_versions v
    JOIN webhook_subscriptions s ON s.id = v.subscription_id AND s.version_id = v.id AND s.deleted_at IS NULL
    CROSS JOIN LATERAL jsonb_path_query(v.settings, '$.certificates[*]') c
    WHERE v.settings ? 'certificates'
      AND (c ->> 'expires_at') COLLATE "C"
          <= to_char((now() + %(notice)s) AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')
), troubles AS (
    SELECT * FROM expiring e WHERE NOT EXISTS (SELECT FROM webhook_alerts WHERE kind = e.kind AND subject = e.subject)
) {{raise_troubles}}
RETURNING alert.id

-- name: is_attended
-- Whether some process has run the job at about the time when it was last due.
SELECT 1 AS attended FROM webhook_schedule WHERE name = %(name)s AND due_at > now() - make_interval(secs => %(grace)s)
