"""Hooklane in a database with logical replication, two-phase commit and schemas of other services."""

from contextlib import closing

import psycopg2
import pytest

from app.edges.embedded.servers import Postgres
from tests.conftest import QUICK
from tests.support.site import path_of, run_sql, unique
from tests.support.waiting import wait_for

PUBLISH_EVERYTHING = "CREATE PUBLICATION everything FOR ALL TABLES"
WITHOUT_REPLICA_IDENTITY = """
    SELECT relname FROM pg_class c
    WHERE relkind IN ('r', 'p') AND relnamespace = current_schema()::regnamespace AND relreplident <> 'f'
      AND NOT EXISTS (
        SELECT FROM pg_index WHERE indrelid = c.oid
          AND CASE c.relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END)"""


def test_every_table_and_every_new_partition_has_a_replica_identity(new_site):
    site = new_site()
    site.sql("SELECT webhook_add_partition('2100-01-01', '2100-01-02')")
    assert site.sql(WITHOUT_REPLICA_IDENTITY) == []


@pytest.fixture(scope="module")
def site(servers, tmp_path_factory):
    """Installed into a schema of its own, in a database that already publishes every table."""
    settings = {"fsync": "off", "wal_level": "logical", "max_prepared_transactions": "2"}
    with Postgres(tmp_path_factory.mktemp("shared"), settings=settings) as postgres:
        run_sql(postgres.url, f"CREATE SCHEMA hooks; ALTER ROLE hooklane SET search_path = hooks; {PUBLISH_EVERYTHING}")
        with closing(servers.new_site(**QUICK, DATABASE_URL=postgres.url, KAFKA_BOOTSTRAP_SERVERS="")) as site:
            migrated = site.run("migrate")
            assert migrated.returncode == 0, migrated.stderr
            site.start("web", "worker")
            yield site


def test_changes_erasure_and_the_cleanup_work_while_every_table_is_published(site, receiver):
    subscription = site.subscribe(receiver)
    event_id = site.publish(subscription)
    site.delivery(event_id, state="delivered")
    site.change(subscription, subscriber_name="Renamed")
    site.post("/internal/erasures", {"event_ids": [event_id]})
    wait_for(lambda: site.get(f"/internal/events/{event_id}")["erased_at"])
    cleanup = site.run("cleanup", WEBHOOK_ATTEMPTS_RETENTION_DAYS="0.0000001")
    assert (cleanup.returncode, "Could not" in cleanup.stderr) == (0, False), cleanup.stderr
    assert site.counts(subscription) == {}


def test_a_published_table_without_a_replica_identity_is_named_by_doctor_and_is_no_outage(site, receiver):
    subscription = site.subscribe(receiver)
    site.sql("ALTER TABLE webhook_catalog REPLICA IDENTITY DEFAULT")
    try:
        answer = site.request("PATCH", path_of(subscription), {"subscriber_name": "Renamed"}).json()
        doctor = site.run("doctor")
    finally:
        site.sql("ALTER TABLE webhook_catalog REPLICA IDENTITY FULL")
    assert "is running, but refused" in answer["detail"]
    assert "ALTER TABLE webhook_catalog REPLICA IDENTITY FULL" in doctor.stdout, doctor.stderr


def test_a_role_with_the_two_documented_rights_publishes_in_a_prepared_transaction(site, receiver):
    subscription, role = site.subscribe(receiver), unique("shop").replace("-", "_")
    site.sql(f"CREATE ROLE {role}; GRANT USAGE ON SCHEMA hooks TO {role}")
    site.sql(f"GRANT EXECUTE ON FUNCTION hooks.webhook_publish TO {role}")
    with closing(psycopg2.connect(site.settings["DATABASE_URL"], options=f"-c role={role} -c search_path=")) as shop:
        shop.tpc_begin("order-1001")
        shop.cursor().execute("SELECT hooks.webhook_publish('order.paid', '1001', %s)", [subscription["franchise_id"]])
        shop.tpc_prepare()
        shop.tpc_commit()
    # No beat runs here, so no sweep can have found the event.
    assert receiver.wait()[0].data == 1001
