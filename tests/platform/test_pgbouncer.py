"""Every process behind a real PgBouncer in transaction mode."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg2
import pytest

from tests.edges.pages.visitor import Visitor
from tests.support.pgbouncer import SESSIONS, PgBouncer
from tests.support.site import HOOKLANE, order, unique
from tests.support.waiting import wait_for


@pytest.fixture
def pooler(servers, tmp_path):
    with PgBouncer(tmp_path / "pgbouncer", servers.postgres) as pooler:
        yield pooler


def settings_left_in_sessions(url):
    """What another service that shares the pool would find."""
    with ExitStack() as held:
        cursors = [held.enter_context(closing(psycopg2.connect(url))).cursor() for _ in range(SESSIONS)]
        for cursor in cursors:
            cursor.execute("SELECT name FROM pg_settings WHERE source = 'session'")
        return {name for cursor in cursors for (name,) in cursor} - {"application_name", "client_encoding"}


def test_everything_works_through_the_pooler_and_leaves_nothing_in_its_sessions(servers, new_site, pooler, receiver):
    direct = servers.postgres.url_for(servers.create_database())
    topic = unique("order.pooled").replace("-", "_")
    site = new_site(DATABASE_URL=pooler.in_front_of(direct), DATABASE_DIRECT_URL=direct, KAFKA_TOPIC_PATTERN=topic)
    assert site.run("migrate").returncode == 0
    site.create_topics(topic)
    site.start("web", "worker", "worker", "beat", "bridge")
    site.post("/internal/event-types", {"code": topic})
    subscription = site.subscribe(receiver, ordered=True)
    receiver.answer = lambda _: 500 if len(receiver.requests) == 7 else 200

    def use(number):
        event = site.publish(subscription, {"number": number}, ordering_key=f"o-{number % 10}")
        site.get(f"/internal/events/{event}/explain" if number % 2 else "/internal/status")
        if number == 100:
            site.change(subscription, subscriber_name="Renamed")

    with ThreadPoolExecutor(12) as clients:
        list(clients.map(use, range(200)))
    site.produce(topic, order(subscription))
    outbox = "SELECT webhook_publish('order.paid', '{}', franchise_id => %s)"
    site.sql(outbox, [subscription["franchise_id"]])
    site.wait_for_counts(subscription, delivered=202)
    assert len(receiver.requests) == 203

    site.act(subscription, "replay", {"since": "2020-01-01", "include": ["delivered"]})
    receiver.wait(203 + 202)
    erasure = site.post("/internal/erasures", {"ordering_key": "o-1"})
    wait_for(lambda: site.get(f"/internal/erasures/{erasure['id']}")["state"] == "done")
    (site.folder / "all.yaml").write_text(site.run("export").stdout)
    for command in (("apply", "all.yaml"), ("cleanup",), ("doctor",)):
        finished = site.run(*command)
        assert finished.returncode == 0, finished.stdout + finished.stderr
    with closing(Visitor(f"{site.url}/console")) as visitor:
        visitor.sign_in(site.settings["CONSOLE_PASSWORD"])
        assert "Renamed" in visitor.get("/subscriptions").text
    assert not re.search("Traceback|ERROR|not available", site.logs()), site.logs()[-3000:]
    assert settings_left_in_sessions(site.settings["DATABASE_URL"]) == set()


def test_a_restart_of_the_pooler_loses_nothing(new_site, pooler, receiver):
    site = new_site()
    direct = site.settings["DATABASE_URL"]
    site.start("web", "worker", "beat", DATABASE_URL=pooler.in_front_of(direct), DATABASE_DIRECT_URL=direct)
    subscription = site.subscribe(receiver)
    site.delivery(site.publish(subscription), state="delivered")
    pooler.kill()
    site.post("/internal/events", site.event_for(subscription), expect=503)
    pooler.start()
    wait_for(lambda: site.request("POST", "/internal/events", site.event_for(subscription)).ok)
    site.wait_for_counts(subscription, delivered=2)


@pytest.mark.kafka
@pytest.mark.parametrize("wrong", ["DATABASE_URL", "DATABASE_DIRECT_URL"])
def test_a_pooler_where_a_session_is_needed_is_named(new_site, pooler, wrong):
    site = new_site()
    pooled = pooler.in_front_of(site.settings["DATABASE_URL"])
    site.settings |= {"DATABASE_URL": pooled, wrong: pooled}
    started = [site.spawn(part, [*HOOKLANE, part]) for part in ("worker", "beat", "bridge", "migrate", "doctor")]
    started.append(site.spawn("web", [*HOOKLANE, "web", "--port=0"]))
    for process in started:
        assert process.popen.wait(60) != 0, process.log
        assert f"{wrong} leads to a pooler" in " ".join(process.log.split()), process.log
        assert "Traceback" not in process.log
    assert settings_left_in_sessions(pooled) == set()
