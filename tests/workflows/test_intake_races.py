"""Changes to subscriptions and grants that commit while intake is preparing a batch."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg2

from tests.support.site import number, unique
from tests.support.waiting import wait_for

SLOW_FILTER = "length(data.numbers[?@ >= `0`]) > `0`"
NUMBERS = {"numbers": list(range(500))}
LAST_ID = "SELECT last_value AS id FROM webhook_ids"
CHANGE_THE_CATALOG = "UPDATE webhook_catalog SET version = nextval('webhook_ids')"


def test_a_batch_that_is_prepared_a_second_time_obeys_a_withdrawal_made_meanwhile(site, receiver):
    partner = site.add_partner()
    kept, withdrawn = partner["franchise_ids"]
    subscription = site.subscribe(receiver, partner_id=partner["id"], franchise_id="*")
    site.delivery(site.publish({"franchise_id": withdrawn}), state="delivered")
    # The web server's catalog is now stale, and only the second preparation meets the slow filter.
    site.change(subscription, filter=SLOW_FILTER)
    first_id = site.sql(LAST_ID)[0]["id"]
    with ThreadPoolExecutor(1) as pool:
        batch = pool.submit(site.publish_many, [site.event_for({"franchise_id": withdrawn}, NUMBERS)] * 500)
        wait_for(lambda: site.sql(LAST_ID)[0]["id"] >= first_id + 500)  # A filter needs the events' ids.
        site.change(partner, franchise_ids=[kept])
        assert len(batch.result()) == 500
    accepted_later = """
        SELECT count(*) FROM webhook_events WHERE franchise_id = %s
        AND created_at > (SELECT updated_at FROM webhook_partners WHERE id = %s)"""
    assert site.sql(accepted_later, [withdrawn, number(partner["id"])]) == [{"count": 500}]
    assert site.counts(subscription) == {"delivered": 1}


def test_a_batch_is_accepted_while_the_catalog_never_stops_changing(site):
    events = [site.event_for({"franchise_id": unique("f")}, NUMBERS)] * 500
    with ThreadPoolExecutor(1) as pool, closing(psycopg2.connect(site.settings["DATABASE_URL"])) as connection:
        connection.autocommit = True
        batch = pool.submit(site.publish_many, events)
        while not batch.done():
            connection.cursor().execute(CHANGE_THE_CATALOG)
        assert len(set(batch.result())) == 500
