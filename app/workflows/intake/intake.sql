-- name: is_of_own_franchise
-- The condition of ix_webhook_subs_matching. Any other subscription is found through its partner's grant.
is_on AND (partner_id IS NULL OR franchise_id IS DISTINCT FROM '*')

-- name: subscriber
id, version_id, franchise_id, store_id, events, allowed_events, withdrawn_events, filter, ordered, created_at,
partner_id

-- name: grant_of_found
-- The grant of the subscription in `found`, with the stores of only the franchises that the subscription was found by.
-- The concatenation decompresses a large `stores` once, rather than once for each franchise.
SELECT json_build_object('franchise_ids', found.franchise_ids, 'allowed_events', allowed_events, 'filter', filter,
    'hidden_fields', hidden_fields, 'partner_id', found.partner_id,
    'stores', CASE WHEN stores = '{}' OR found.franchise_id = '*' AND '*' = ANY (found.franchise_ids) THEN stores ELSE (
        SELECT coalesce(jsonb_object_agg(franchise, stores -> franchise), '{}')
        FROM unnest(found.franchise_ids || found.franchise_id) AS franchise WHERE stores ? franchise) END)
FROM (SELECT allowed_events, filter, hidden_fields, stores || '{}' AS stores FROM webhook_partners
      WHERE id = found.partner_id OFFSET 0) partner

-- name: read_catalog
-- The event types and subscriptions that some events could concern, and the version that they belong to.
WITH scopes AS (
    SELECT * FROM json_to_recordset(%(scopes)s) AS scope(franchise text, store text)
), named AS (
    SELECT s.* FROM scopes CROSS JOIN LATERAL (
        SELECT {{subscriber}} FROM webhook_subscriptions
        WHERE {{is_of_own_franchise}}
          AND COALESCE(franchise_id, '') = scopes.franchise AND COALESCE(store_id, '') = scopes.store
        OFFSET 0) s
    UNION
    SELECT {{subscriber}} FROM webhook_subscriptions WHERE id = ANY (%(targets)s::bigint[]) AND is_on IS TRUE
), granted AS (
    SELECT g.partner_id, array_agg(franchise) AS franchise_ids FROM scopes CROSS JOIN LATERAL (
        SELECT partner_id FROM webhook_granted_franchises WHERE franchise_id = scopes.franchise OFFSET 0) g
    WHERE store = '' GROUP BY g.partner_id
), found AS (
    SELECT *, CASE WHEN partner_id IS NOT NULL THEN ARRAY(
        SELECT franchise_id FROM webhook_granted_franchises
        WHERE franchise_id IN (named.franchise_id, '*') AND partner_id = named.partner_id) END AS franchise_ids
    FROM named -- A target that is granted too comes once, below.
    WHERE partner_id IS NULL OR franchise_id IS DISTINCT FROM '*' OR partner_id NOT IN (SELECT partner_id FROM granted)
    UNION ALL
    SELECT s.*, granted.franchise_ids FROM granted CROSS JOIN LATERAL (
        SELECT {{subscriber}} FROM webhook_subscriptions
        WHERE partner_id = granted.partner_id AND franchise_id || '' = '*' AND is_on IS TRUE OFFSET 0) s
)
SELECT (SELECT version FROM webhook_catalog),
    (SELECT json_agg(t)::text FROM (
        SELECT code, schema, max_content_length, is_system, is_active, is_opt_in FROM webhook_event_types
        WHERE lower(code) = ANY (%(codes)s::text[])) t) AS event_types,
    ARRAY(
        SELECT row_to_json(s)::text FROM (
            SELECT {{subscriber}}, CASE WHEN partner_id IS NOT NULL THEN (
                {{grant_of_found}}) END AS "grant"
            FROM found) s) AS subscriptions,
    ARRAY(
        SELECT franchise FROM scopes
        WHERE store = '' AND (
            SELECT true FROM webhook_subscriptions
            WHERE {{is_of_own_franchise}}
              AND COALESCE(franchise_id, '') = scopes.franchise AND COALESCE(store_id, '') > ''
            LIMIT 1) IS NULL) AS without_stores

-- name: hold_catalog
-- Makes every change to an event type, a subscription or a partner wait until this transaction ends.
SELECT FROM webhook_catalog FOR SHARE

-- name: read_codes
SELECT code FROM webhook_event_types ORDER BY code

-- name: draw_ids
SELECT nextval('webhook_ids') AS id FROM generate_series(1, %(count)s::int)

-- name: event_fields
id bigint, type text, source text, source_position text, source_event_id text, franchise_id text, store_id text,
ordering_key text, occurred_at timestamptz, produced_at timestamptz, target_subscription_id bigint,
callback_version text, notify_url text

