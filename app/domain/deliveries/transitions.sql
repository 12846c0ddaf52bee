-- Every change to a delivery, each written once.
--
-- A delivery is in webhook_queue while it is unfinished or someone has asked for a retry, and otherwise in
-- webhook_history. Every writer holds the lock of the delivery's lane, so a row cannot change between read and write.

-- name: queue_of_key
-- The unfinished deliveries of the key in `k`, in order.
SELECT next.id FROM webhook_queue next
WHERE next.subscription_id = k.subscription_id AND next.order_key = k.order_key AND next.next_attempt_at IS NOT NULL
ORDER BY next.order_at, next.id

-- name: head_of_key
-- The first unfinished delivery of the key in `k`.
({{queue_of_key}} LIMIT 1)

-- name: find_head_of_key
SELECT {{head_of_key}} AS id FROM (VALUES (%(lane)s::bigint, %(key)s::text)) AS k(subscription_id, order_key)

-- name: last_position
-- The latest position in the queue of the key in `k`, from `k.order_at` on. If `k` has no stream, every stream counts.
(SELECT last.order_at FROM webhook_queue last
 WHERE last.subscription_id = k.subscription_id AND last.order_key = k.order_key AND last.next_attempt_at IS NOT NULL
   AND last.order_at >= k.order_at AND (k.order_stream IS NULL OR last.order_stream = k.order_stream)
 ORDER BY last.order_at DESC LIMIT 1)

-- name: create
-- (nothing) -> pending, for each row of `matched`, in its order. An ordered delivery is never placed before an earlier
-- one of its stream. Between streams, the event that happened first goes first.
INSERT INTO webhook_queue (
    event_id, subscription_id, version_id, event_type, accepted_at, next_attempt_at, is_replay,
    order_key, order_stream, order_at)
SELECT event_id, subscription_id, version_id, event_type, accepted_at, statement_timestamp(), is_replay,
    order_key, order_stream, CASE WHEN order_key IS NOT NULL THEN greatest(order_at, {{last_position}}) END
FROM matched k

-- name: exchange
duration_ms, has_usual_headers, signed_at, signature, request_headers, response_status, response_headers, response_body

-- name: no_exchange
NULL::int AS duration_ms, NULL::bool AS has_usual_headers, NULL::bigint AS signed_at, NULL AS signature,
NULL::json AS request_headers, NULL::smallint AS response_status, NULL::json AS response_headers,
NULL::bytea AS response_body

-- name: finished_columns
id, event_id, subscription_id, version_id, accepted_at, finished_at, created_at, delivered_at, attempt_number, state,
event_type, error, error_quote, error_kind

-- name: write_history
-- Writes each row of `finished` to the history. A time that only repeats another is left out. A usual successful
-- attempt is stored in the same row, and for any other attempt those columns are null.
INSERT INTO webhook_history (
    id, event_id, subscription_id, version_id, accepted_at, finished_at, created_at, delivered_at, attempt_number,
    state, event_type, error, error_quote, error_kind, {{exchange}})
SELECT id, event_id, subscription_id, version_id, accepted_at, finished_at, nullif(created_at, accepted_at),
    nullif(delivered_at, finished_at), attempt_number, state, event_type, error, error_quote, error_kind, {{exchange}}
FROM finished

-- name: take_from_history
-- Moves deliveries back into the queue unchanged, for the next statement to change. The new revision supersedes any
-- send in flight. If `states` is null, deliveries in any state are moved.
WITH taken AS (
    DELETE FROM webhook_history
    WHERE id = ANY (%(ids)s::bigint[]) AND coalesce(state = ANY (%(states)s::text[]), true) RETURNING *
), logged AS (
    INSERT INTO webhook_attempts (
        delivery_id, accepted_at, created_at, version_id, attempt_number, {{exchange}})
    SELECT id, accepted_at, finished_at - duration_ms * interval '1 millisecond', version_id, attempt_number,
        {{exchange}}
    FROM taken WHERE duration_ms IS NOT NULL
)
INSERT INTO webhook_queue (
    id, event_id, subscription_id, version_id, revision, accepted_at, created_at, finished_at, delivered_at,
    attempt_number, state, event_type, error, error_quote, error_kind)
SELECT id, event_id, subscription_id, version_id, nextval('webhook_ids'), accepted_at,
    coalesce(created_at, accepted_at), finished_at,
    CASE WHEN state = 'delivered' THEN coalesce(delivered_at, finished_at) END,
    attempt_number, state, event_type, error, error_quote, error_kind
