"""The lanes' SQL. Each text works on a set of lanes, and is one round trip and one transaction.

So a worker that freezes holds no lock, and none holds a connection while it sends.
"""

from app.domain.alerts.models import AlertKind
from app.domain.alerts.writes import raise_alerts_from
from app.domain.deliveries.due import MAY_BE_SERVED, NEXT_DUE
from app.domain.deliveries.ordering import first_in_turn, unpark_next
from app.domain.event_types.codes import SYSTEM_CODES
from app.domain.subscriptions.signals import WOKEN

INLINE_BYTES = 8192
"""A larger body is read only when its send starts, under the budget for bytes."""

# In one order, so that workers cannot deadlock. The statement after it sees all that the last holder saw.
LOCK = """
    SELECT FROM webhook_lanes WHERE subscription_id = ANY (%(ids)s::bigint[])
    ORDER BY subscription_id FOR NO KEY UPDATE;"""

# A lease that a crash takes back costs a repeat at worst, so its commit need not wait for the disk.
_LOCK_FOR_LEASE = f"SET LOCAL synchronous_commit = off; {LOCK}"


def _seconds_until(column: str) -> str:
    return f"date_part('epoch', {column} - clock_timestamp())"


LEASE = f"""{_LOCK_FOR_LEASE}
    UPDATE webhook_lanes l
    SET lease_owner = %(owner)s, woken_at = NULL,
        lease_epoch = l.lease_epoch + (l.lease_owner IS DISTINCT FROM %(owner)s)::int,
        lease_expires_at = now() + make_interval(secs => %(seconds)s)
    FROM (SELECT l.subscription_id AS id, l.lease_owner,
                 (SELECT s FROM webhook_subscriptions s WHERE s.id = l.subscription_id) AS s
          FROM webhook_lanes l WHERE l.subscription_id = ANY (%(ids)s::bigint[]) OFFSET 0) old
    WHERE l.subscription_id = old.id AND l.subscription_id = ANY (%(ids)s::bigint[])
      AND (s).is_on AND l.retarget_version_id IS NULL
      AND (l.lease_owner IS NULL OR l.lease_owner = %(owner)s OR l.lease_expires_at < now())
    RETURNING json_build_array(
        l.subscription_id, l.lease_epoch, old.lease_owner <> %(owner)s, l.failure_streak, l.is_slow,
        {_seconds_until("l.held_until")}, l.recent_sends, date_part('epoch', clock_timestamp()),
        (s).secret_encrypted, {_seconds_until("(s).previous_secret_expires_at")},
        (SELECT json_build_array(id, settings, credentials_encrypted)
         FROM webhook_subscription_versions WHERE id = (s).version_id),
        (SELECT json_build_array(id, settings, credentials_encrypted)
         FROM webhook_subscription_versions WHERE id = (s).rotated_version_id))::text"""

PASS_ON = f"""
    SELECT pg_notify('{WOKEN}', subscription_id::text) FROM webhook_lanes
    WHERE subscription_id = ANY (%(ids)s::bigint[]) AND lease_expires_at > now()"""

RENEW = f"""{_LOCK_FOR_LEASE}
    UPDATE webhook_lanes l SET lease_expires_at = now() + make_interval(secs => %(seconds)s)
    WHERE l.subscription_id = ANY (%(ids)s::bigint[]) AND l.lease_owner = %(owner)s
    RETURNING l.subscription_id,
        (SELECT s.version_id FROM webhook_subscriptions s WHERE s.id = l.subscription_id AND {MAY_BE_SERVED})"""


def _due(condition: str, order: str) -> str:
    return f"""(
        SELECT id, event_id, version_id, revision, state, attempt_number, attempts_before_replay,
               retry_requested_at, order_key, date_part('epoch', clock_timestamp() - accepted_at) AS age
        FROM webhook_deliveries
        WHERE subscription_id = w.id AND {condition} AND id <> ALL (w.known)
        ORDER BY {order} LIMIT w.room)"""


_ON_SCHEDULE = "NOT w.is_held AND NOT is_parked AND next_attempt_at <= now() AND retry_requested_at IS NULL"

