"""SQL for what is due, shared by the lanes, the sweep and the metrics so that they cannot disagree."""

MAY_BE_SERVED = "s.is_on AND l.retarget_version_id IS NULL"
"""Of the subscription `s` and its lane `l`."""


def _earliest(is_replay: str) -> str:
    return f"""(
        SELECT min(next_attempt_at) FROM webhook_deliveries
        WHERE subscription_id = l.subscription_id AND NOT is_parked AND is_replay = {is_replay})"""


NEXT_DUE = f"""(
    SELECT CASE
        WHEN EXISTS (SELECT FROM webhook_deliveries
                     WHERE subscription_id = l.subscription_id AND retry_requested_at IS NOT NULL) THEN now()
        WHEN scheduled.at IS NOT NULL THEN greatest(scheduled.at, l.held_until) END
    FROM webhook_subscriptions s,
        LATERAL (SELECT least({_earliest("false")}, {_earliest("true")}) AS at OFFSET 0) scheduled
    WHERE s.id = l.subscription_id AND {MAY_BE_SERVED})"""
"""When the lane `l` next has something to send, or null."""


def _lanes_where(condition: str) -> str:
    # One index probe for each lane that has such deliveries, however many it has.
    return f"""
        WITH RECURSIVE found(id) AS (
            SELECT min(subscription_id) FROM webhook_deliveries WHERE {condition}
            UNION ALL
            SELECT (SELECT min(subscription_id) FROM webhook_deliveries
                    WHERE {condition} AND subscription_id > found.id)
            FROM found WHERE id IS NOT NULL)
        SELECT id FROM found WHERE id IS NOT NULL"""


LANES_WITH_WORK = f"""ARRAY(
    ({_lanes_where("next_attempt_at IS NOT NULL")}) UNION ({_lanes_where("retry_requested_at IS NOT NULL")}))"""
