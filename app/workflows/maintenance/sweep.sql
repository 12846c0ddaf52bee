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

-- name: alert_of_unpulled
-- Raises an alert for each lane whose due deliveries have waited for `limit` without a pull, once until its next pull.
WITH waiting AS MATERIALIZED (
    SELECT s.id, s.subscriber_name, l.pulled_at, l.stall_grace_until,
        least({{earliest_scheduled}}, (SELECT min(due_at) FROM webhook_queue WHERE subscription_id = s.id AND tier = 0))
            AS due_at
    FROM webhook_subscriptions s JOIN webhook_lanes l ON l.subscription_id = s.id
    WHERE s.is_pulled AND s.is_on AND l.problem IS NULL
), troubles AS (
    SELECT 'not_pulled' AS kind, id::text AS subject, id AS subscription_id, subscriber_name, NULL AS webhook_url,
        jsonb_build_object('code', 'waits_unpulled_since', 'params', jsonb_build_object(
            'since', to_char(due_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'), 'days', %(days)s::text))
            AS last_error,
        NULL AS last_error_quote, 1 AS count
    FROM waiting w
    WHERE due_at < now() AND greatest(due_at, pulled_at, stall_grace_until) < now() - %(limit)s AND NOT EXISTS (
        SELECT FROM webhook_alerts WHERE kind = 'not_pulled' AND subject = w.id::text
          AND updated_at > coalesce(w.pulled_at, '-infinity') AND acknowledged_by IS DISTINCT FROM 'system')
) {{raise_troubles}}
RETURNING alert.id

-- name: is_attended
-- Whether some process has run the job at about the time when it was last due.
SELECT 1 AS attended FROM webhook_schedule WHERE name = %(name)s AND due_at > now() - make_interval(secs => %(grace)s)