FROM taken

-- name: unpark_next
-- Frees the head of each key in `keys`, after one of its deliveries has finished.
UPDATE webhook_queue SET is_parked = false
WHERE is_parked AND id = ANY (ARRAY(
    SELECT head.id FROM keys k CROSS JOIN LATERAL (
        SELECT id FROM webhook_queue
        WHERE subscription_id = k.subscription_id AND order_key = k.order_key AND next_attempt_at IS NOT NULL
          AND id NOT IN (SELECT id FROM keys)
        ORDER BY order_at, id LIMIT 1) head))
RETURNING subscription_id, tier, due_at

-- name: send_fields
duration_ms int, query text, has_usual_headers bool, signed_at bigint, signature text, request_headers json,
response_status smallint, response_headers json, body_base64 text, send_error jsonb, send_error_quote text,
send_error_kind text

-- name: record
-- pending, retrying -> retrying, delivered, dead; any state -> delivered, by a retry that someone asked for.
-- Every send is counted and logged. It moves the state only if it is current: nobody has ended or replayed the
-- delivery since it was read, and the lease is the same. A failure that a retarget overtook is due again at once.
-- A send that was repeated at once is among `earlier_sends`. It has its own number, but uses none of max_attempts.
-- Gives what is now due on each lane, and the deliveries that were not in the queue.
WITH sent AS (
    SELECT r.*, q.event_id, q.subscription_id, q.accepted_at, q.created_at, q.event_type, q.order_key, q.is_parked,
        q.attempt_number + 1 + coalesce(json_array_length(r.earlier_sends), 0) AS attempt_number,
        q.version_id AS old_version_id, q.state AS old_state,
        q.next_attempt_at AS old_due, q.finished_at AS old_finished_at, q.delivered_at AS old_delivered_at,
        q.error AS old_error, q.error_quote AS old_error_quote, q.error_kind AS old_error_kind,
        nullif(q.retry_requested_at, r.requested_at) AS retry_requested_at,
        statement_timestamp() - make_interval(secs => r.ended_ago) AS ended_at,
        (l.lease_owner IS NOT DISTINCT FROM %(owner)s AND l.lease_epoch = r.epoch AND q.revision = r.revision) IS TRUE
            AS is_current,
        r.send_error IS NOT NULL AND q.finished_at IS NULL AND r.send_version_id < l.retargeted_version_id
            AS is_overtaken
    FROM json_to_recordset(%(results)s) AS r(
        id bigint, epoch bigint, revision bigint, outcome text, wait float8, requested_at timestamptz,
        send_version_id bigint, keys_version_id bigint, ended_ago float8, url text, earlier_sends json,
        hidden_fields text[], {{send_fields}})
    CROSS JOIN LATERAL (SELECT * FROM webhook_queue WHERE id = r.id OFFSET 0) q
    CROSS JOIN LATERAL (
        SELECT lease_owner, lease_epoch, retargeted_version_id FROM webhook_lanes
        WHERE subscription_id = q.subscription_id OFFSET 0) l
), judged AS (
    SELECT *, CASE WHEN NOT is_current THEN old_state WHEN is_overtaken THEN 'retrying' ELSE outcome END AS state,
        CASE WHEN NOT is_current THEN old_due WHEN is_overtaken THEN ended_at
            ELSE ended_at + make_interval(secs => wait) END AS next_attempt_at
    FROM sent
), moved AS MATERIALIZED (
    SELECT *, greatest(send_version_id, old_version_id) AS version_id,
        CASE WHEN NOT is_current THEN old_finished_at WHEN next_attempt_at IS NULL THEN ended_at END AS finished_at,
        CASE WHEN state = 'delivered' THEN coalesce(old_delivered_at, ended_at) END AS delivered_at,
        CASE WHEN NOT is_current OR state = 'ended' THEN old_error WHEN state <> 'delivered' THEN send_error END
            AS error,
        CASE WHEN NOT is_current OR state = 'ended' THEN old_error_quote WHEN state <> 'delivered' THEN send_error_quote
            END AS error_quote,
        CASE WHEN NOT is_current THEN old_error_kind WHEN state IN ('retrying', 'dead') THEN send_error_kind END
            AS error_kind,
        decode(body_base64, 'base64') AS response_body,
        is_current AND send_error IS NULL AND retry_requested_at IS NULL AND send_version_id >= old_version_id
            AND url IS NULL AND keys_version_id IS NULL AND hidden_fields IS NULL
            AS is_usual_success
    FROM judged
), finished AS (
    SELECT {{finished_columns}}, {{exchange}} FROM moved WHERE is_usual_success
    UNION ALL
    SELECT {{finished_columns}}, {{no_exchange}} FROM moved
    WHERE finished_at IS NOT NULL AND retry_requested_at IS NULL AND NOT is_usual_success
), removed AS (
    DELETE FROM webhook_queue WHERE id = ANY (ARRAY(SELECT id FROM finished))
), written AS (
    {{write_history}}
), staying AS (
    SELECT * FROM moved WHERE finished_at IS NULL OR retry_requested_at IS NOT NULL
), kept AS (
    UPDATE webhook_queue q
    SET attempt_number = s.attempt_number, version_id = s.version_id, retry_requested_at = s.retry_requested_at,
        state = s.state, next_attempt_at = s.next_attempt_at, finished_at = s.finished_at,
        delivered_at = s.delivered_at, error = s.error, error_quote = s.error_quote, error_kind = s.error_kind,
        attempts_before_replay = q.attempts_before_replay + coalesce(json_array_length(s.earlier_sends), 0),
        is_parked = false
    FROM staying s WHERE q.id = s.id AND q.id = ANY (ARRAY(SELECT id FROM staying))
    RETURNING q.subscription_id, q.tier, q.due_at
), earlier AS (
    SELECT e.*, m.id, m.accepted_at, m.send_version_id, m.keys_version_id, m.url, m.hidden_fields,
        m.attempt_number - e.sends_after AS attempt_number, decode(e.body_base64, 'base64') AS response_body,
        m.ended_at - make_interval(secs => e.seconds_before_end) AS ended_at
    FROM moved m, json_to_recordset(m.earlier_sends) AS e(sends_after int, seconds_before_end float8, {{send_fields}})
    WHERE m.earlier_sends IS NOT NULL
), logged AS (
    INSERT INTO webhook_attempts (
        delivery_id, accepted_at, created_at, version_id, keys_version_id, next_attempt_at, attempt_number,
        error, error_quote, error_kind, request_url, hidden_fields, {{exchange}})
    SELECT id, accepted_at, ended_at - duration_ms * interval '1 millisecond', send_version_id, keys_version_id,
        next_attempt_at, attempt_number, send_error, send_error_quote, send_error_kind,
        url || coalesce(query, ''), hidden_fields, {{exchange}}
    FROM moved WHERE NOT is_usual_success
    UNION ALL
    SELECT id, accepted_at, ended_at - duration_ms * interval '1 millisecond', send_version_id, keys_version_id,
        ended_at, attempt_number, send_error, send_error_quote, send_error_kind,
        url || coalesce(query, ''), hidden_fields, {{exchange}}
    FROM earlier
), counted AS (
    {{count_attempts}}
), keys AS (
    -- A delivery that was sent while parked is unparked by `kept`, since a statement cannot change a row twice. The
    -- next read parks it again if need be.
    SELECT id, subscription_id, order_key FROM moved
    WHERE order_key IS NOT NULL AND (finished_at IS NOT NULL OR is_parked)
), unparked AS (
    {{unpark_next}}
), troubles AS (
    -- An alert that cannot be delivered raises no further one.
    SELECT DISTINCT ON (subscription_id) 'delivery_dead' AS kind, subscription_id::text AS subject, subscription_id,
        (SELECT subscriber_name FROM webhook_subscriptions WHERE id = subscription_id),
        -- A callback's own URL may name a person, and an alert is copied where no erasure reaches.
        (SELECT CASE WHEN url <> settings ->> 'webhook_url' THEN substring(url FROM '^[^/]*//[^/?#]*') || '/[hidden]'
            ELSE settings ->> 'webhook_url' END
         FROM webhook_subscription_versions WHERE id = send_version_id) AS webhook_url,
        error AS last_error, error_quote AS last_error_quote, count(*) OVER (PARTITION BY subscription_id)
    FROM moved WHERE state = 'dead' AND old_state <> 'dead' AND old_finished_at IS NULL
      AND event_type <> ALL (%(alert_codes)s::text[])
    ORDER BY subscription_id, ended_at DESC
), alerted AS (
    {{raise_troubles}}
)
SELECT subscription_id, tier, min(due_at) AS due_at, date_part('epoch', min(due_at) - clock_timestamp()) AS due_in,
    NULL::bigint AS absent_id
