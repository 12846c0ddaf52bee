"""Pulls that wait, on the real web server."""

import select
from contextlib import ExitStack

import pytest

from app.edges.embedded.ports import LOOPBACK, claim_free_port
from tests.support.pgbouncer import PgBouncer
from tests.support.pullers import Puller, read_reply
from tests.support.site import path_of
from tests.support.waiting import wait_for
from tests.test_manual import blocks

_CONNECTIONS = "SELECT state FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"


def wait_until_waiting(puller, url=None):
    """A server takes the pulls of one endpoint in turn, so the earlier ones wait once this short one is answered."""
    assert read_reply(puller.start_waiting(url, wait_seconds=0.2)) == (200, {"deliveries": []})


def event_ids(connection):
    status, reply = read_reply(connection)
    assert status == 200, reply
    return [delivery["body"]["id"] for delivery in reply["deliveries"]]


def test_waiting_pulls_hold_no_connection_or_slot_and_an_event_wakes_only_one(site):
    puller = Puller(site)
    with ExitStack() as cleanup:
        waiting = [cleanup.enter_context(puller.start_waiting()) for _ in range(200)]
        wait_until_waiting(puller)

        assert len(site.sql(_CONNECTIONS)) < 80
        assert site.get(path_of(puller.subscription))["is_active"]
        event = puller.publish()

        poller = select.poll()
        for connection in waiting:
            poller.register(connection, select.POLLIN)
        ((answered, _),) = poller.poll(15_000)
        assert event_ids(next(one for one in waiting if one.fileno() == answered)) == [event]


def test_a_waiting_pull_gets_the_next_of_a_key_once_the_one_before_is_acknowledged(site):
    puller = Puller(site, ordered=True)
    _, second = (puller.publish(ordering_key="o-1") for _ in range(2))
    held = puller.pull(max_events=1)
    waiting = puller.start_waiting()
    wait_until_waiting(puller)

    puller.ack(held)

    assert event_ids(waiting) == [second]


def test_nothing_is_handed_to_a_puller_that_has_hung_up_or_whose_key_was_revoked_meanwhile(site):
    puller = Puller(site)
    dismissed = Puller(site, puller.subscription)
    gone, revoked = puller.start_waiting(), dismissed.start_waiting()
    wait_until_waiting(puller)
    gone.close()
    dismissed.client.revoke()

    event = puller.publish()

    assert read_reply(revoked)[0] == 401
    assert [delivery["body"]["id"] for delivery in puller.pull()] == [event]
    site.delivery(event, attempt_number=1)


def test_pulls_wait_on_the_public_server_behind_a_pooler_without_redis_and_outlive_it(servers, new_site, tmp_path):
    direct = new_site().settings["DATABASE_URL"]
    with PgBouncer(tmp_path / "pgbouncer", servers.postgres) as pooler:
        no_redis = claim_free_port(LOOPBACK)
        site = new_site(DATABASE_URL=pooler.in_front_of(direct), DATABASE_DIRECT_URL=direct)
        parts = "web --workers 1", "web --portal-only --workers 1"
        private, public = site.start(*parts, REDIS_URL=f"redis://{LOOPBACK}:{no_redis.number}")
        puller = Puller(site)
        waiting = puller.start_waiting(public.url, visibility_seconds=0.5)
        wait_until_waiting(puller, public.url)

        event = puller.publish()
        assert event_ids(waiting) == [event]

        # The server that handed the delivery over stops, and answers its waiting pulls at once.
        idle = Puller(site)
        waiting = [idle.start_waiting(public.url) for _ in range(3)]
        wait_until_waiting(idle, public.url)
        assert public.stop() == 0
        assert [event_ids(connection) for connection in waiting] == [[], [], []]
        assert event_ids(puller.start_waiting(private.url)) == [event]
        wait_for(lambda: site.delivery(event)["attempt_number"] == 2)
        no_redis.release()
        assert "Traceback" not in site.logs()


def test_the_guides_loop_handles_and_acknowledges_each_delivery(site, monkeypatch):
    monkeypatch.setenv("no_proxy", LOOPBACK)
    puller, handled = Puller(site), []
    first = puller.publish()

    def handle(_id, body):
        handled.append(body["id"])
        if len(handled) == 2:
            raise KeyboardInterrupt
        puller.publish()

    (code,) = (block for block in blocks("how-to/receiving.md", "python") if "wait_seconds" in block)
    names = {"endpoint": f"{site.url}/partner-api{puller.path}", "key": puller.client.key["key"], "handle": handle}
    with pytest.raises(KeyboardInterrupt):
        exec(code, names)

    assert handled[0] == first
    assert site.counts(puller.subscription) == {"delivered": 1, "pending": 1}
