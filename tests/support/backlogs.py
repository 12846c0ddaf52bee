"""Deliveries put straight into a database, where their way in is not the point."""

from tests.support.site import run_sql

_BATCH = 50_000

_EVENTS = """
    WITH chosen AS (
        SELECT id, version_id, franchise_id, ordered, row_number() OVER (ORDER BY id) - 1 AS place
        FROM webhook_subscriptions WHERE franchise_id LIKE %(franchises)s
    ), wanted AS (
        SELECT n, nextval('webhook_ids') AS event_id, s.*, 'key-' || coalesce(n %% %(keys)s, n) AS key,
            now() - %(age)s::interval + n * interval '1 microsecond' AS at
        FROM generate_series(%(first)s, %(last)s) AS n
        JOIN chosen s ON s.place = n %% (SELECT count(*) FROM chosen) ORDER BY n
    ), written AS (
        SELECT *, format('{"number":%%s,"sent_at":0,"note":"%%s"}', 1e9 + n, repeat(md5(n::text), %(size)s / 32))::bytea
            AS content
        FROM wanted
    ), events AS (
        INSERT INTO webhook_events (
            id, created_at, occurred_at, type, source, franchise_id, ordering_key, format, size, content)
        SELECT event_id, at, at, 'order.paid', 'http', franchise_id, key, 'json', length(content), content FROM written
    ), digests AS (
        INSERT INTO webhook_event_digests SELECT hashint8extended(event_id, 0), 0, event_id, at FROM wanted)"""

_PENDING = """
    INSERT INTO webhook_queue (
        event_id, subscription_id, version_id, event_type, accepted_at, next_attempt_at,
        order_key, order_stream, order_at)
    SELECT event_id, id, version_id, 'order.paid', at, at, CASE WHEN ordered THEN key END,
        CASE WHEN ordered THEN '' END, CASE WHEN ordered THEN at END
    FROM wanted"""

_DELIVERED = """
    , delivered AS (
        INSERT INTO webhook_history (
            id, event_id, subscription_id, version_id, event_type, accepted_at, finished_at, state, attempt_number)
        SELECT nextval('webhook_ids'), event_id, id, version_id, 'order.paid', at, at, 'delivered', 1 FROM wanted
        RETURNING *)
    INSERT INTO webhook_attempts (
        delivery_id, accepted_at, created_at, version_id, attempt_number, duration_ms, response_status,
        has_usual_headers, signed_at, signature)
    SELECT id, accepted_at, accepted_at, version_id, 1, 5, 200, true, 0, repeat('x', 47) FROM delivered"""

_ADD_PARTITIONS = """
    SELECT webhook_add_partition(day::date, day::date + 1)
    FROM generate_series((now() - %s::interval)::date, now()::date, '1 day') AS day
    WHERE NOT EXISTS (SELECT FROM webhook_partitions WHERE day >= starts_on AND day < ends_on)"""


def add_partitions(url, age):
    """As an installation of that age would have them."""
    run_sql(url, _ADD_PARTITIONS, [age])


def _insert(url, count, deliveries, *, franchises="f-%", size=1000, keys=None, age="0"):
    for first in range(1, count + 1, _BATCH):
        parameters = {"franchises": franchises, "size": size, "keys": keys, "age": age}
        parameters |= {"first": first, "last": min(count, first + _BATCH - 1)}
        run_sql(url, _EVENTS + deliveries, parameters)
    run_sql(url, "VACUUM ANALYZE")


def store_pending(url, count, **options):
    """Evenly among the subscriptions whose franchise is like `franchises`, and among so many ordering `keys`."""
    _insert(url, count, _PENDING, **options)


def store_delivered(url, count, age="1 day", *, in_partitions=True, **options):
    if in_partitions:
        add_partitions(url, age)
    _insert(url, count, _DELIVERED, age=age, **options)
