-- Finding what is due. Workers, the sweep and the status share these statements, so they cannot disagree.

-- name: earliest_scheduled
-- The earliest due time in the lane `l`, leaving out parked deliveries and retries by hand.
least(
    (SELECT min(due_at) FROM webhook_queue WHERE subscription_id = l.subscription_id AND tier = 1),
    (SELECT min(due_at) FROM webhook_queue WHERE subscription_id = l.subscription_id AND tier = 2))

-- name: next_due
-- When the lane `l` next has something to send, or null. A hold does not stop a retry by hand.
-- A lane that is pulled never has: its deliveries wait for the partner, and are never late.
(SELECT least(
    (SELECT min(due_at) FROM webhook_queue WHERE subscription_id = l.subscription_id AND tier = 0),
    (SELECT greatest(at, l.held_until) FROM (SELECT {{earliest_scheduled}} AS at OFFSET 0) scheduled
     WHERE at IS NOT NULL))
 FROM webhook_subscriptions WHERE id = l.subscription_id AND is_on AND NOT is_pulled AND l.narrowed_at IS NULL)

-- name: lanes_with_work
-- The lanes that have anything in the queue. This costs one index probe for each lane, however long its queue is.
ARRAY(
    WITH RECURSIVE found(id) AS (
        SELECT min(subscription_id) FROM webhook_queue
        UNION ALL
        SELECT (SELECT min(subscription_id) FROM webhook_queue WHERE subscription_id > found.id)
        FROM found WHERE id IS NOT NULL)
    SELECT id FROM found WHERE id IS NOT NULL)

-- name: due_lanes
-- Each lane that has something to send now, with the time since which it has been late.
SELECT *, greatest(due_at, stall_grace_until) AS late_since
FROM (SELECT l.*, {{next_due}} AS due_at FROM webhook_lanes l
      WHERE l.subscription_id = ANY ({{lanes_with_work}}) OFFSET 0) lanes
WHERE due_at <= now()
