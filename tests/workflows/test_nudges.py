"""Waking workers by NOTIFY. No beat runs here, so no sweep makes up for a lost notification."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.waiting import wait_for

HOLDER = "SELECT lease_owner FROM webhook_lanes"
WAITERS = "SELECT query FROM pg_stat_activity WHERE wait_event = 'advisory' AND datname = current_database()"
LISTENERS = """
    SELECT FROM pg_stat_activity
    WHERE datname = current_database() AND query ~ '^(LISTEN|SHOW|WITH candidates.*webhook_outbox)'"""
PAUSE_EACH_EVENT = """
    CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql AS
        'BEGIN PERFORM pg_advisory_xact_lock_shared(7); RETURN NULL; END';
    CREATE TRIGGER pause AFTER INSERT ON webhook_events FOR EACH ROW EXECUTE FUNCTION pause()"""
FILL_THE_QUEUE_OF_NOTIFICATIONS = """
    CREATE FUNCTION public.pg_notify(text, text) RETURNS void LANGUAGE plpgsql AS
        'BEGIN RAISE program_limit_exceeded; END';
    DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET search_path = public, pg_catalog', current_database()); END $$"""
GIVE_THE_LANE_A_HOLDER = "UPDATE webhook_lanes SET lease_owner = 'away', lease_expires_at = now() + interval '1 hour'"
BREAK_THE_STATEMENT = "ALTER TABLE webhook_lanes RENAME behind_at TO unknown_to_the_nudge"


def test_an_event_is_sent_although_its_lane_was_released_during_its_commit(new_site, receiver):
    site = new_site("web", "worker", DATABASE_TIMEOUT_SECONDS="60")
    site.sql(PAUSE_EACH_EVENT)
    subscription = site.subscribe(receiver)
    site.publish_many([site.event_for(subscription)])  # A batch does not interrupt the web process's rest.
    site.wait_for_counts(subscription, delivered=1)
    with ThreadPoolExecutor(1) as pool:
        with site.holding("SELECT pg_advisory_xact_lock(7)"):
            publishing = pool.submit(site.publish, subscription)
            wait_for(lambda: site.sql(WAITERS))
            assert site.sql(HOLDER) != [{"lease_owner": None}]
            wait_for(lambda: site.sql(HOLDER) == [{"lease_owner": None}])
        site.delivery(publishing.result(), state="delivered")


@pytest.mark.parametrize("trouble", [FILL_THE_QUEUE_OF_NOTIFICATIONS, BREAK_THE_STATEMENT], ids=["full", "broken"])
def test_an_event_is_accepted_although_its_nudge_fails(new_site, receiver, trouble):
    site = new_site("web")
    subscription = site.subscribe(receiver)
    site.sql(GIVE_THE_LANE_A_HOLDER)
    site.sql(trouble)
    (web,) = site.start("web")  # The new process's connections have the new search path.
    site.url = web.url
    site.publish(subscription)
    site.publish_many([site.event_for(subscription)])
    assert site.counts(subscription) == {"pending": 2}
    assert "Could not wake some lanes" in web.log


def test_a_worker_has_a_second_listening_session_only_while_the_outbox_is_in_use(new_site, receiver):
    site = new_site("web", "worker")
    subscription = site.subscribe(receiver)
    site.delivery(site.publish(subscription), state="delivered")
    wait_for(lambda: len(site.sql(LISTENERS)) == 1)
    site.sql("SELECT webhook_publish('order.paid', '{}', %s)", [subscription["franchise_id"]])
    site.wait_for_counts(subscription, delivered=2)
    wait_for(lambda: len(site.sql(LISTENERS)) == 2)
