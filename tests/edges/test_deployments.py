"""What operators do to a real installation."""

import secrets
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import psutil
import pytest
from dotenv import dotenv_values
from standardwebhooks import Webhook

from app.edges.embedded.orphans import is_alive
from app.edges.embedded.servers import Postgres, Redis
from tests.conftest import QUICK
from tests.support.site import HOOKLANE, QuickSite, Site
from tests.support.waiting import wait_for


@pytest.mark.servers
def test_postgresql_15_serves_ordered_retries_replay_and_cleanup(tmp_path, new_receiver):
    receiver = new_receiver(lambda _: 500 if len(receiver.requests) == 1 else 200)
    with (
        Postgres(tmp_path / "postgres", major=15) as postgres,
        Redis(tmp_path / "redis", password="p@ss/word") as redis,
        closing(QuickSite(tmp_path, postgres.url, redis.url, **QUICK)) as site,
    ):
        assert site.run("migrate").returncode == 0
        site.start("web", "worker", "beat")
        subscription = site.subscribe(receiver, ordered=True)
        site.publish_many(site.event_for(subscription, n, ordering_key="o-1") for n in (1, 2))
        site.wait_for_counts(subscription, delivered=2)
        site.act(subscription, "replay", {"since": "2020-01-01", "include": ["delivered"]})
        assert [request.data for request in receiver.wait(5)] == [1, 1, 2, 1, 2]
        site.wait_for_folded_sums()
        assert site.run("cleanup", WEBHOOK_ATTEMPTS_RETENTION_DAYS="0.000001").returncode == 0
        assert site.counts(subscription) == {}
        assert "Traceback" not in site.logs()


def test_waiting_deliveries_survive_a_dump_and_restore(servers, new_site, receiver):
    site = new_site("web")
    subscription = site.subscribe(receiver)
    site.publish_many(site.event_for(subscription, n) for n in range(50))
    programs, copy = servers.postgres.bin_dir, servers.postgres.url_for(servers.create_database())
    dump = subprocess.check_output([programs / "pg_dump", "-Fc", site.settings["DATABASE_URL"]])
    subprocess.run([programs / "pg_restore", "--exit-on-error", "-d", copy], input=dump, check=True)

    restored = new_site(WEBHOOK_SECRET_KEY=site.settings["WEBHOOK_SECRET_KEY"])
    restored.start("worker", "beat", DATABASE_URL=copy)
    verified = [Webhook(subscription["secret"]).verify(r.body, r.headers)["data"] for r in receiver.wait(50)]
    assert sorted(verified) == list(range(50))


def test_a_key_rotation_under_load_loses_nothing_and_retires_the_old_key(new_site, receiver):
    new, done = secrets.token_hex(32), Event()
    site = new_site("web", "beat", "worker", WEBHOOK_OLD_SECRET_KEYS=new)
    old, subscription = site.settings["WEBHOOK_SECRET_KEY"], site.subscribe(receiver, headers={"X-Key": "kept"})

    def publish():
        count = 0
        while not done.wait(0.05):
            site.publish(subscription, count)
            count += 1
        return count

    with ThreadPoolExecutor() as pool:
        published = pool.submit(publish)
        try:
            rekeyed = site.run("rekey", WEBHOOK_SECRET_KEY=new, WEBHOOK_OLD_SECRET_KEYS=old)
            assert rekeyed.returncode == 0, rekeyed.stderr
            site.start("worker", WEBHOOK_SECRET_KEY=new, WEBHOOK_OLD_SECRET_KEYS="")
            site.parts["worker"].stop()
            receiver.wait(len(receiver.requests) + 5)
        finally:
            done.set()
    site.wait_for_counts(subscription, delivered=published.result())
    verified = [Webhook(subscription["secret"]).verify(r.body, r.headers)["data"] for r in receiver.requests]
    assert sorted(verified) == list(range(published.result()))
    assert {request.headers["x-key"] for request in receiver.requests} == {"kept"}

    refused = site.run("worker", WEBHOOK_OLD_SECRET_KEYS="")
    assert refused.returncode == 78
    assert "WEBHOOK_SECRET_KEY" in refused.stderr


@pytest.mark.long
def test_up_restarts_a_dead_part_keeps_its_data_when_killed_and_stops_all_on_sigterm(tmp_path, receiver):
    site, env_file = Site(tmp_path, "", "", **QUICK), tmp_path / "data/env"

    def start():
        up = site.spawn("up", [*HOOKLANE, "up", "--no-kafka", "--port=0", f"--data-dir={env_file.parent}"])
        up.wait_until(lambda: "Hooklane is ready" in up.log)
        site.url = dotenv_values(env_file)["HOOKLANE_URL"]
        return up, psutil.Process(up.pid).children(recursive=True)

    try:
        first, left_behind = start()
        subscription = site.subscribe(receiver)
        first.kill()
        second, family = start()
        (worker,) = (child for child in family if is_alive(child) and child.cmdline()[-1] == "worker")
        worker.kill()
        site.delivery(site.publish(subscription), seconds=60, state="delivered")
        family += psutil.Process(second.pid).children(recursive=True)
        assert second.stop(60) == 0
        wait_for(lambda: not any(map(is_alive, left_behind + family)))
        assert not env_file.exists()
    finally:
        for process in site.processes:
            process.stop(60)
