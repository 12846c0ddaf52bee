-- Every write to a lane, each written once.

-- name: lock_lanes
-- Rows are locked in one order, so that two callers cannot deadlock. The next statement sees the last holder's writes.
SELECT FROM webhook_lanes WHERE subscription_id = ANY (%(lanes)s::bigint[])
ORDER BY subscription_id FOR NO KEY UPDATE

-- name: is_given
subscription_id = ANY (%(lanes)s::bigint[])

-- name: find_locked_lanes
-- Which of these lanes another transaction has locked. It waits for none of them.
SET LOCAL synchronous_commit = off;
SELECT subscription_id AS id FROM webhook_lanes WHERE {{is_given}} AND subscription_id <> ALL (ARRAY(
    SELECT subscription_id FROM webhook_lanes WHERE {{is_given}} FOR NO KEY UPDATE SKIP LOCKED))

-- Written by the worker that serves the lane.

-- name: lock_without_waiting_for_disk
-- If a crash of PostgreSQL loses a lease, the worst result is a repeated send.
SET LOCAL synchronous_commit = off;
{{lock_lanes}}

-- name: lease
{{lock_without_waiting_for_disk}};
WITH wanted AS MATERIALIZED (
    SELECT l.subscription_id AS id, l.lease_owner AS last_owner, s.version_id, s.rotated_version_id,
        s.secret_encrypted, s.previous_secret_expires_at, s.partner_id
    FROM webhook_lanes l
    CROSS JOIN LATERAL (SELECT * FROM webhook_subscriptions WHERE id = l.subscription_id OFFSET 0) s
    WHERE l.subscription_id = ANY (%(lanes)s::bigint[]) AND s.is_on AND NOT s.is_pulled AND l.narrowed_at IS NULL
      AND (l.lease_owner IS NULL OR l.lease_owner = %(owner)s OR l.lease_expires_at < now()))
UPDATE webhook_lanes l
SET lease_owner = %(owner)s, woken_at = NULL, lease_expires_at = now() + make_interval(secs => %(seconds)s),
    lease_epoch = l.lease_epoch + (l.lease_owner IS DISTINCT FROM %(owner)s)::int
FROM wanted w WHERE l.subscription_id = w.id AND l.subscription_id = ANY (%(lanes)s::bigint[])
RETURNING w.id, l.lease_epoch AS epoch, w.last_owner <> %(owner)s AS is_takeover, l.failure_streak, l.is_slow,
    date_part('epoch', l.held_until - clock_timestamp()) AS held_for, l.recent_sends,
    date_part('epoch', clock_timestamp()) AS database_time, w.version_id, w.rotated_version_id,
    l.retargeted_version_id, w.secret_encrypted,
    date_part('epoch', w.previous_secret_expires_at - clock_timestamp()) AS overlap_left,
    (SELECT hidden_fields FROM webhook_partners WHERE id = w.partner_id) AS hidden_fields,
    (SELECT json_build_object('settings', settings, 'credentials_encrypted', credentials_encrypted)
     FROM webhook_subscription_versions WHERE id = w.version_id) AS version

-- name: note_report
progress_at = CASE WHEN r.has_progressed THEN now() ELSE l.progress_at END,
stall_grace_until = coalesce(now() + make_interval(secs => r.stall_grace_seconds), l.stall_grace_until)

-- name: renew
{{lock_without_waiting_for_disk}};
UPDATE webhook_lanes l
SET lease_expires_at = now() + make_interval(secs => %(seconds)s), {{note_report}},
    problem = CASE WHEN NOT r.has_progressed THEN l.problem END
FROM json_to_recordset(%(reports)s) AS r(id bigint, has_progressed bool, stall_grace_seconds float8)
WHERE l.subscription_id = r.id AND l.subscription_id = ANY (%(lanes)s::bigint[]) AND l.lease_owner = %(owner)s
RETURNING r.id, l.lease_epoch AS epoch, (SELECT version_id FROM webhook_subscriptions WHERE id = r.id)

