-- name: most_overdue
SELECT greatest(0, date_part('epoch', now() - min(late_since))) AS seconds FROM ({{due_lanes}}) due

-- name: most_stalled_lane
SELECT subscription_id, problem, CASE WHEN lease_expires_at > now() THEN lease_owner END AS holder,
    date_part('epoch', now() - greatest(late_since, progress_at)) AS seconds, count(*) OVER () AS lanes
FROM ({{due_lanes}}) due
WHERE greatest(late_since, progress_at) < now() - make_interval(secs => %(seconds)s)
ORDER BY greatest(late_since, progress_at) LIMIT 1
