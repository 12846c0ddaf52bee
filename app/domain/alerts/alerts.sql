-- name: raise_troubles
-- Raises an alert for each row of `troubles`, or adds it to the one that is still open.
INSERT INTO webhook_alerts AS alert (kind, subject, subscription_id, subscriber_name, webhook_url, last_error, count)
SELECT kind, subject, subscription_id, subscriber_name, webhook_url, last_error, count
FROM troubles ORDER BY kind, subject
ON CONFLICT (kind, subject) WHERE announced_at IS NULL DO UPDATE
SET count = alert.count + excluded.count, last_error = excluded.last_error, webhook_url = excluded.webhook_url,
    updated_at = excluded.updated_at, acknowledged_at = NULL, acknowledged_by = NULL

-- name: raise_alert
WITH troubles AS (
    SELECT * FROM json_to_record(%(alert)s) AS given(
        kind text, subject text, subscription_id bigint, subscriber_name text, webhook_url text, last_error text,
        count bigint)
) {{raise_troubles}}
