-- name: audit
-- The target's name is copied, so that the entry keeps it after a rename or a deletion.
-- Every table draws its ids from one sequence, so at most one of these lookups finds a row.
INSERT INTO webhook_audit (actor, actor_name, action, target_id, target_name, changes)
SELECT %(actor)s, %(name)s, %(action)s, target.id, COALESCE(
        (SELECT email FROM webhook_users WHERE id = target.number),
        (SELECT name FROM webhook_api_keys WHERE id = target.number),
        (SELECT name FROM webhook_partner_keys WHERE id = target.number),
        (SELECT subscriber_name FROM webhook_subscriptions WHERE id = target.number),
        (SELECT name FROM webhook_partners WHERE id = target.number),
        (SELECT name FROM webhook_kafka_sources WHERE id = target.number)),
    %(changes)s::jsonb
FROM unnest(%(targets)s::text[], %(numbers)s::bigint[]) AS target (id, number)

-- name: audit_unless_recent
-- The target is compared as ix_webhook_audit_target has it, since a program may read many events a second.
INSERT INTO webhook_audit (actor, actor_name, action, target_id)
SELECT %(actor)s, %(name)s, %(action)s, %(target)s WHERE NOT EXISTS (
    SELECT FROM webhook_audit
    WHERE created_at > now() - interval '5 minutes' AND action = %(action)s AND actor = %(actor)s
      AND actor_name IS NOT DISTINCT FROM %(name)s
      AND (lower(target_id) = lower(%(target)s::text) OR (lower(target_id) IS NULL AND %(target)s::text IS NULL)))

-- name: use_key
-- Its use is written down once a minute at most.
WITH found AS (
    SELECT * FROM webhook_api_keys WHERE key_hash = %(hash)s AND (expires_at IS NULL OR expires_at > now())
), noted AS (
    UPDATE webhook_api_keys SET last_used_at = now()
    WHERE id = (SELECT id FROM found) AND (last_used_at IS NULL OR last_used_at < now() - interval '1 minute')
)
SELECT name, role, date_part('epoch', expires_at - now()) AS seconds_left FROM found

-- name: use_partner_key
-- The key of a deleted partner or subscription opens nothing. Its use is written down once a minute at most.
WITH found AS (
    SELECT k.*, COALESCE(k.partner_id, s.partner_id, s.id) AS account_id
    FROM webhook_partner_keys k
    LEFT JOIN webhook_subscriptions s ON s.id = k.subscription_id
    LEFT JOIN webhook_partners p ON p.id = k.partner_id
    WHERE k.key_hash = %(hash)s AND (k.expires_at IS NULL OR k.expires_at > now())
      AND s.deleted_at IS NULL AND p.deleted_at IS NULL
), noted AS (
    UPDATE webhook_partner_keys SET last_used_at = now()
    WHERE id = (SELECT id FROM found) AND (last_used_at IS NULL OR last_used_at < now() - interval '1 minute')
)
SELECT id, subscription_id, partner_id, read_only, account_id, EXISTS (
    SELECT FROM webhook_partner_versions v WHERE v.partner_id = found.account_id AND v.changed ? 'hidden_fields'
) AS has_had_hidden_fields
FROM found
