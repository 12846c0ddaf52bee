"""While another connection holds a snapshot, as `pg_dump` does, the queue's dead rows stay."""

import pytest

from tests.support.waiting import wait_for

LANES, DEAD_ROWS_OF_EACH, EVENTS = 10, 2000, 60
LEAVE_DEAD_ROWS = """
    INSERT INTO webhook_queue (event_id, subscription_id, version_id, event_type, accepted_at, next_attempt_at)
    SELECT n, id, version_id, 'order.paid', now(), now()
    FROM generate_series(1, %s) n, webhook_subscriptions ORDER BY n;
    DELETE FROM webhook_queue"""
TAKE_SNAPSHOT = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM webhook_lanes"
COUNT_READ = "SELECT sum(idx_tup_read) AS rows FROM pg_stat_user_indexes WHERE relname = 'webhook_queue'"
FIND_OTHERS = """
    SELECT FROM pg_stat_activity WHERE datname = current_database() AND starts_with(application_name, 'hooklane')"""


@pytest.mark.long
def test_a_busy_lane_does_not_pass_the_dead_rows_for_each_event(new_site, receiver):
    site = new_site("web", "worker", WEBHOOK_STALL_SECONDS="3600")
    subscription, *_ = [site.subscribe(receiver, ordered=True) for _ in range(LANES)]
    with site.holding(TAKE_SNAPSHOT):
        site.sql(LEAVE_DEAD_ROWS, [DEAD_ROWS_OF_EACH])
        # The statistics then say that the queue is empty, so any index looks as good as another.
        site.sql("VACUUM ANALYZE webhook_queue")
        for count in range(EVENTS):
            site.publish(subscription, ordering_key=f"o-{count}")
            receiver.wait(count + 1)
        site.http.close()
        for process in site.processes:
            process.stop()  # A connection reports its counts as it ends.
        wait_for(lambda: not site.sql(FIND_OTHERS))
    passes = site.sql(COUNT_READ)[0]["rows"] / DEAD_ROWS_OF_EACH
    assert 1 <= passes < EVENTS / 2
