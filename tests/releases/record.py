"""Has a release make a database, and keeps a dump of it beside the release's own answers.

    python -m tests.releases.record PATH/TO/THE/RELEASE/.venv/bin/hooklane tests/releases/2

Folder 1 was made by commit 773a672, and folder 2 by commit 8b4c959. Their keys and secrets protect nothing else.
"""

import json
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from app.edges.embedded.servers import Kafka, Postgres, Redis, start_all, stop_all
from tests.releases.accounts import account_routes
from tests.releases.history import TOPIC, History
from tests.releases.readings import read_attempts, read_counters, read_route
from tests.releases.surface import read_surface
from tests.support.receivers import Receiver
from tests.support.site import DELIVERIES, HOOKLANE, SUBSCRIPTIONS, Site

# The dump holds the receiver's URL, so the address is fixed, and one that no other test uses.
ADDRESS = {"host": "127.0.0.77", "port": 18077}
SETTINGS = {
    "WEBHOOK_SECRET_KEY": "a key for the upgrade test only.",
    "WEBHOOK_ALLOWED_NETWORKS": f"{ADDRESS['host']}/32",
    "PORTAL_ALLOWED_NETWORKS": f"{ADDRESS['host']}/32",
    "KAFKA_TOPIC_PATTERN": TOPIC,
    "WEBHOOK_SWEEP_SECONDS": "1",
    "WEBHOOK_LEASE_SECONDS": "5",
    "ALERT_INTERVAL_SECONDS": "0",
    # However old the dump grows, nothing in it expires.
    "WEBHOOK_ATTEMPTS_RETENTION_DAYS": "36500",
    "WEBHOOK_DISABLE_AFTER_HOURS": "0",
}


def routes_to_read(site, until):
    def listed(path, **query):
        return site.get(path, limit=500, **query)["data"]

    yield from (SUBSCRIPTIONS, DELIVERIES, "/internal/status", "/internal/alerts", f"/internal/event-types/{TOPIC}")
    yield from ("/internal/event-types", "/internal/rejected-events", "/internal/rejected-events?reprocessed=true")
    yield from (f"{DELIVERIES}?state={state}" for state in ("pending", "retrying", "dead", "ended"))
    filters = (f"until={until}", "franchise_id=f-standard", "source_event_id=k-1", "ordering_key=a", "type=org:add")
    yield from (f"/internal/events?{query}" for query in filters)
    yield from (f"/internal/explain?q={asked}" for asked in ("h-1", "k-1", "o-2"))
    reports = ("group_by=day", "group_by=subscription", "group_by=event_type", f"until={until}", "format=csv")
    yield from (f"/internal/reports/deliveries?{query}" for query in reports)
    for subscription in listed(SUBSCRIPTIONS):
        path = f"{SUBSCRIPTIONS}/{subscription['id']}"
        yield from (path + rest for rest in ("", "/changes", "/deliveries", "/replays", "/portal-link"))
        yield from (f"/internal/replays/{replay['id']}" for replay in listed(f"{path}/replays"))
    yield from (f"{DELIVERIES}/{delivery['id']}" for delivery in listed(DELIVERIES))
    yield from (f"/internal/rejected-events/{event['id']}" for event in listed("/internal/rejected-events"))
    for event in listed("/internal/events"):
        if event["type"] != "order.closed":  # These only make the replay long.
            yield from (f"/internal/events/{event['id']}{rest}" for rest in ("", "/explain"))
    yield from account_routes(site)


def write_json(path, members):
    """One line for each member."""
    lines = (f"{json.dumps(name)}: {json.dumps(value, ensure_ascii=False)}" for name, value in members.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def record(site, receiver, python, pg_dump, folder):
    site.run("migrate").check_returncode()
    site.create_topics(TOPIC)
    history = History(site, receiver)
    history.make()
    write_json(
        folder / "answers.json", {path: read_route(site, path) for path in routes_to_read(site, history.ended_at)}
    )
    write_json(folder / "surface.json", read_surface(site, python))
    facts = {
        "made_at": history.ended_at,
        "subscriptions": history.subscriptions,
        "portal_token": history.portal_link,
        "retried_by_hand": [delivery["id"] for delivery in history.retried],
        "outbox": history.outbox,
        "attempts": read_attempts(site),
        "counters": read_counters(site),
        **history.accounts.facts,
    }
    write_json(folder / "facts.json", facts)
    # Heartbeats would name the machine.
    options = ["--no-owner", "--exclude-table-data=webhook_heartbeats", f"--file={folder / 'dump.sql'}"]
    subprocess.run([pg_dump, *options, site.settings["DATABASE_URL"]], check=True)


def main(program, folder):
    HOOKLANE[:] = [program]
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        postgres, redis, kafka = servers = Postgres(root / "postgres"), Redis(root / "redis"), Kafka(root / "kafka")
        try:
            start_all(*servers)
            site = Site(root, postgres.url, redis.url, kafka.url, **SETTINGS)
            with closing(site), closing(Receiver(**ADDRESS)) as receiver:
                record(site, receiver, program.with_name("python"), postgres.bin_dir / "pg_dump", folder)
        finally:
            stop_all(*servers)


if __name__ == "__main__":
    main(*(Path(argument).absolute() for argument in sys.argv[1:]))
