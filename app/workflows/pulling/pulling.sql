-- What a pull reads, and the transitions that it combines.

-- name: find_own_lane
-- A key belongs to a subscription or to a partner, so one of the two parameters is null.
SELECT is_pulled, is_pulled OR EXISTS (
    SELECT FROM webhook_subscription_versions
    WHERE subscription_id = s.id AND settings -> 'destination' ->> 'type' = 'pull') AS was_ever_pulled
FROM webhook_subscriptions s
WHERE id = %(lane)s AND deleted_at IS NULL AND (id = %(own_subscription)s OR partner_id = %(own_partner)s)

-- name: is_open
-- Whether the subscription `s`, with the lane `l`, may be handed anything now.
(s.is_pulled AND s.is_on AND l.narrowed_at IS NULL)

-- name: survey_lane
-- `due_in` is the seconds until a delivery next becomes due, or an offer expires. The last columns are a lease's.
SELECT {{is_open}} AS is_open,
    least({{earliest_scheduled}},
        (SELECT min(due_at) FROM webhook_queue WHERE subscription_id = s.id AND tier = 0)) <= now() AS has_due,
    (SELECT min(expires_at) FROM webhook_offers WHERE subscription_id = s.id) <= now() AS has_expired,
    date_part('epoch', least(
        (SELECT min(due_at) FROM webhook_queue WHERE subscription_id = s.id AND tier = 1 AND due_at > now()),
        (SELECT min(due_at) FROM webhook_queue WHERE subscription_id = s.id AND tier = 2 AND due_at > now()),
        (SELECT min(expires_at) FROM webhook_offers WHERE subscription_id = s.id)) - now()) AS due_in,
    s.id, l.lease_epoch AS epoch, l.recent_sends, date_part('epoch', clock_timestamp()) AS database_time, s.version_id,
    s.rotated_version_id, l.retargeted_version_id, s.secret_encrypted, NULL::float8 AS overlap_left,
    (SELECT hidden_fields FROM webhook_partners WHERE id = s.partner_id) AS hidden_fields,
    (SELECT json_build_object('settings', settings, 'credentials_encrypted', credentials_encrypted)
     FROM webhook_subscription_versions WHERE id = s.version_id) AS version
FROM webhook_subscriptions s
CROSS JOIN LATERAL (SELECT * FROM webhook_lanes WHERE subscription_id = s.id OFFSET 0) l
WHERE s.id = %(lane)s

-- name: read_unheld
-- The lane's first due deliveries that no puller holds. Unless `only_in_turn` is set, one that is not in turn is returned
-- too, so that it is parked.
SELECT {{due_columns}}, k.is_in_turn, e.*
FROM (SELECT id AS lane, unnest(ARRAY[0, 1, 2]) AS tier, ordered AS is_ordered
      FROM webhook_subscriptions WHERE id = %(lane)s OFFSET 0) w
CROSS JOIN LATERAL (
    SELECT * FROM (
        SELECT *, NOT w.is_ordered OR order_key IS NULL OR tier = 0 OR id = {{head_of_key}} AS is_in_turn
        FROM webhook_queue k WHERE subscription_id = w.lane AND tier = w.tier AND tier < 3 AND due_at <= now()
          AND (NOT %(only_in_turn)s OR NOT w.is_ordered OR order_key IS NULL OR order_key NOT IN (
              SELECT order_key FROM webhook_offers WHERE subscription_id = %(lane)s AND order_key IS NOT NULL))
        ORDER BY due_at, id OFFSET 0) due
    WHERE (is_in_turn OR NOT %(only_in_turn)s) AND (SELECT true FROM webhook_offers WHERE delivery_id = due.id) IS NULL
      AND (NOT w.is_ordered OR NOT is_in_turn OR (
          SELECT true FROM webhook_offers WHERE subscription_id = w.lane AND order_key = due.order_key LIMIT 1) IS NULL)
    LIMIT %(max_rows)s) k
{{with_recent_event}}
LIMIT %(max_rows)s

