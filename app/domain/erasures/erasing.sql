-- `times` and `ids` name events in pairs.

-- name: is_of_the_events
(accepted_at, event_id) IN (SELECT * FROM unnest(%(times)s::timestamptz[], %(ids)s::bigint[]))
AND accepted_at = ANY (%(times)s::timestamptz[])

-- name: find_lanes
-- The lock keeps replays from giving these events another delivery.
SELECT pg_advisory_xact_lock(hashtext('webhook_cleanup'));
SELECT DISTINCT subscription_id FROM webhook_deliveries WHERE {{is_of_the_events}}

-- name: find_deliveries
SELECT id, event_id, subscription_id, finished_at, retry_requested_at FROM webhook_deliveries WHERE {{is_of_the_events}}

-- name: hashed_keys
-- Sets the ordering key of the row `old` to its hash in `hashed`, and also a producer's id that repeats the key.
ordering_key = hashed.ordering_key,
source_event_id = CASE WHEN old.source_event_id = old.ordering_key THEN hashed.ordering_key ELSE old.source_event_id END

-- name: erased_notify_url
-- The path or the query of a callback's own URL may name a person, so only its origin stays. Null stays null.
regexp_replace(notify_url, '^([^/]*//[^/?#]*)?.*', '\1/[erased]')

-- name: erase_events
UPDATE webhook_events old
SET content = 'null', size = 4, format = 'json', note = NULL, erased_at = now(), order_id = hashed.order_id,
    notify_url = {{erased_notify_url}}, {{hashed_keys}}
FROM unnest(%(times)s::timestamptz[], %(ids)s::bigint[], %(key_hashes)s::text[], %(order_hashes)s::text[])
    AS hashed(created_at, id, ordering_key, order_id)
WHERE (old.created_at, old.id) = (hashed.created_at, hashed.id)
  AND old.created_at = ANY (%(times)s::timestamptz[]) AND old.erased_at IS NULL
RETURNING old.source_position

-- name: erase_replies
-- Erases the replies to `deliveries`, whose lanes are locked. Returns the deliveries whose errors quoted something.
WITH quoted AS (
    SELECT DISTINCT delivery_id FROM webhook_attempts
    WHERE delivery_id = ANY (%(deliveries)s::bigint[]) AND accepted_at BETWEEN %(earliest)s AND %(latest)s
      AND error_quote IS NOT NULL
), attempts AS (
    UPDATE webhook_attempts a
    SET response_headers = NULL, response_body = NULL, error_quote = NULL,
        request_url = CASE WHEN request_url IS NOT NULL THEN coalesce((
            SELECT {{erased_notify_url}} FROM webhook_history d
            JOIN webhook_events e ON e.id = d.event_id AND e.created_at = a.accepted_at
            WHERE d.id = a.delivery_id AND d.accepted_at = a.accepted_at), request_url) END
    WHERE delivery_id = ANY (%(deliveries)s::bigint[]) AND accepted_at BETWEEN %(earliest)s AND %(latest)s
      AND num_nonnulls(response_headers, response_body, error_quote, request_url) > 0
), history AS (
    UPDATE webhook_history
    SET response_headers = NULL, response_body = NULL, error_quote = NULL
    WHERE id = ANY (%(deliveries)s::bigint[]) AND accepted_at BETWEEN %(earliest)s AND %(latest)s
      AND (duration_ms IS NOT NULL OR error_quote IS NOT NULL)
)
SELECT delivery_id FROM quoted

-- name: find_erased_deliveries
SELECT id, subscription_id, accepted_at FROM webhook_history d
WHERE id = ANY (%(ids)s::bigint[])
  AND (SELECT erased_at FROM webhook_events WHERE id = d.event_id AND created_at = d.accepted_at) IS NOT NULL

-- name: find_rejected_copies
-- The rejected events that reprocessing has linked to the events in `ids`.
SELECT id FROM webhook_rejected_events WHERE event_id = ANY (%(ids)s::bigint[]) AND erased_at IS NULL

-- name: find_erased_events
SELECT id FROM webhook_events WHERE id = ANY (%(ids)s::bigint[]) AND erased_at IS NOT NULL

-- name: lock_rejected
SELECT id, ordering_key FROM webhook_rejected_events WHERE id = ANY (%(ids)s::bigint[]) AND erased_at IS NULL
ORDER BY id FOR UPDATE

-- name: erase_rejected
UPDATE webhook_rejected_events old
SET data = '', event_data = NULL, record_key = NULL, record_headers = NULL, detail_quote = NULL,
    notify_url = {{erased_notify_url}}, erased_at = now(), dismissed_at = coalesce(dismissed_at, now()), {{hashed_keys}}
FROM json_to_recordset(%(rows)s) AS hashed(id bigint, ordering_key text)
WHERE old.id = hashed.id AND old.id = ANY (%(ids)s::bigint[])
RETURNING old.source_position

-- name: is_of_the_subjects
-- If `subjects` is null, every subject matches.
coalesce(subject = ANY (%(subjects)s::text[]), true)

-- name: erase_quotes
-- Erases the quotes in every table that an error is copied to. If `before` is set, only older ones are erased.
{{erase_last_errors}};
UPDATE webhook_subscription_versions SET settings = settings - 'disabled_reason_quote'
WHERE coalesce(subscription_id::text = ANY (%(subjects)s::text[]), true)
  AND coalesce(created_at < %(before)s::timestamptz, true) AND settings ->> 'disabled_reason_quote' IS NOT NULL;
UPDATE webhook_alerts SET last_error_quote = NULL
WHERE {{is_of_the_subjects}} AND coalesce(updated_at < %(before)s::timestamptz, true) AND last_error_quote IS NOT NULL;
UPDATE webhook_emails SET body_with_quotes = NULL
WHERE coalesce(created_at < %(before)s::timestamptz, true)
