-- name: find_unsettled
SELECT subscription_id FROM webhook_lanes WHERE is_retargeting OR is_unparking OR narrowed_at IS NOT NULL
UNION
SELECT id FROM webhook_subscriptions s
WHERE deleted_at IS NOT NULL AND (SELECT true FROM webhook_queue WHERE subscription_id = s.id LIMIT 1)

-- name: alert_of_certificates
-- Once for each certificate of each subscription. The times are compared as text, so that a damaged one stops nothing.
WITH expiring AS (
    SELECT 'certificate_expiring' AS kind, concat_ws(' ', s.id, c ->> 'field', c ->> 'expires_at') AS subject,
        s.id AS subscription_id, s.subscriber_name, s.webhook_url, 1 AS count,
        concat('tls.', c ->> 'field', ' (', c ->> 'subject', ') is valid only until ', c ->> 'expires_at') AS last_error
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
-- Whether some process has done a job about when it was last due.
SELECT 1 AS attended FROM webhook_schedule WHERE name = %(name)s AND due_at > now() - make_interval(secs => %(grace)s)
