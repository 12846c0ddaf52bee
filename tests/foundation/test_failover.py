"""PostgreSQL with a real streaming replica."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy

import app
from app.edges.embedded.servers import stop_all
from tests.conftest import QUICK
from tests.faults.proxy import Proxy
from tests.support.replicas import Node, url_of_all
from tests.support.site import number
from tests.support.waiting import wait_for

A_DAY = 86_400_000_000


@pytest.fixture
def nodes(tmp_path):
    primary, replica = Node(tmp_path / "primary"), Node(tmp_path / "replica")
    try:
        primary.start()
        replica.follow(primary)
        yield primary, replica
    finally:
        stop_all(primary, replica)


def migrate(site):
    migrated = site.run("migrate")
    assert migrated.returncode == 0, migrated.stderr


def run_ahead(primary):
    """As its ids would be if its clock were a day ahead of the replica's."""
    primary.sql(f"SELECT setval('webhook_ids', nextval('webhook_ids') + {A_DAY})")


def test_every_connection_leaves_a_demoted_primary_for_a_replica_that_lagged_and_no_id_comes_twice(
    servers, nodes, receiver
):
    primary, replica = nodes
    # Without a sweep, only a listener that has moved can hear of the outbox.
    settings = QUICK | {"DATABASE_URL": url_of_all(primary.password, replica, primary), "WEBHOOK_SWEEP_SECONDS": "1h"}
    with closing(servers.new_site(**settings)) as site:
        migrate(site)
        run_ahead(primary)
        _, worker, _ = site.start("web", "worker", "beat")
        subscription = site.subscribe(receiver, franchise_id="f-1")
        replica.fall_behind(primary)
        site.publish_many(site.event_for(subscription, n) for n in range(100))
        receiver.wait(100)
        wait_for(lambda: not primary.sql("SELECT 1 FROM webhook_queue"))

        primary.set("default_transaction_read_only", "on")
        assert "read-only" in site.call("GET", "/readyz", expect=503)["detail"]
        site.post("/internal/events", site.event_for(subscription), expect=503)
        (refusal,) = site.run("migrate").stderr.splitlines()
        assert f"{primary.port}: session is read-only" in refusal

        replica.promote()
        site.get("/readyz")
        site.publish_many(site.event_for(subscription, n) for n in range(100, 200))
        replica.sql("SELECT webhook_publish('order.paid', '200', 'f-1')")
        wait_for(lambda: len({request.data for request in receiver.requests}) == 201)
        assert len({request.headers["webhook-id"] for request in receiver.requests}) == 201
        assert len({request.json["id"] for request in receiver.requests}) == 201

        wait_for(lambda: "for now: the server has become read-only" in worker.log, what="the listener")
        wait_for(lambda: site.run("doctor", KAFKA_BOOTSTRAP_SERVERS="").returncode == 0, what="doctor to pass")
        assert "Traceback" not in site.logs()


def test_publishers_who_reach_a_promoted_replica_before_we_do_get_new_ids(servers, nodes):
    primary, replica = nodes
    hosts = f"host={primary.host}:{primary.port}&host={replica.host}:{replica.port}"
    engine = sqlalchemy.create_engine(f"postgresql+psycopg2://hooklane:{primary.password}@/hooklane?{hosts}")

    def publish(_=None):
        with engine.begin() as connection:
            return number(app.publish(connection, "order.paid", {}, franchise_id="f-1"))

    with closing(Proxy()) as silent:
        silent.target_port = primary.port
        silent.silence()
        url = url_of_all(primary.password, silent, primary) + "?connect_timeout=3"
        with closing(servers.new_site(DATABASE_URL=url)) as site:
            migrate(site)
    run_ahead(primary)
    replica.fall_behind(primary)
    lost = [publish() for _ in range(100)]
    engine.dispose()
    primary.kill()
    replica.promote()

    # The first stays open, and then rolls back. That must neither hold the others up nor undo its leap.
    with engine.connect() as undecided, ThreadPoolExecutor(4) as pool:
        first = number(app.publish(undecided, "order.paid", {}, franchise_id="f-1"))
        others = list(pool.map(publish, range(20)))
    assert first > max(lost)
    assert sorted([*others, publish()]) == list(range(first + 1, first + 22))
    engine.dispose()
