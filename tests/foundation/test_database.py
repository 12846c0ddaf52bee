"""What PostgreSQL refuses: for lack of room or of rights, and for a URL that it cannot read."""

import random
import re
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import make_url

from app.foundation.server_urls import move_hosts_to_query
from tests.support.site import SUBSCRIPTIONS, run_sql, unique
from tests.support.waiting import wait_for

OUR_SESSIONS = "datname = current_database() AND application_name LIKE 'hooklane%'"
NO_ROOM = Path("/dev/full")
"""The kernel answers every write to it as it does on a full disk."""


def test_a_full_disk_is_not_ready_and_says_so_before_any_event_has_failed(servers, new_site):
    site = new_site("web")
    site.get("/readyz")
    sessions = site.sql("SELECT pid FROM pg_stat_activity WHERE " + OUR_SESSIONS)
    folder = servers.postgres.folder / "data/base/pgsql_tmp"
    next_files = [folder / f"pgsql_tmp{session['pid']}.{count}" for session in sessions for count in range(5)]
    for file in next_files:
        file.symlink_to(NO_ROOM)
    assert "disk is full" in site.call("GET", "/readyz", expect=503)["detail"]
    for file in next_files:
        file.unlink(missing_ok=True)
    site.get("/readyz")

    # Now only the table of digests has no room, as in a tablespace of its own.
    (table,) = site.sql("SELECT pg_relation_filepath('webhook_event_digests') AS path")
    file = servers.postgres.folder / "data" / table["path"]
    kept = file.rename(file.with_name("kept"))
    file.symlink_to(NO_ROOM)
    try:
        event = {"type": "order.paid", "franchise_id": "f-1", "source_event_id": "e-1", "data": {}}
        site.post("/internal/events", event, expect=503)
        assert "disk is full" in site.call("GET", "/readyz", expect=503)["detail"]
    finally:
        kept.replace(file)
        # They have the device open.
        site.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE " + OUR_SESSIONS)
    wait_for(lambda: site.request("POST", "/internal/events", event).status_code == 202)
    assert site.get("/internal/rejected-events")["data"] == []


def test_the_longest_url_franchise_and_store_fit_together_and_are_still_unique(site, receiver):
    dice = random.Random(1)

    def wide_text():
        return "".join(chr(dice.randrange(0x20000, 0x2A000)) for _ in range(255))

    url = f"{receiver.url}/{dice.randbytes(1024).hex()}"[:2048]
    fields = {"franchise_id": wide_text(), "store_id": wide_text(), "subscriber_name": "Long", "events": ["order.*"]}
    subscription = site.subscribe(url, **fields)
    site.post(SUBSCRIPTIONS, fields | {"webhook_url": url}, expect=409)
    site.subscribe(url[:-1], ordered=True, **fields)
    site.publish(subscription, source_event_id=wide_text(), ordering_key=wide_text())
    assert len({request.headers["webhook-id"] for request in receiver.wait(2)}) == 2


def test_a_role_that_lacks_a_right_is_told_which_in_one_line(servers, new_site):
    role = unique("owner").replace("-", "_")
    run_sql(servers.postgres.url, f"CREATE ROLE {role} LOGIN PASSWORD 'secret'")

    def refusal(site, command):
        url = re.sub("//.*@", f"//{role}:secret@", site.settings["DATABASE_URL"])
        done = site.run(command, DATABASE_URL=url)
        assert done.returncode in (0, 78), done.stderr
        return done.stderr.splitlines()

    with closing(servers.new_site(DATABASE_URL=servers.postgres.url_for(servers.create_database()))) as empty:
        empty.sql("REVOKE ALL ON SCHEMA public FROM PUBLIC")
        (without_usage,) = refusal(empty, "migrate")
        empty.sql(f"GRANT USAGE ON SCHEMA public TO {role}")
        (line,) = refusal(empty, "migrate")
        remedy = f"GRANT USAGE, CREATE ON SCHEMA public TO {role}"
        assert line.endswith(remedy)
        assert without_usage.endswith(remedy)
        empty.sql(remedy)
        refusal(empty, "migrate")
        assert empty.sql("SELECT 1 FROM webhook_event_types")

    anothers = new_site()
    (line,) = refusal(anothers, "migrate")
    assert line.endswith("connect as the tables' owner, hooklane")
    (line,) = refusal(anothers, "beat")
    assert "permission denied" in line


def test_options_that_libpq_would_refuse_are_named_in_one_line(site):
    for query, named in (("sslmod=require", "sslmod"), ("host=127.0.0.1,127.0.0.1&port=1,2,3", "hosts and ports")):
        (line,) = site.run("migrate", DATABASE_URL=f"{site.settings['DATABASE_URL']}?{query}").stderr.splitlines()
        assert line.startswith("DATABASE_URL")
        assert named in line


@pytest.mark.parametrize(
    ("url", "query"),
    [
        ("postgresql://u:p,w@a:1,b:2/db", {"host": "a,b", "port": "1,2"}),
        ("postgres://u:p,w@a, b:2,/db?sslmode=require", {"host": "a,b", "port": ",2", "sslmode": "require"}),
        ("postgresql://u:p,w@[::1]:1,[::2]/db", {"host": "::1,::2", "port": "1,"}),
        ("postgresql://u:p,w@%2Frun%2FPG,b/db", {"host": "/run/PG,b", "port": ","}),
        ("postgresql://u:p,w@a:1/db", {}),
    ],
)
def test_several_hosts_are_read_as_libpq_reads_them(url, query):
    read = make_url(move_hosts_to_query(url))
    assert (read.password, read.database, dict(read.query)) == ("p,w", "db", query)