-- name: read_behind
-- The deliveries behind the head of each of these ordering keys, key by key and in order.
SELECT {{due_columns}}, (SELECT true FROM webhook_offers WHERE delivery_id = k.id) IS NOT NULL AS is_held, e.*
FROM json_to_recordset(%(wanted)s) AS w(lane bigint, tier int, order_key text)
CROSS JOIN LATERAL (
    SELECT * FROM webhook_queue
    WHERE subscription_id = w.lane AND order_key = w.order_key AND next_attempt_at IS NOT NULL
    ORDER BY order_at, id OFFSET 1 LIMIT %(max_rows)s) k
{{with_recent_event}}
LIMIT %(max_rows)s

-- name: confirm_reading
-- Locks the lane, and returns a row only if neither the lane nor any of the deliveries has changed since it was read.
{{lock_lanes}};
SELECT l.lease_owner AS owner FROM webhook_subscriptions s
CROSS JOIN LATERAL (SELECT * FROM webhook_lanes WHERE subscription_id = s.id OFFSET 0) l
WHERE s.id = %(lane)s AND {{is_open}} AND s.version_id = %(version)s AND l.lease_epoch = %(epoch)s
  AND NOT EXISTS (
      SELECT FROM json_to_recordset(%(read)s)
          AS r(id bigint, revision bigint, attempt_number int, retry_requested_at timestamptz)
      WHERE (SELECT (revision, attempt_number, retry_requested_at)
                 IS NOT DISTINCT FROM (r.revision, r.attempt_number, r.retry_requested_at)
             FROM webhook_queue WHERE id = r.id) IS NOT TRUE)

-- name: offer_and_note
{{note_pull}};
{{offer}}

-- name: lock_for_settling
{{lock_lanes}};
SELECT lease_owner AS owner, lease_epoch AS epoch,
    (SELECT settings FROM webhook_subscription_versions
     WHERE id = (SELECT version_id FROM webhook_subscriptions WHERE id = l.subscription_id)) AS settings
FROM webhook_lanes l WHERE {{is_given}}

-- name: find_expired
SELECT delivery_id AS id FROM webhook_offers WHERE subscription_id = %(lane)s AND expires_at <= now()
ORDER BY expires_at LIMIT %(max_rows)s

-- name: find_pulls
-- Of these deliveries, those of the lane whose last attempt is a pull with one of the error codes in `codes`.
SELECT d.id, a.version_id, a.hidden_fields, o.requested_at,
    date_part('epoch', statement_timestamp() - a.created_at) AS pulled_ago,
    date_part('epoch', o.expires_at - a.created_at) AS visibility
FROM unnest(%(ids)s::bigint[]) AS given(id)
CROSS JOIN LATERAL (
    SELECT id, accepted_at, attempt_number FROM webhook_deliveries
    WHERE id = given.id AND subscription_id + 0 = %(lane)s LIMIT 1) d
CROSS JOIN LATERAL (
    SELECT * FROM webhook_attempts
    WHERE delivery_id = d.id AND accepted_at = d.accepted_at AND attempt_number = d.attempt_number
      AND error ->> 'code' = ANY (%(codes)s::text[]) LIMIT 1) a
LEFT JOIN LATERAL (SELECT * FROM webhook_offers WHERE delivery_id = d.id OFFSET 0) o ON true

-- name: find_overtaken_pulls
-- The open pulls of these offered deliveries. The caller has left out those that are their delivery's last attempt.
SELECT a.delivery_id AS id, a.accepted_at, a.attempt_number,
    date_part('epoch', statement_timestamp() - a.created_at) AS pulled_ago,
    date_part('epoch', o.expires_at - a.created_at) AS visibility
FROM webhook_offers o CROSS JOIN LATERAL (
    SELECT * FROM webhook_attempts WHERE delivery_id = o.delivery_id AND error ->> 'code' = %(code)s OFFSET 0) a
WHERE o.delivery_id = ANY (%(ids)s::bigint[]) AND o.subscription_id = %(lane)s

-- name: find_lanes_with_expired
SELECT DISTINCT subscription_id AS id FROM webhook_offers WHERE expires_at <= now()