-- name: release
-- The release also checks for work under the lock, so a later wake-up either finds the lane free or nudges its holder.
-- A countdown that is due within a second is ignored, since clocks differ and it may already have fired.
{{lock_without_waiting_for_disk}};
WITH looked AS MATERIALIZED (
    SELECT r.*, l.armed_for, l.problem AS old_problem, clock_timestamp() AS now, {{next_due}} AS due
    FROM json_to_recordset(%(reports)s)
        AS r(id bigint, has_progressed bool, stall_grace_seconds float8, send_ages float8[],
            rest_seconds float8, problem jsonb)
    CROSS JOIN LATERAL (SELECT * FROM webhook_lanes WHERE subscription_id = r.id AND lease_owner = %(owner)s OFFSET 0) l
), timed AS (
    SELECT *, CASE WHEN due IS NOT NULL THEN least(
        greatest(due, now + make_interval(secs => rest_seconds)), now + make_interval(secs => %(max_countdown)s))
        END AS wake_at
    FROM looked
), judged AS (
    SELECT *, wake_at <= now OR (armed_for BETWEEN now + interval '1 second' AND wake_at) IS NOT TRUE AS needs_task
    FROM timed
), troubles AS (
    SELECT 'subscription_unreadable' AS kind, s.id::text AS subject, s.id AS subscription_id, s.subscriber_name,
        s.webhook_url, problem AS last_error, NULL AS last_error_quote, 1 AS count
    FROM looked CROSS JOIN LATERAL (SELECT * FROM webhook_subscriptions WHERE id = looked.id OFFSET 0) s
    WHERE problem <> coalesce(old_problem, '{}')
), alerted AS (
    {{raise_troubles}}
)
UPDATE webhook_lanes l
SET lease_owner = NULL, lease_expires_at = NULL, problem = r.problem, {{note_report}},
    armed_for = CASE WHEN r.needs_task AND r.wake_at > r.now THEN r.wake_at ELSE l.armed_for END,
    recent_sends = CASE WHEN r.send_ages IS NOT NULL THEN ARRAY(SELECT date_part('epoch', r.now) - unnest(r.send_ages))
        ELSE l.recent_sends END
FROM judged r WHERE l.subscription_id = r.id AND l.subscription_id = ANY (%(lanes)s::bigint[])
RETURNING r.id, CASE WHEN r.needs_task THEN date_part('epoch', r.wake_at - r.now) END AS countdown

-- name: save_health
-- Health is not saved if the settings have changed meanwhile: a new URL, or switching back on, resets it.
UPDATE webhook_lanes l
SET failure_streak = h.streak, is_slow = h.is_slow, held_until = now() + make_interval(secs => h.held_for),
    stall_grace_until = greatest(l.stall_grace_until, now() + make_interval(secs => h.held_for)),
    failing_since = CASE WHEN h.streak = 0 THEN NULL
        WHEN h.has_succeeded THEN now() ELSE coalesce(l.failing_since, now()) END,
    last_failure_at = CASE WHEN h.error IS NULL THEN l.last_failure_at ELSE now() END,
    last_error = coalesce(h.error, l.last_error),
    last_error_quote = CASE WHEN h.error IS NULL THEN l.last_error_quote ELSE h.error_quote END,
    behind_at = CASE WHEN h.behind_seconds IS NOT NULL THEN now() END, behind_seconds = h.behind_seconds
FROM json_to_recordset(%(health)s) AS h(id bigint, version_id bigint, streak int, is_slow bool, held_for float8,
    has_succeeded bool, error jsonb, error_quote text, behind_seconds float8)
WHERE l.subscription_id = h.id AND l.subscription_id = ANY (%(lanes)s::bigint[]) AND l.lease_owner = %(owner)s
  AND h.version_id = (SELECT version_id FROM webhook_subscriptions WHERE id = h.id)

-- Written by the web process that serves a pull. Nobody holds the lease of a lane that is pulled.

-- name: note_pull
-- The new epoch tells any other pull that has read the lane meanwhile to read it again.
UPDATE webhook_lanes
SET lease_epoch = lease_epoch + 1, pulled_at = now(), problem = NULL,
    recent_sends = %(recent_sends)s::float8[]
        || array_fill(date_part('epoch', clock_timestamp()), ARRAY[%(new_sends)s::int])
WHERE {{is_given}}

-- name: note_unreadable
-- Raises an alert, unless the lane already has this problem.
WITH noted AS (
    UPDATE webhook_lanes SET problem = %(problem)s::jsonb
    WHERE {{is_given}} AND problem IS DISTINCT FROM %(problem)s::jsonb RETURNING subscription_id AS id, problem
), troubles AS (
    SELECT 'subscription_unreadable' AS kind, s.id::text AS subject, s.id AS subscription_id, s.subscriber_name,
        s.webhook_url, problem AS last_error, NULL AS last_error_quote, 1 AS count
    FROM noted CROSS JOIN LATERAL (SELECT * FROM webhook_subscriptions WHERE id = noted.id OFFSET 0) s
) {{raise_troubles}}

-- name: note_acknowledged
UPDATE webhook_lanes SET failure_streak = 0, failing_since = NULL WHERE {{is_given}} AND failure_streak > 0

