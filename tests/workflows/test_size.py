"""Maintenance over many rows. The benchmark times them, on more."""

import pytest

from tests.support.backlogs import store_delivered, store_pending
from tests.support.site import SUBSCRIPTIONS
from tests.support.waiting import wait_for

pytestmark = pytest.mark.timeout(300)

# Ending 100,000 deliveries then takes ten seconds at least, however fast the code that ends them.
_SLOW_THE_QUEUE = """
    CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(0.01); RETURN NULL; END $$;
    CREATE TRIGGER slowed AFTER UPDATE OR DELETE ON webhook_queue
        FOR EACH ROW WHEN (random() < 0.01) EXECUTE FUNCTION dawdle()"""

_NOTE_EACH_DELETE = """
    CREATE TABLE deletes (transaction xid8, count bigint);
    CREATE FUNCTION note_delete() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN INSERT INTO deletes SELECT pg_current_xact_id(), count(*) FROM gone; RETURN NULL; END $$;
    CREATE TRIGGER noted AFTER DELETE ON webhook_history REFERENCING OLD TABLE AS gone
        FOR EACH STATEMENT EXECUTE FUNCTION note_delete()"""

_NOTE_EACH_COUNT = """
    CREATE TABLE counts (counted bigint);
    CREATE FUNCTION note_count() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN INSERT INTO counts VALUES (NEW.counted); RETURN NULL; END $$;
    CREATE TRIGGER noted AFTER UPDATE ON webhook_replays FOR EACH ROW EXECUTE FUNCTION note_count()"""

# All at once would take 2.5 s.
_SLOW_FOLDING = """
    INSERT INTO webhook_sum_changes SELECT now(), 0, 1, 0, 0, 'accepted', 'http', '' FROM generate_series(1, 100000);
    CREATE FUNCTION be_slow() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN PERFORM pg_sleep(count(*) / 40000.0) FROM gone; RETURN NULL; END $$;
    CREATE TRIGGER slow AFTER DELETE ON webhook_sum_changes REFERENCING OLD TABLE AS gone
        FOR EACH STATEMENT EXECUTE FUNCTION be_slow()"""


@pytest.mark.long
def test_deleting_a_subscription_with_100_000_deliveries_answers_before_they_are_ended(new_site, receiver):
    site = new_site("web")
    subscription = site.subscribe(receiver)
    store_pending(site.settings["DATABASE_URL"], 100_000, size=32)
    site.sql(_SLOW_THE_QUEUE)
    site.call("DELETE", f"{SUBSCRIPTIONS}/{subscription['id']}", expect=204)
    assert site.counts(subscription)["pending"] > 50_000
    site.sql("DROP FUNCTION dawdle CASCADE")
    site.start("worker")
    wait_for(lambda: not site.sql("SELECT 1 FROM webhook_deliveries WHERE state = 'pending' LIMIT 1"), 200)
    assert site.counts(subscription) == {"ended": 100_000}
    assert receiver.requests == []


def test_the_cleanup_commits_small_batches_and_delivery_goes_on_between_them(new_site, receiver):
    site = new_site("web", "worker")
    subscription = site.subscribe(receiver)
    store_delivered(site.settings["DATABASE_URL"], 30_000, age="40 days", size=32, in_partitions=False)
    site.sql(_NOTE_EACH_DELETE)
    # It comes to this table after the deliveries and events, so it cannot finish before we have looked.
    with site.holding("LOCK webhook_rejected_events"):
        site.celery().send_task("hooklane.cleanup", queue="hooklane.maintenance")
        wait_for(lambda: site.sql("SELECT 1 FROM deletes"))
        site.delivery(site.publish(subscription), state="delivered")
        assert "The cleanup removed" not in site.logs()
    wait_for(lambda: "The cleanup removed" in site.logs(), 200)
    assert site.counts(subscription) == {"delivered": 1}
    sizes = [row["sum"] for row in site.sql("SELECT sum(count) FROM deletes GROUP BY transaction")]
    assert (sum(sizes), max(sizes)) == (30_000, 1000)


def test_a_replay_counts_a_long_period_in_steps_and_gets_it_right(new_site, receiver):
    site = new_site("web", "worker")
    subscription = site.subscribe(receiver, rate_limit=1)
    store_delivered(site.settings["DATABASE_URL"], 45_000, size=32)
    site.sql(_NOTE_EACH_COUNT)
    replay = site.act(subscription, "replay", {"include": ["delivered"]})
    assert wait_for(lambda: site.get(f"/internal/replays/{replay['id']}")["total"]) == 45_000
    assert [row["counted"] for row in site.sql("SELECT DISTINCT counted FROM counts ORDER BY 1")] == [20_000, 40_000]


def test_more_changes_to_the_sums_than_one_statement_can_fold_are_all_folded_and_exact_meanwhile(new_site):
    site = new_site("web", DATABASE_TIMEOUT_SECONDS="2")
    site.sql(_SLOW_FOLDING)
    accepted = 'hooklane_events_accepted_total{source="http"} 100000.0'
    site.start("worker", "beat")
    wait_for(lambda: site.sql("SELECT 1 FROM webhook_sums WHERE name = 'accepted'"))
    assert accepted in site.request("GET", "/metrics").text
    wait_for(lambda: not site.sql("SELECT 1 FROM webhook_sum_changes LIMIT 1"))
    assert accepted in site.request("GET", "/metrics").text