-- name: event_columns
type, source, source_position, source_event_id, franchise_id, store_id, ordering_key, occurred_at, produced_at,
target_subscription_id, callback_version, notify_url

-- name: fingerprint
-- Of a row of `given`: a keyed hash of the digest by which a repeat is known, or of the event's id if it has no digest.
substr(sha256((SELECT fingerprint_key FROM webhook_catalog)
    || coalesce(int8send(id_hash) || int8send(scope_hash), int8send(event_id))), 1, 16)

-- name: store_events
-- Stores each event that is not a repeat, with its deliveries, unless the catalog is no longer the given one.
WITH catalog AS (
    SELECT %(catalog)s::bigint = (SELECT version FROM webhook_catalog) AS is_current
), given AS MATERIALIZED (
    SELECT *, coalesce(id, nextval('webhook_ids')) AS event_id
    FROM json_to_recordset(%(events)s) AS e({{event_fields}}, position int, format text, size int, content text,
        note text, order_id text, traceparent text, id_hash bigint, scope_hash bigint, stream text, order_at timestamptz,
        subscription_ids bigint[], version_ids bigint[], are_ordered bool[])
    WHERE (SELECT is_current FROM catalog)
), claimed AS (
    -- Digests are inserted in one order, so that two batches which share some events cannot deadlock.
    INSERT INTO webhook_event_digests
    SELECT id_hash, scope_hash, event_id, statement_timestamp() FROM given
    WHERE id_hash IS NOT NULL ORDER BY id_hash, scope_hash, position
    ON CONFLICT DO NOTHING RETURNING event_id
), fresh AS NOT MATERIALIZED (
    SELECT * FROM given WHERE id_hash IS NULL OR event_id IN (SELECT event_id FROM claimed)
), stored AS (
    INSERT INTO webhook_events (id, {{event_columns}}, format, size, content, note, order_id, traceparent, fingerprint)
    SELECT event_id, {{event_columns}}, format, size, decode(content, 'base64'), note, order_id, traceparent,
        {{fingerprint}}
    FROM fresh
), matched AS (
    SELECT event_id, s.subscription_id, s.version_id, type AS event_type, statement_timestamp() AS accepted_at,
        false AS is_replay, CASE WHEN s.is_ordered THEN ordering_key END AS order_key,
        CASE WHEN s.is_ordered THEN stream END AS order_stream, order_at
    FROM fresh, unnest(subscription_ids, version_ids, are_ordered) AS s(subscription_id, version_id, is_ordered)
), queued AS (
    {{create}}
)
SELECT (SELECT is_current FROM catalog), statement_timestamp() AS accepted_at,
    (SELECT json_object_agg(position, event_id)::text FROM fresh) AS event_ids

-- name: store_and_nudge
-- A holder that releases a lane before this commit still gets the nudge, and leases the lane again.
{{store_events}}, nudge.* FROM ({{nudge_holders}}) nudge

-- name: find_firsts
-- Returns the original of each repeat. An original that the cleanup has removed has no size.
SELECT r.position, d.event_id, e.*
FROM json_to_recordset(%(repeats)s) AS r(position int, id_hash bigint, scope_hash bigint, size int)
CROSS JOIN LATERAL (
    SELECT * FROM webhook_event_digests WHERE id_hash = r.id_hash AND scope_hash = r.scope_hash OFFSET 0) d
LEFT JOIN LATERAL (
    SELECT source_position, source_event_id, franchise_id, ordering_key, size, erased_at,
        CASE WHEN size = r.size THEN content END AS content
    FROM webhook_events WHERE id = d.event_id AND created_at = d.accepted_at OFFSET 0) e ON true

-- name: forget_digests
DELETE FROM webhook_event_digests d
WHERE id_hash = ANY (%(id_hashes)s::bigint[])
  AND (SELECT true FROM webhook_events WHERE id = d.event_id AND created_at = d.accepted_at) IS NULL

