"""Times each page and list route with 10,000 and with 1,000,000 deliveries stored: python -m tests.bench.pages"""

import argparse
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from app.domain.sums.queries import SUM_SQL
from app.edges.embedded.servers import Postgres, Redis, start_all, stop_all
from tests.edges.pages.visitor import Visitor
from tests.support.backlogs import add_partitions
from tests.support.site import DELIVERIES, SUBSCRIPTIONS, Site, run_sql

MOST_RATIO = 3
_SUBSCRIPTIONS = 20
_BATCH = 100_000

# Delivery n has an event of its own, four events make an order, and they are spread evenly over 29 days.
# The first subscription has half of them, and takes only the first four of the eight types.
_FILL = """
    CREATE TEMPORARY TABLE planned AS
    WITH subscribers AS (
        SELECT row_number() OVER (ORDER BY id) - 1 AS place, * FROM webhook_subscriptions
        WHERE deleted_at IS NULL ORDER BY id LIMIT %(subscribers)s)
    SELECT n, %(first_id)s + 2 * n AS event_id, %(first_id)s + 2 * n + 1 AS id, s.id AS subscription_id, s.version_id,
        s.franchise_id, s.webhook_url, 'stored-' || (%(first_id)s + n / 4) AS order_id,
        %(now)s - interval '1 minute' - interval '29 days' * (1 - n::float8 / %(total)s) AS at,
        'order.' || ('{created,paid,ready,closed,cooking_started,in_delivery,delivered,cancelled}'::text[])[
            1 + n %% 4 + 4 * (n / 4 %% 4 = 3)::int] AS type,
        CASE WHEN n %% 23 = 0 THEN 'dead' WHEN n %% 191 = 0 THEN 'ended' ELSE 'delivered' END AS state
    FROM generate_series(%(start)s::bigint, %(stop)s - 1) AS n
    JOIN subscribers s ON s.place =
        CASE WHEN n / 4 %% 2 = 0 THEN 0 ELSE 1 + n / 16 %% greatest(1, %(subscribers)s - 1) END %% %(subscribers)s
    ORDER BY n;

    INSERT INTO webhook_events (id, created_at, occurred_at, type, source, source_event_id, franchise_id, store_id,
        ordering_key, format, size, content)
    SELECT event_id, at, at, type, 'kafka', md5(event_id::text)::uuid, franchise_id, 's-7', order_id, 'json',
        length(content), content
    FROM planned, convert_to(
        json_build_object('order_id', order_id, 'total', 12.5, 'note', repeat('basil ', 30))::text, 'UTF8') AS content;

    INSERT INTO webhook_event_digests
    SELECT ('x' || left(encode(sha256(md5(event_id::text)::uuid::text::bytea), 'hex'), 16))::bit(64)::bigint, 0,
        event_id, at
    FROM planned;

    INSERT INTO webhook_history (id, event_id, subscription_id, version_id, event_type, accepted_at, finished_at, state,
        attempt_number, error, error_kind)
    SELECT id, event_id, subscription_id, version_id, type, at, at + interval '50 ms', state, 1,
        CASE WHEN state <> 'delivered' THEN '{"code": "http_status", "params": {"status": 500}}'::jsonb END,
        CASE WHEN state <> 'delivered' THEN 'http_status' END
    FROM planned;

    INSERT INTO webhook_attempts (delivery_id, accepted_at, attempt_number, version_id, created_at, duration_ms,
        response_status, error, error_kind, has_usual_headers, response_headers, response_body)
    SELECT id, at, 1, version_id, at + interval '30 ms', 20, CASE state WHEN 'delivered' THEN 200 ELSE 500 END,
        CASE WHEN state <> 'delivered' THEN '{"code": "http_status", "params": {"status": 500}}'::jsonb END,
        CASE WHEN state <> 'delivered' THEN 'http_status' END,
        true, '{"Content-Length": "2"}', 'ok'
    FROM planned"""

