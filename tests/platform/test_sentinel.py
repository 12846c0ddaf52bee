"""REDIS_URL as sentinel://, against real Sentinels. `make faults ARGS=--sentinel` does the same under load."""

import pytest
import redis

from app.foundation.server_urls import read_redis_url
from tests.support.sentinels import MASTER_NAME, WatchedRedis
from tests.support.waiting import wait_for


@pytest.fixture
def watched(tmp_path):
    with WatchedRedis(tmp_path) as watched:
        yield watched


def test_every_process_follows_a_failover_though_a_sentinel_is_down(watched, new_site, new_receiver):
    site = new_site("web", "worker", "beat", "flower", REDIS_URL=watched.url, KAFKA_BOOTSTRAP_SERVERS="")
    login = ("admin", site.settings["CONSOLE_PASSWORD"])

    def sweeps_seen_by_flower():
        tasks = site.http.get(f"{site.parts['flower'].url}/api/tasks", auth=login, timeout=60)
        return tasks.text.count("hooklane.sweep")

    def check_that_all_work():
        site.delivery(site.publish(site.subscribe(new_receiver())), state="delivered")
        site.wait_for_folded_sums()
        seen = sweeps_seen_by_flower()
        wait_for(lambda: sweeps_seen_by_flower() > seen)
        doctor = site.run("doctor")
        assert doctor.returncode == 0, doctor.stdout + doctor.stderr

    check_that_all_work()
    watched.sentinels[0].kill()
    watched.crash_master()
    check_that_all_work()
    with redis.Redis.from_url(watched.master().url) as promoted:
        assert promoted.info("commandstats")["cmdstat_brpop"]["calls"] > 0
    assert not any(server.password in site.logs() for server in (*watched.nodes, *watched.sentinels))

    wrong = site.run("doctor", REDIS_URL=watched.url.replace(MASTER_NAME, "other"))
    assert wrong.returncode != 0
    assert "No master found for 'other'" in " ".join(wrong.stdout.split())


def test_the_url_gives_sentinels_a_master_and_a_database():
    server = read_redis_url("sentinel://one, [::1]:5000/Hooks/3")
    assert (server.sentinels.addresses, server.sentinels.master_name) == ([("one", 26379), ("::1", 5000)], "Hooks")
    assert server.url.endswith("/3")
    with pytest.raises(ValueError, match="master"):
        read_redis_url("sentinel://one:26379")
