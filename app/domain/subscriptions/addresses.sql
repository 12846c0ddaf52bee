-- name: find_last_version_at
-- The subscription's newest version whose destination has all the members in `address`.
SELECT max(id) AS id FROM webhook_subscription_versions
WHERE subscription_id = %(subscription)s AND settings -> 'destination' @> %(address)s::jsonb