_REJECT = """
    INSERT INTO webhook_rejected_events (created_at, type, source, franchise_id, ordering_key, reason, detail, data)
    SELECT now() - n * interval '1 minute', 'order.tipped', 'kafka', 'f-0', 'tip-' || n, 'unregistered_type',
        '{"code": "type_unregistered", "params": {"type": "order.tipped"}}', '{}'
    FROM generate_series(1, %(count)s) AS n;
    INSERT INTO webhook_alerts (kind, subject, subscription_id, subscriber_name, last_error, count, announced_at)
    SELECT 'delivery_dead', id, id, subscriber_name,
        '{"code": "http_status", "params": {"status": 500}}'::jsonb, 1, now()
    FROM webhook_subscriptions, generate_series(1, %(count)s / 20)"""


def fill(database_url, deliveries):
    """Store this many finished deliveries, with their events and attempts, for the first 20 subscriptions there."""
    (plan,) = run_sql(
        database_url,
        """SELECT now(), least(count(*), %(most)s) AS subscribers,
            setval('webhook_ids', nextval('webhook_ids') + %(ids)s) - %(ids)s AS first_id
        FROM webhook_subscriptions WHERE deleted_at IS NULL""",
        {"most": _SUBSCRIPTIONS, "ids": 2 * deliveries},
    )
    assert plan["subscribers"], "Create a subscription first."
    add_partitions(database_url, "30 days")
    for start in range(0, deliveries, _BATCH):
        batch = {"start": start, "stop": min(start + _BATCH, deliveries), "total": deliveries}
        run_sql(database_url, _FILL, {**plan, **batch})
    # What the sweep, the cleanup and autovacuum would have done meanwhile.
    run_sql(database_url, SUM_SQL["fold"], {"most": None})
    run_sql(database_url, "DELETE FROM webhook_sums WHERE grain = 'minute' AND at < now() - interval '1 day'")
    run_sql(database_url, "VACUUM ANALYZE")