FROM (TABLE kept UNION ALL TABLE unparked) due WHERE tier < 3 GROUP BY 1, 2
UNION ALL
SELECT NULL, NULL, NULL, NULL, id FROM unnest(%(ids)s::bigint[]) AS id WHERE id NOT IN (SELECT id FROM moved)

-- name: record_attempts
{{lock_lanes}};
{{record}}

-- name: record_late_attempts
-- Records the sends of deliveries that were ended while they were in flight.
{{lock_lanes}};
{{take_from_history}};
{{record}}

-- name: end_deliveries
-- pending, retrying -> ended. A finished delivery that waited for a retry by hand keeps its state.
{{lock_lanes}};
WITH taken AS (
    DELETE FROM webhook_queue WHERE id = ANY (%(ids)s::bigint[]) RETURNING *
), finished AS (
    SELECT id, event_id, subscription_id, version_id, accepted_at, created_at, delivered_at, attempt_number, event_type,
        coalesce(finished_at, statement_timestamp()) AS finished_at,
        CASE WHEN finished_at IS NULL THEN 'ended' ELSE state END AS state,
        CASE WHEN finished_at IS NULL THEN %(reason)s::jsonb ELSE error END AS error,
        CASE WHEN finished_at IS NOT NULL THEN error_quote END AS error_quote,
        CASE WHEN finished_at IS NOT NULL THEN error_kind END AS error_kind, {{no_exchange}}
    FROM taken
), written AS (
    {{write_history}}
), keys AS (
    SELECT id, subscription_id, order_key FROM taken WHERE order_key IS NOT NULL
), graced AS (
    {{extend_stall_grace}}
)
{{unpark_next}}

