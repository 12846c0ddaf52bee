-- name: find_queue_writers
-- An intake statement that still waits for another of its tables has not asked for the queue yet, but it may already
-- have the snapshot by which it confirms the catalog.
SELECT virtualtransaction AS name FROM pg_locks
WHERE relation IN ('webhook_queue'::regclass, 'webhook_events'::regclass, 'webhook_event_digests'::regclass)
  AND mode = 'RowExclusiveLock' AND pid <> pg_backend_pid()
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())

-- name: read_waiting
-- The lane's next deliveries, and what a grant asks of their events. Those of one moment are never parted.
SELECT q.id, q.accepted_at, q.event_type AS type, e.franchise_id, e.store_id, e.target_subscription_id, e.source
FROM (
    SELECT id, event_id, accepted_at, event_type FROM webhook_queue
    WHERE subscription_id = %(lane)s AND accepted_at > coalesce(%(after)s::timestamptz, '-infinity')
    ORDER BY accepted_at FETCH FIRST %(most)s ROWS WITH TIES) q
CROSS JOIN LATERAL (
    SELECT franchise_id, store_id, target_subscription_id, source FROM webhook_events
    WHERE id = q.event_id AND created_at = q.accepted_at OFFSET 0) e