class Store:
    """A web server on a database of one size, with an operator and a partner signed in."""

    def __init__(self, site, deliveries, cleanup):
        assert site.run("migrate").returncode == 0
        site.start("web")
        # Nothing is sent: no worker runs.
        made = [site.subscribe(f"{site.url}/{n}", franchise_id=f"f-{n}") for n in range(_SUBSCRIPTIONS)]
        fill(site.settings["DATABASE_URL"], deliveries)
        site.sql(_REJECT, {"count": deliveries // 100})
        site.sql("ANALYZE webhook_rejected_events, webhook_alerts")
        operator, partner = (
            cleanup.enter_context(closing(Visitor(f"{site.url}/{area}"))) for area in ("console", "portal")
        )
        operator.sign_in(site.settings["CONSOLE_PASSWORD"])
        link = site.act(made[0], "portal-link", {})
        partner.enter(link["url"])
        self._url, self._clients = site.url, {"console": operator.http, "portal": partner.http, "": site.http}
        middle = datetime.now(UTC) - timedelta(days=14)
        page = site.get(DELIVERIES, subscription_id=made[0]["id"], until=middle.isoformat(), limit=1)
        self._names = {
            "sub": made[0]["id"],
            "link": link["id"],
            "small": made[-1]["id"],
            "dlv": page["data"][0]["id"],
            "evt": page["data"][0]["event_id"],
            "order": page["data"][0]["ordering_key"],
            "cursor": page["next_cursor"],
            "rej": site.get("/internal/rejected-events", limit=1)["data"][0]["id"],
            "day": f"{middle:%Y-%m-%d}",
            "time": f"{middle:%Y-%m-%dT12:30}",
        }

    def time(self, route):
        client = self._clients.get(route.split("/")[1], self._clients[""])
        started_at = time.perf_counter()
        response = client.get(self._url + route.format(**self._names), allow_redirects=False, timeout=60)
        assert response.status_code == 200, (route, response.status_code)
        return 1000 * (time.perf_counter() - started_at)


def _routes():
    # The last three of these filters match nothing, which is the hardest answer to find.
    own = ["", "?state=dead", "?state=delivered", "?event_type=order.paid", "?until={time}", "?cursor={cursor}"]
    own += ["?state=dead&event_type=order.paid", "?state=pending", "?event_type=order.cancelled"]
    own += ["?state=retrying&event_type=order.paid"]
    anyones = [*own, "?subscription_id={sub}", "?subscription_id={small}", "?event_id={evt}"]
    anyones += ["?subscription_id={sub}&state=ended&event_type=order.cancelled"]
    events = ["", "?type=order.paid", "?franchise_id=f-19", "?until={time}", "?ordering_key={order}", "/{evt}"]
    events += ["?type=order.paid&franchise_id=f-0", "?type=order.cancelled&franchise_id=f-0"]
    reports = [f"?group_by={group}" for group in ("day", "subscription", "event_type")] + ["?subscription_id={sub}"]
    found = ["?q={order}", "?q={evt}", "?q={dlv}", "?q=nothing-like-it"]
    groups = {
        "/console/": ["", "?span=day", "?span=month", "alerts", "event-types", "event-types/order.paid"],
        "/console/kafka-sources": ["", "/new"],
        "/console/search": found,
        "/console/subscriptions": [
            "",
            "/new",
            *(f"/{{sub}}{tab}" for tab in ("", "/edit", "/replays", "/links", "/history")),
        ],
        "/console/deliveries": [*anyones, "/{dlv}"],
        "/console/events": events,
        "/console/rejected": ["", "?reason=unregistered_type", "/{rej}"],
        "/console/reports": reports,
        "/portal/{link}/subscriptions/{sub}/": ["", "settings", "replays", "events", "verify"],
        "/portal/{link}/subscriptions/{sub}/deliveries": [*own, "/{dlv}"],
        SUBSCRIPTIONS: ["", "/{sub}/changes", "/{sub}/replays", "/{sub}/portal-link"],
        SUBSCRIPTIONS + "/{sub}/deliveries": own,
        DELIVERIES: [*anyones, "/{dlv}"],
        "/internal/events": [*events, "/{evt}/explain"],
        "/internal/explain": found,
        "/internal/reports/deliveries": [*reports, "?since={day}", "?since={time}"],
        "/internal/": ["rejected-events", "alerts", "event-types", "kafka-sources", "kafka-sources/topics", "status"],
        "/metrics": [""],
    }
    return [start + end for start, ends in groups.items() for end in ends]


def _compare(small, large, rounds):
    """Prints a line for each route, and returns the ratios."""
    ratios = []
    for route in _routes():
        # In turns, so that whatever else the machine does falls on both alike. The first turn warms up.
        turns = [(small.time(route), large.time(route)) for _ in range(rounds + 1)][1:]
        before, after = map(statistics.median, zip(*turns, strict=True))
        ratios.append(after / before)
        print(
            f"{before:8.1f} {after:8.1f} {ratios[-1]:6.2f}  {route}{'  MISSED' * (ratios[-1] > MOST_RATIO)}", flush=True
        )
    return ratios


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deliveries", type=int, default=1_000_000, help="in the larger store")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="hooklane-bench-")))
        postgres, redis = Postgres(folder / "postgres"), Redis(folder / "redis")
        cleanup.callback(stop_all, postgres, redis)
        start_all(postgres, redis)
        stores = []
        for name, size in (("small", 10_000), ("large", arguments.deliveries)):
            print(f"Storing {size:,} deliveries", flush=True)
            run_sql(postgres.url, f"CREATE DATABASE {name}")
            (folder / name).mkdir()
            site = cleanup.enter_context(closing(Site(folder / name, postgres.url_for(name), redis.url)))
            stores.append(Store(site, size, cleanup))
        print("Median ms at each size, and their ratio")
        ratios = _compare(*stores, arguments.rounds)
    missed = sum(ratio > MOST_RATIO for ratio in ratios)
    print(
        f"{len(ratios)} routes: median ratio {statistics.median(ratios):.2f}, worst {max(ratios):.2f}, {missed} missed"
    )
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