-- name: request_retry
-- The delivery keeps its state, whatever that is. If a version is given, the attempt uses that version.
{{lock_lanes}};
{{take_from_history}};
UPDATE webhook_queue
SET retry_requested_at = clock_timestamp(), version_id = coalesce(%(version)s, version_id),
    order_key = CASE WHEN finished_at IS NULL THEN order_key ELSE %(key)s END
WHERE id = ANY (%(ids)s::bigint[])

-- name: reopen
-- delivered, dead, ended -> pending, by a replay, for each row of `reopened`. `take_from_history` comes first.
UPDATE webhook_queue q
SET state = 'pending', next_attempt_at = statement_timestamp(), delivered_at = NULL, finished_at = NULL, error = NULL,
    error_quote = NULL, error_kind = NULL, attempts_before_replay = q.attempt_number, revision = nextval('webhook_ids'),
    version_id = k.version_id, is_replay = true, order_key = k.order_key, order_stream = k.order_stream,
    order_at = k.order_at
FROM reopened k WHERE q.id = k.id AND q.id = ANY (ARRAY(SELECT id FROM reopened)) AND q.finished_at IS NOT NULL

-- name: set_also_hidden
-- After a retry or a replay. A partner's resend hides more than the grant's current list, and the operator's does not.
UPDATE webhook_queue q SET also_hidden = nullif(r.paths, '{}')
FROM json_to_recordset(%(resends)s) AS r(event_id bigint, accepted_at timestamptz, paths text[])
WHERE q.accepted_at = r.accepted_at AND q.event_id = r.event_id AND q.subscription_id = %(lane)s
  AND q.also_hidden IS DISTINCT FROM nullif(r.paths, '{}')

-- name: retarget
-- pending, retrying: to a later version, and due now.
{{lock_lanes}};
UPDATE webhook_queue SET version_id = %(version)s, next_attempt_at = least(next_attempt_at, now())
WHERE id = ANY (%(ids)s::bigint[]) AND finished_at IS NULL AND version_id < %(version)s

-- name: due_by_the_new_clock
-- When the delivery `q` should be due, after the database's clock was set back. A first attempt is due at once. A retry
-- keeps its wait, counted from now, if its last attempt seems to lie in the future.
CASE WHEN q.state = 'pending' THEN now() ELSE (
    SELECT now() + (a.next_attempt_at - a.created_at) FROM webhook_attempts a
    WHERE a.delivery_id = q.id AND a.accepted_at = q.accepted_at AND a.attempt_number = q.attempt_number
      AND a.created_at > now() LIMIT 1) END

