-- Makes the dump long to migrate: three earlier weeks of 30,000 events, each for two subscriptions.
-- They are copies of one event in the dump, and their ids follow the clock, as the release's do.
CREATE TEMPORARY TABLE wanted AS
SELECT n, e.id - n * 60000000::bigint AS id, e.created_at - n * interval '1 minute' AS at, e.repeat_scope
FROM generate_series(1, 30000) AS n, webhook_events e WHERE e.franchise_id = 'f-cleaned';

INSERT INTO webhook_events
    (id, created_at, occurred_at, type, source, source_event_id, repeat_scope, franchise_id, format, data)
SELECT id, at, at, 'order.paid', 'http', 'many-' || n, repeat_scope, 'f-cleaned', 'json', convert_to(n::text, 'UTF8')
FROM wanted;

INSERT INTO webhook_deliveries (
    id, event_id, subscription_id, version_id, event_type, accepted_at, created_at,
    state, attempt_number, next_attempt_at, delivered_at, finished_at)
SELECT w.id + row_number() OVER (PARTITION BY n ORDER BY s.id), w.id, s.id, s.version_id, 'order.paid', at, at,
    state, (state <> 'pending')::int, CASE WHEN state IN ('pending', 'retrying') THEN at END,
    CASE WHEN state = 'delivered' THEN at END, CASE WHEN state NOT IN ('pending', 'retrying') THEN at END
FROM wanted w, webhook_subscriptions s,
    coalesce((ARRAY['pending', 'retrying', 'dead', 'ended'])[n % 20], 'delivered') AS state
WHERE s.franchise_id = 'f-cleaned';

INSERT INTO webhook_delivery_attempts (
    delivery_id, subscription_id, version_id, keys_version_id, created_at, delivered_at, event_age_seconds,
    attempt_number, duration_ms, response_status, error, error_kind, request_url, request_headers)
SELECT d.id, d.subscription_id, d.version_id, d.version_id, w.at, d.delivered_at, 0.01, 1, 5,
    CASE WHEN d.state = 'delivered' THEN 200 ELSE 500 END, CASE WHEN d.state <> 'delivered' THEN 'HTTP 500' END,
    CASE WHEN d.state <> 'delivered' THEN 'http_status' END, s.webhook_url,
    json_build_object('webhook-id', 'dlv_' || to_hex(d.id))
FROM wanted w
JOIN webhook_deliveries d ON d.event_id = w.id AND d.attempt_number = 1
JOIN webhook_subscriptions s ON s.id = d.subscription_id;