-- name: keep_rejected
-- A Kafka record that is read twice is kept once.
-- Returns the ids of the rejected events that this statement stored.
WITH kept AS (
    INSERT INTO webhook_rejected_events (
        id, {{event_columns}}, data, event_data, record_key, record_headers, reason, detail, detail_quote)
    SELECT id, {{event_columns}}, decode(data, 'base64'), decode(event_data, 'base64'), decode(record_key, 'base64'),
        record_headers, reason, detail, detail_quote
    FROM json_to_recordset(%(rows)s)
        AS r({{event_fields}}, data text, event_data text, record_key text, record_headers text, reason text,
            detail jsonb, detail_quote text)
    ON CONFLICT (source_position) WHERE source_position IS NOT NULL DO NOTHING
    RETURNING id, type, reason, detail, detail_quote
), troubles AS (
    SELECT DISTINCT ON (reason) 'event_rejected' AS kind, reason AS subject, NULL::bigint AS subscription_id,
        NULL AS subscriber_name, NULL AS webhook_url, detail_quote AS last_error_quote,
        jsonb_build_object('code', 'rejected_of_type', 'params', jsonb_build_object('type', type, 'detail', detail))
            AS last_error,
        count(*) OVER (PARTITION BY reason)
    FROM kept LEFT JOIN LATERAL (
        SELECT last_error FROM webhook_alerts WHERE kind = 'event_rejected' AND subject = kept.reason
        ORDER BY announced_at DESC LIMIT 1) earlier ON true
    -- A new error stands for the batch, so that it is not lost among repeats of one that was acknowledged.
    ORDER BY reason, (type, detail #>> '{params,rule}') IS NOT DISTINCT FROM (
        earlier.last_error #>> '{params,type}', earlier.last_error #>> '{params,detail,params,rule}'), id DESC
), alerted AS (
    {{raise_troubles}}
)
SELECT id FROM kept

-- name: first_that_fit
-- Returns as many of the first `candidates` as fit in memory.
SELECT * FROM (SELECT *, sum(size) OVER (ORDER BY id) - size AS bytes_before FROM candidates) sized
WHERE bytes_before < 8 * 1048576 ORDER BY id

-- name: incoming_columns
-- They are listed, because a prepared statement fails once a migration adds a column to what its `*` stands for.
id, type, data, source, source_position, source_event_id, franchise_id, store_id, ordering_key, occurred_at,
produced_at, target_subscription_id, callback_version, notify_url

-- name: read_outbox
WITH candidates AS (
    SELECT {{incoming_columns}}, octet_length(data) AS size
    FROM webhook_outbox WHERE id >= %(first_id)s ORDER BY id LIMIT 500)
{{first_that_fit}}

-- name: claim_outbox
-- Only one process drains at a time, which keeps the events in the order of their publication.
SELECT pg_advisory_xact_lock(hashtext('webhook_outbox'));
DELETE FROM webhook_outbox WHERE id = ANY (%(ids)s::bigint[]) RETURNING id

-- name: read_rejected
WITH candidates AS (
    SELECT {{incoming_columns}}, reason, record_key, record_headers,
        octet_length(data) + coalesce(octet_length(record_key), 0) + coalesce(octet_length(record_headers), 0) AS size
    FROM webhook_rejected_events
    WHERE id > %(after)s AND id <= %(last)s AND reprocessed_at IS NULL AND reason = %(reason)s
      AND erased_at IS NULL AND (dismissed_at IS NULL OR id = %(last)s)
      AND lower(type) = coalesce(lower(%(type)s), lower(type))
    ORDER BY id LIMIT 500)
{{first_that_fit}}

-- name: claim_rejected
SELECT id FROM webhook_rejected_events WHERE id = ANY (%(ids)s::bigint[]) AND reprocessed_at IS NULL
  AND erased_at IS NULL
ORDER BY id FOR UPDATE

-- name: note_reprocessed
UPDATE webhook_rejected_events old
SET event_id = r.event_id, reprocessed_at = CASE WHEN r.event_id IS NOT NULL THEN now() END,
    reason = coalesce(r.reason, old.reason), detail = coalesce(r.detail, old.detail),
    detail_quote = CASE WHEN r.detail IS NULL THEN old.detail_quote ELSE r.detail_quote END, type = r.type,
    source_event_id = r.source_event_id, franchise_id = r.franchise_id, store_id = r.store_id,
    ordering_key = r.ordering_key
FROM json_to_recordset(%(rows)s) AS r({{event_fields}}, event_id bigint, reason text, detail jsonb, detail_quote text)
WHERE old.id = r.id AND old.id = ANY (%(ids)s::bigint[])

-- name: read_first_ends
SELECT topic_pattern, ends FROM webhook_kafka_starts WHERE group_id = %(group)s ORDER BY created_at

-- name: store_first_ends
INSERT INTO webhook_kafka_starts (group_id, pattern_hash, topic_pattern, ends)
VALUES (%(group)s, sha256(convert_to(%(pattern)s::text, 'UTF8')), %(pattern)s, %(ends)s)
ON CONFLICT DO NOTHING

-- name: count_missed
INSERT INTO webhook_sum_changes (at, subscription_id, event_type, attempts, name, label, count, seconds)
VALUES (date_trunc('minute', now()), 0, '', 0, 'missed', '', %(count)s, 0)