-- name: bring_forward
-- pending, retrying: due earlier, after the database's clock was set back.
{{lock_lanes}};
UPDATE webhook_queue q
SET next_attempt_at = CASE WHEN finished_at IS NULL THEN least(next_attempt_at, {{due_by_the_new_clock}}) END,
    retry_requested_at = CASE WHEN retry_requested_at > now() THEN now() ELSE retry_requested_at END
WHERE id = ANY (%(ids)s::bigint[])

-- name: park
-- Parks the due deliveries that are not first for their key, so that no later read has to skip them.
{{lock_lanes}};
UPDATE webhook_queue SET is_parked = true WHERE id = ANY (ARRAY(
    SELECT k.id FROM json_to_recordset(%(wanted)s) AS w(lane bigint, tier int, after_at timestamptz, after_id bigint)
    CROSS JOIN LATERAL (
        SELECT id, subscription_id, order_key FROM webhook_queue
        WHERE subscription_id = w.lane AND tier = w.tier AND tier < 3
          AND (due_at, id) > (w.after_at, w.after_id) AND due_at <= now()
        ORDER BY due_at, id LIMIT %(max_rows)s) k
    WHERE (SELECT ordered FROM webhook_subscriptions WHERE id = w.lane) AND k.id <> {{head_of_key}}))

-- name: unpark
-- Frees parked deliveries after `ordered` was turned off.
{{lock_lanes}};
UPDATE webhook_queue SET is_parked = false WHERE id = ANY (%(ids)s::bigint[])

-- name: offer
-- Any state -> the same, held by one puller. The attempt is counted and logged now, with `open_error` for an outcome.
-- An unfinished delivery cannot be due before its offer expires, so no read has to pass it meanwhile.
WITH offered AS (
    UPDATE webhook_queue q
    SET attempt_number = q.attempt_number + 1,
        next_attempt_at = CASE WHEN finished_at IS NULL THEN statement_timestamp() + %(visibility)s::interval END
    FROM json_to_recordset(%(offers)s) AS o(id bigint, send_version_id bigint, hidden_fields text[])
    WHERE q.id = o.id AND q.id = ANY (%(ids)s::bigint[])
    RETURNING q.id, q.subscription_id, q.accepted_at, q.attempt_number, q.retry_requested_at, q.order_key,
        o.send_version_id, o.hidden_fields
), logged AS (
    INSERT INTO webhook_attempts (
        delivery_id, accepted_at, created_at, version_id, attempt_number, duration_ms, has_usual_headers,
        request_headers, hidden_fields, error)
    SELECT id, accepted_at, statement_timestamp(), send_version_id, attempt_number, 0, false, '{}', hidden_fields,
        %(open_error)s::jsonb
    FROM offered
)
INSERT INTO webhook_offers (delivery_id, subscription_id, order_key, requested_at, expires_at)
SELECT id, subscription_id, order_key, retry_requested_at, statement_timestamp() + %(visibility)s::interval FROM offered

-- name: reopen_pulls
-- Takes the last attempt of each delivery out of the log, so that `record` can write it again with its outcome.
{{take_from_history}};
WITH reopened AS (
    UPDATE webhook_queue SET attempt_number = attempt_number - 1 WHERE id = ANY (%(ids)s::bigint[])
    RETURNING id, accepted_at, revision, state, attempt_number, attempts_before_replay, order_key
), unlogged AS (
    DELETE FROM webhook_attempts a USING reopened r
    WHERE a.delivery_id = ANY (%(ids)s::bigint[])
      AND a.accepted_at BETWEEN (SELECT min(accepted_at) FROM reopened) AND (SELECT max(accepted_at) FROM reopened)
      AND a.delivery_id = r.id AND a.attempt_number = r.attempt_number + 1
)
SELECT * FROM reopened

-- name: close_overtaken_pulls
-- Writes the outcome of pulls that a later attempt has followed. That attempt decides the delivery's state.
UPDATE webhook_attempts a SET error = p.error, error_kind = p.error_kind, duration_ms = p.duration_ms
FROM json_to_recordset(%(pulls)s)
    AS p(id bigint, accepted_at timestamptz, attempt_number int, error jsonb, error_kind text, duration_ms int)
WHERE a.delivery_id = ANY (%(ids)s::bigint[])
  AND a.delivery_id = p.id AND a.accepted_at = p.accepted_at AND a.attempt_number = p.attempt_number

-- name: withdraw_offers
DELETE FROM webhook_offers WHERE delivery_id = ANY (%(ids)s::bigint[]) AND subscription_id = %(lane)s