-- name: note_unacknowledged
UPDATE webhook_lanes
SET failure_streak = failure_streak + %(count)s, failing_since = coalesce(failing_since, now()),
    last_failure_at = now(), last_error = %(error)s::jsonb, last_error_quote = NULL
WHERE {{is_given}}

-- Written by the sweep.

-- name: mark_forgotten
-- Marks the lanes to wake: those with something due and no holder, and those whose holder may have missed a nudge.
UPDATE webhook_lanes SET woken_at = now() WHERE subscription_id = ANY (ARRAY(
    SELECT subscription_id FROM webhook_lanes
    WHERE (woken_at IS NULL OR woken_at < now() - %(just_now)s) AND subscription_id = ANY (ARRAY(
        SELECT subscription_id FROM ({{due_lanes}}) due
        WHERE lease_expires_at IS NULL OR lease_expires_at < now() OR due_at < now() - %(just_now)s))
    FOR NO KEY UPDATE SKIP LOCKED))
RETURNING subscription_id

-- name: correct_lane_times
-- After the database's clock was set back, no lane waits for times that were taken from the old clock. A hold keeps its
-- length, counted from now.
UPDATE webhook_lanes
SET woken_at = NULL, armed_for = NULL, behind_at = NULL, progress_at = now(),
    stall_grace_until = now(),
    lease_expires_at = CASE WHEN lease_expires_at > now() + %(lease)s THEN now() + %(lease)s ELSE lease_expires_at END,
    held_until = held_until - greatest(last_failure_at - now(), interval '0'),
    pulled_at = CASE WHEN pulled_at > now() THEN now() ELSE pulled_at END,
    last_failure_at = CASE WHEN last_failure_at > now() THEN now() ELSE last_failure_at END,
    failing_since = CASE WHEN failing_since > now() THEN now() ELSE failing_since END
WHERE subscription_id = ANY (ARRAY(SELECT subscription_id FROM webhook_lanes FOR NO KEY UPDATE SKIP LOCKED))

-- Written when a subscription or its partner changes.

-- name: create_lanes
INSERT INTO webhook_lanes (subscription_id) SELECT unnest(%(lanes)s::bigint[])

-- name: reset_health
{{lock_lanes}};
UPDATE webhook_lanes
SET failure_streak = 0, failing_since = NULL, held_until = NULL, is_slow = false, stall_grace_until = now()
WHERE {{is_given}}

-- name: lift_hold
UPDATE webhook_lanes SET held_until = NULL WHERE {{is_given}}

-- name: clear_problem
UPDATE webhook_lanes SET problem = NULL WHERE {{is_given}}

-- name: start_retargeting
UPDATE webhook_lanes SET retargeted_version_id = %(version)s, is_retargeting = true WHERE {{is_given}}

-- name: finish_retargeting
-- If the lane has been retargeted again meanwhile, the flag stays set.
UPDATE webhook_lanes SET is_retargeting = false WHERE {{is_given}} AND retargeted_version_id = %(version)s

-- name: start_unparking
UPDATE webhook_lanes SET is_unparking = true WHERE {{is_given}}

-- name: finish_unparking
UPDATE webhook_lanes SET is_unparking = false WHERE {{is_given}}

-- name: start_narrowing
{{lock_lanes}};
UPDATE webhook_lanes SET narrowed_at = clock_timestamp(), narrowed_up_to = NULL WHERE {{is_given}}

-- name: advance_narrowing
UPDATE webhook_lanes SET narrowed_up_to = %(up_to)s, progress_at = now() WHERE {{is_given}}

-- name: finish_narrowing
UPDATE webhook_lanes
SET narrowed_at = NULL, narrowed_up_to = NULL, stall_grace_until = greatest(stall_grace_until, now())
WHERE {{is_given}}

-- Written as part of other statements.

-- name: extend_stall_grace
-- For the lanes in `keys`. Deliveries that waited behind the ended ones count as late only from now on.
UPDATE webhook_lanes SET stall_grace_until = greatest(stall_grace_until, now())
WHERE subscription_id = ANY (ARRAY(SELECT subscription_id FROM keys))

-- name: erase_last_errors
-- Removes quoted content from the last error of the lanes in `subjects`, or of every lane if that is null.
UPDATE webhook_lanes SET last_error_quote = NULL
WHERE subscription_id = ANY (ARRAY(
    SELECT subscription_id FROM webhook_lanes
    WHERE coalesce(subscription_id::text = ANY (%(subjects)s::text[]), true) AND last_error_quote IS NOT NULL
      AND coalesce(last_failure_at < %(before)s::timestamptz, true)
    ORDER BY 1 FOR NO KEY UPDATE))
