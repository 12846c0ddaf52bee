-- What is due, shared by the lanes, the sweep and the status so that they cannot disagree.

-- name: earliest_scheduled
-- Of the lane `l`: its earliest delivery that is neither parked nor asked for by hand.
least(
    (SELECT min(due_at) FROM webhook_queue WHERE subscription_id = l.subscription_id AND tier = 1),
    (SELECT min(due_at) FROM webhook_queue WHERE subscription_id = l.subscription_id AND tier = 2))

-- name: next_due
-- When the lane `l` next has something to send, or null. A hold does not stop a retry by hand.
(SELECT least(
    (SELECT min(due_at) FROM webhook_queue WHERE subscription_id = l.subscription_id AND tier = 0),
    (SELECT greatest(at, l.held_until) FROM (SELECT {{earliest_scheduled}} AS at OFFSET 0) scheduled
     WHERE at IS NOT NULL))
 FROM webhook_subscriptions WHERE id = l.subscription_id AND is_on AND l.narrowed_at IS NULL)

-- name: lanes_with_work
-- One index probe for each lane that has anything in the queue, however much it has.
ARRAY(
    WITH RECURSIVE found(id) AS (
        SELECT min(subscription_id) FROM webhook_queue
        UNION ALL
        SELECT (SELECT min(subscription_id) FROM webhook_queue WHERE subscription_id > found.id)
        FROM found WHERE id IS NOT NULL)
    SELECT id FROM found WHERE id IS NOT NULL)

-- name: due_lanes
-- Each lane that has something to send now, and since when it has been late with that.
SELECT *, greatest(due_at, excused_until) AS late_since
FROM (SELECT l.*, {{next_due}} AS due_at FROM webhook_lanes l
      WHERE l.subscription_id = ANY ({{lanes_with_work}}) OFFSET 0) lanes
WHERE due_at <= now()
