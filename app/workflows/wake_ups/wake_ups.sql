-- name: nudge_holders
-- Notifies the holder of each of these lanes that has one, and returns the other lanes. A null `since` stands for this
-- statement's time. This is usually a transaction of its own, because NOTIFY holds a global lock through the commit,
-- and a commit that writes nothing else does not wait for the disk.
WITH lanes AS (
    SELECT subscription_id AS id,
        CASE WHEN lease_expires_at > now() THEN lease_owner
            WHEN (SELECT is_pulled FROM webhook_subscriptions WHERE id = subscription_id) THEN %(pullers)s END AS holder,
        CASE WHEN behind_at > now() - interval '0.5 s' THEN behind_seconds END AS behind_seconds,
        -- A notification holds 8,000 bytes.
        row_number() OVER () / 400 AS part
    FROM webhook_lanes WHERE subscription_id = ANY (%(lanes)s::bigint[])
), nudged AS (
    SELECT pg_notify('webhook_' || md5(holder),
        coalesce(%(since)s::text, to_json(statement_timestamp()) #>> '{}') || '|' || string_agg(id::text, ','))
    FROM lanes WHERE holder <> %(sender)s GROUP BY holder, part
)
SELECT ARRAY(SELECT id FROM lanes WHERE holder IS NULL) AS unleased, (SELECT count(*) FROM nudged) AS notifications,
    coalesce((SELECT max(behind_seconds) FROM lanes), 0) AS behind_seconds
