-- name: is_same_trouble
-- Whether `later` repeats the alert `earlier`, of the same kind and subject: it rejects the same type of event by the
-- same rule of its schema, if any, or has the same error from a receiver. A faulty expression is in its subject.
CASE earlier.kind
    WHEN 'event_rejected' THEN earlier.last_error #> '{params,type}' = later.last_error #> '{params,type}'
        AND earlier.last_error #> '{params,detail,params,rule}'
            IS NOT DISTINCT FROM later.last_error #> '{params,detail,params,rule}'
    WHEN 'faulty_expression' THEN true
    WHEN 'delivery_dead' THEN earlier.last_error = later.last_error
        AND earlier.last_error_quote IS NOT DISTINCT FROM later.last_error_quote END

-- name: raise_troubles
-- Raises an alert for each row of `troubles`, or adds it to the one that is still open.
-- Trouble that a person acknowledged stays so, unless it stopped for a day or the receiver has worked since.
INSERT INTO webhook_alerts AS alert (
    kind, subject, subscription_id, subscriber_name, webhook_url, last_error, last_error_quote, count,
    acknowledged_at, acknowledged_by)
SELECT kind, subject, subscription_id, subscriber_name, webhook_url, last_error, last_error_quote, count,
    acknowledged_at, acknowledged_by
FROM troubles later LEFT JOIN LATERAL (
    SELECT acknowledged_at, acknowledged_by FROM (
        SELECT * FROM webhook_alerts WHERE kind = later.kind AND subject = later.subject
        ORDER BY announced_at DESC LIMIT 1) earlier
    WHERE updated_at > now() - interval '1 day' AND acknowledged_by <> 'system' AND {{is_same_trouble}}
      AND ((SELECT failing_since FROM webhook_lanes WHERE subscription_id = later.subscription_id) > acknowledged_at)
          IS NOT TRUE
    OFFSET 0) seen ON true
ORDER BY kind, subject
ON CONFLICT (kind, subject) WHERE announced_at IS NULL DO UPDATE
SET count = alert.count + excluded.count, last_error = excluded.last_error,
    last_error_quote = excluded.last_error_quote, webhook_url = excluded.webhook_url,
    updated_at = excluded.updated_at, acknowledged_at = excluded.acknowledged_at,
    acknowledged_by = excluded.acknowledged_by

-- name: acknowledge
-- Acknowledges one alert, and any other that has been counting the same trouble.
UPDATE webhook_alerts later SET acknowledged_at = now(), acknowledged_by = %(actor)s FROM webhook_alerts earlier
WHERE earlier.id = %(id)s AND later.kind = earlier.kind AND later.subject = earlier.subject
  AND later.acknowledged_at IS NULL AND (later.id = earlier.id OR {{is_same_trouble}})

-- name: raise_alert
WITH troubles AS (
    SELECT * FROM json_to_record(%(alert)s) AS given(
        kind text, subject text, subscription_id bigint, subscriber_name text, webhook_url text, last_error jsonb,
        last_error_quote text, count bigint)
) {{raise_troubles}}