# Retries that someone asked for, then live deliveries, then replayed ones. Nothing if the lease or the
# settings are no longer what the worker thinks.
FETCH = f"""
    SELECT w.id, d.id, d.revision, d.state, d.attempt_number, d.attempts_before_replay, d.retry_requested_at,
        d.age, d.order_key,
        NOT w.is_ordered OR d.order_key IS NULL OR d.retry_requested_at IS NOT NULL
            OR d.id = {first_in_turn("w.id", "d.order_key")},
        d.version_id,
        CASE WHEN d.version_id <> w.version_id THEN (
            SELECT json_build_array(id, settings, credentials_encrypted)::text
            FROM webhook_subscription_versions WHERE id = d.version_id) END,
        e.notify_url, octet_length(e.data),
        e.id, e.type, e.occurred_at, e.franchise_id, e.store_id, e.ordering_key,
        CASE WHEN octet_length(e.data) <= {INLINE_BYTES} THEN e.data END, e.format, e.callback_version
    FROM (SELECT * FROM json_to_recordset(%(lanes)s)
              AS w(id bigint, version_id bigint, room int, is_held bool, is_ordered bool, known bigint[])
          WHERE w.version_id = (SELECT version_id FROM webhook_subscriptions WHERE id = w.id)
            AND %(owner)s = (SELECT lease_owner FROM webhook_lanes WHERE subscription_id = w.id)) w
    CROSS JOIN LATERAL (
        {_due("retry_requested_at IS NOT NULL", "retry_requested_at")}
        UNION ALL {_due(f"{_ON_SCHEDULE} AND NOT is_replay", "next_attempt_at, id")}
        UNION ALL {_due(f"{_ON_SCHEDULE} AND is_replay", "next_attempt_at, id")}
        LIMIT w.room) d
    CROSS JOIN LATERAL (SELECT * FROM webhook_events WHERE id = d.event_id OFFSET 0) e"""

READ_BODY = "SELECT data FROM webhook_events WHERE id = %(id)s"

PARK = f"""{LOCK}
    UPDATE webhook_deliveries SET is_parked = true
    WHERE next_attempt_at IS NOT NULL AND id = ANY (ARRAY(
        SELECT d.id FROM unnest(%(ids)s::bigint[]) AS lane(id)
        CROSS JOIN (VALUES (false), (true)) AS kind(is_replay)
        CROSS JOIN LATERAL (
            SELECT id, order_key FROM webhook_deliveries
            WHERE subscription_id = lane.id AND NOT is_parked AND is_replay = kind.is_replay
              AND next_attempt_at <= now()
            ORDER BY next_attempt_at, id LIMIT %(most)s) d
        WHERE (SELECT ordered FROM webhook_subscriptions WHERE id = lane.id)
          AND d.id <> {first_in_turn("lane.id", "d.order_key")}))"""


# Under the lock, this is also the last look for work: a wake-up that comes later waits, and finds the lane
# free. A countdown due within a second counts as none, since clocks differ and it may be what woke us.
RELEASE = f"""{_LOCK_FOR_LEASE}
    WITH looked AS MATERIALIZED (
        SELECT r.*, l.armed_for, clock_timestamp() AS now, {NEXT_DUE} AS due
        FROM json_to_recordset(%(lanes)s) AS r(id bigint, ages float8[], rest float8)
        CROSS JOIN LATERAL (
            SELECT * FROM webhook_lanes WHERE subscription_id = r.id AND lease_owner = %(owner)s OFFSET 0) l
    ), timed AS (
        SELECT *, CASE WHEN due IS NOT NULL THEN least(
            greatest(due, now + make_interval(secs => rest)), now + make_interval(secs => %(longest)s)) END AS wake_at
        FROM looked
    ), judged AS (
        SELECT *, wake_at > now AND (armed_for BETWEEN now + interval '1 second' AND wake_at) IS NOT TRUE AS arms
        FROM timed
    )
    UPDATE webhook_lanes l
    SET lease_owner = NULL, lease_expires_at = NULL,
        armed_for = CASE WHEN arms THEN wake_at ELSE l.armed_for END,
        recent_sends = CASE WHEN ages IS NOT NULL THEN ARRAY(SELECT date_part('epoch', now) - unnest(ages)) END
    FROM judged WHERE l.subscription_id = judged.id AND l.subscription_id = ANY (%(ids)s::bigint[])
    RETURNING l.subscription_id, date_part('epoch', wake_at - now), arms"""


def _if_current(**columns: str) -> str:
    guard = "r.is_leased AND d.revision = r.revision"
    return ", ".join(f"{name} = CASE WHEN {guard} THEN {value} ELSE d.{name} END" for name, value in columns.items())


