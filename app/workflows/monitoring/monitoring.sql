-- name: most_overdue
SELECT greatest(0, date_part('epoch', now() - min(late_since))) AS seconds FROM ({{due_lanes}}) due

-- name: most_stalled_lane
-- A lane that is being narrowed has nothing due, since it may not send, but its deliveries wait all the same.
SELECT subscription_id, problem, CASE WHEN lease_expires_at > now() THEN lease_owner END AS holder,
    narrowed_at IS NOT NULL AS is_narrowing, date_part('epoch', now() - stalled_since) AS seconds,
    count(*) OVER () AS lanes
FROM (
    SELECT subscription_id, greatest(late_since, progress_at) AS stalled_since FROM ({{due_lanes}}) due
    UNION ALL
    SELECT subscription_id, greatest(narrowed_at, progress_at) FROM webhook_lanes
    WHERE narrowed_at IS NOT NULL AND subscription_id = ANY ({{lanes_with_work}})) waiting
JOIN webhook_lanes USING (subscription_id)
WHERE stalled_since < now() - make_interval(secs => %(seconds)s)
ORDER BY stalled_since LIMIT 1

-- name: other_programs
SELECT pid, usename AS role, application_name, backend_xid, xact_start FROM pg_stat_activity
WHERE datname = current_database() AND application_name NOT LIKE %(ours)s

-- name: find_lane_locker
-- A row's xmax names the transaction that locks it, unless several share the lock or it was taken after a savepoint.
-- Then the oldest transaction that has locked any lane is the best guess.
SELECT * FROM ({{other_programs}}) others
WHERE pid IN (
    SELECT pid FROM pg_locks WHERE relation = 'webhook_lanes'::regclass AND granted AND mode <> 'AccessShareLock')
ORDER BY backend_xid = (SELECT xmax FROM webhook_lanes WHERE subscription_id = %(lane)s) DESC NULLS LAST, xact_start
LIMIT 1

-- name: find_blocker
-- Another program's connection for which one of Hooklane's is waiting now.
SELECT * FROM ({{other_programs}}) others
WHERE pid IN (
    SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name LIKE %(ours)s AND wait_event_type = 'Lock')
ORDER BY xact_start LIMIT 1
