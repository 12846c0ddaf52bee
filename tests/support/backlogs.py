"""Deliveries put straight into a database, where their way in is not the point."""

from tests.support.site import run_sql

_BATCH = 50_000

_QUEUE = """
    WITH chosen AS (
        SELECT id, version_id, franchise_id, ordered, row_number() OVER (ORDER BY id) - 1 AS place
        FROM webhook_subscriptions WHERE franchise_id LIKE %(franchises)s
    ), wanted AS (
        SELECT n, nextval('webhook_ids') AS event_id, s.*, 'key-' || coalesce(n %% %(keys)s, n) AS key,
            now() - %(age)s::interval + n * interval '1 microsecond' AS at
        FROM generate_series(%(first)s, %(last)s) AS n
        JOIN chosen s ON s.place = n %% (SELECT count(*) FROM chosen) ORDER BY n
    ), events AS (
        INSERT INTO webhook_events (
            id, created_at, occurred_at, type, source, source_event_id, repeat_scope, franchise_id, ordering_key,
            format, data)
        SELECT event_id, at, at, 'order.paid', 'http', gen_random_uuid(), 0, franchise_id, key, 'json',
            format('{"number":%%s,"sent_at":0,"note":"%%s"}', 1e9 + n, repeat(md5(n::text), %(size)s / 32))::bytea
        FROM wanted)
    INSERT INTO webhook_deliveries (
        event_id, subscription_id, version_id, event_type, accepted_at, order_key, order_stream, order_at,
        state, attempt_number, next_attempt_at, delivered_at, finished_at)
    SELECT event_id, id, version_id, 'order.paid', at, CASE WHEN ordered THEN key END,
        CASE WHEN ordered THEN '' END, CASE WHEN ordered THEN at END, {outcome}
    FROM wanted"""

_LOG_ATTEMPTS = """
    INSERT INTO webhook_delivery_attempts (
        delivery_id, subscription_id, version_id, keys_version_id, created_at, delivered_at, event_age_seconds,
        attempt_number, duration_ms, response_status, request_url, request_headers)
    SELECT id, subscription_id, version_id, version_id, delivered_at, delivered_at, 0.01, 1, 5, 200,
        'https://partner.example/hooks', json_build_object('webhook-signature', repeat('x', 200))
    FROM webhook_deliveries WHERE state = 'delivered'"""


def _insert(url, count, outcome, *, franchises="f-%", size=1000, keys=None, age="0"):
    for first in range(1, count + 1, _BATCH):
        parameters = {"franchises": franchises, "size": size, "keys": keys, "age": age}
        parameters |= {"first": first, "last": min(count, first + _BATCH - 1)}
        run_sql(url, _QUEUE.replace("{outcome}", outcome), parameters)


def store_pending(url, count, **options):
    """Evenly among the subscriptions whose franchise is like `franchises`, and among so many ordering `keys`."""
    _insert(url, count, "'pending', 0, at, NULL, NULL", **options)
    run_sql(url, "VACUUM ANALYZE")


def store_delivered(url, count, age="1 day", **options):
    _insert(url, count, "'delivered', 1, NULL, at, at", age=age, **options)
    run_sql(url, _LOG_ATTEMPTS)
    run_sql(url, "VACUUM ANALYZE")