_TRANSITION = _if_current(
    revision="d.revision + 1",
    state="r.state",
    next_attempt_at="r.ended_at + make_interval(secs => r.wait)",
    delivered_at="CASE WHEN r.state = 'delivered' THEN coalesce(d.delivered_at, r.ended_at) END",
    finished_at="CASE WHEN r.wait IS NULL THEN r.ended_at END",
    is_parked="d.is_parked AND r.wait IS NOT NULL",
    error="CASE r.state WHEN 'delivered' THEN NULL WHEN 'ended' THEN d.error ELSE r.error END",
    error_kind="CASE WHEN r.state IN ('retrying', 'dead') THEN r.error_kind END",
)

_DEAD_LETTERS = f"""
    SELECT '{AlertKind.DELIVERY_DEAD}', subscription_id::text, subscription_id,
        (SELECT subscriber_name FROM webhook_subscriptions WHERE id = subscription_id),
        (array_agg(url ORDER BY ended_at DESC))[1], (array_agg(error ORDER BY ended_at DESC))[1], count(*)
    FROM updated WHERE dies AND stored_state = 'dead' AND event_type NOT IN {SYSTEM_CODES!r}
    GROUP BY subscription_id ORDER BY 3"""

# Every send is counted and logged. It moves the state only if nobody else has since we read it.
RECORD = f"""
    WITH result AS MATERIALIZED (
        SELECT *, now() - make_interval(secs => ended_ago) AS ended_at,
            (SELECT lease_owner = %(owner)s AND lease_epoch = r.epoch
             FROM webhook_lanes l WHERE l.subscription_id = r.subscription_id) AS is_leased
        FROM json_to_recordset(%(results)s) AS r(
            id bigint, subscription_id bigint, epoch bigint, revision int, token bigint, state text, wait float8,
            dies bool, retry_requested_at timestamptz, version_id bigint, keys_version_id bigint,
            ended_ago float8, duration_ms int, event_age float8, url text, query text, request_headers json,
            status int, response_headers json, response_body text, error text, error_kind text)
    ), updated AS (
        UPDATE webhook_deliveries d
        SET attempt_number = d.attempt_number + 1, last_attempt_token = r.token,
            retry_requested_at = nullif(d.retry_requested_at, r.retry_requested_at), {_TRANSITION}
        FROM result r WHERE d.id = r.id AND d.last_attempt_token IS DISTINCT FROM r.token
        RETURNING r.*, d.attempt_number, d.next_attempt_at, d.state AS stored_state, d.event_type
    ), alerted AS ({raise_alerts_from(_DEAD_LETTERS)})
    INSERT INTO webhook_delivery_attempts (
        delivery_id, subscription_id, attempt_number, version_id, keys_version_id, created_at, duration_ms,
        event_age_seconds, next_attempt_at, delivered_at, error, error_kind, request_url, request_headers,
        response_status, response_headers, response_body)
    SELECT id, subscription_id, attempt_number, version_id, keys_version_id,
        ended_at - duration_ms * interval '1 millisecond', duration_ms, event_age, next_attempt_at,
        CASE WHEN error IS NULL THEN ended_at END, error, error_kind, url || coalesce(query, ''), request_headers,
        status, response_headers, decode(response_body, 'base64')
    FROM updated;"""

UNPARK = unpark_next("json_to_recordset(%(keys)s) AS k(subscription_id bigint, order_key text)") + ";"

# Not if the settings have changed meanwhile: a new URL, or switching back on, starts with a clean record.
RECORD_HEALTH = """
    UPDATE webhook_lanes l
    SET failure_streak = h.streak, is_slow = h.is_slow, held_until = now() + make_interval(secs => h.held_for),
        failing_since = CASE WHEN h.streak = 0 THEN NULL
                             WHEN h.has_succeeded THEN now() ELSE coalesce(l.failing_since, now()) END,
        last_failure_at = CASE WHEN h.error IS NULL THEN l.last_failure_at ELSE now() END,
        last_error = coalesce(h.error, l.last_error)
    FROM json_to_recordset(%(health)s)
        AS h(id bigint, version_id bigint, streak int, is_slow bool, held_for float8, has_succeeded bool, error text)
    WHERE l.subscription_id = h.id AND l.subscription_id = ANY (%(ids)s::bigint[]) AND l.lease_owner = %(owner)s
      AND h.version_id = (SELECT version_id FROM webhook_subscriptions WHERE id = h.id);"""
