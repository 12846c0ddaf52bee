-- name: find_queue_writers
-- An intake statement that still waits for another of its tables has not asked for the queue yet, but it may already
-- have the snapshot by which it confirms the catalog. Only Hooklane's own transactions make deliveries, and they are
-- short, whereas another program's may stay open for days.
SELECT virtualtransaction AS name FROM pg_locks
WHERE relation IN ('webhook_queue'::regclass, 'webhook_events'::regclass, 'webhook_event_digests'::regclass)
  AND mode = 'RowExclusiveLock' AND pid <> pg_backend_pid()
  AND pid IN (SELECT pid FROM pg_stat_activity WHERE starts_with(application_name, 'hooklane'))
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())

-- name: read_waiting
-- The lane's next deliveries, oldest first. Those that were accepted at one moment are never parted.
SELECT id, event_id, accepted_at FROM webhook_queue
WHERE subscription_id = %(lane)s AND accepted_at > coalesce(%(after)s::timestamptz, '-infinity')
ORDER BY accepted_at FETCH FIRST %(most)s ROWS WITH TIES
