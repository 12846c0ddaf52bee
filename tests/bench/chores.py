"""The controls and the chores at full size."""

import bisect
import os
import statistics
import time

from tests.bench.contenders import Hooklane
from tests.bench.figures import US
from tests.bench.meters import arrivals, cpu_seconds, measure_drain, measure_steady
from tests.bench.orders import new_record
from tests.support.backlogs import store_delivered, store_pending
from tests.support.site import SUBSCRIPTIONS, run_sql
from tests.support.waiting import wait_for

APPLY_RUNS = {"created": 10, "unchanged": 10, "changed": 20}
"""What becomes of every subscription in each run, and the rate limit that the file gives it."""

_APPLIED_SUBSCRIPTIONS = 5000
_FAILING_KEYS = 1000
_FAIL_THE_FIRST_OF_EACH_KEY = """
    UPDATE webhook_queue SET state = 'retrying', attempt_number = 1, next_attempt_at = now() + interval '1 day'
    WHERE id IN (SELECT DISTINCT ON (order_key) id FROM webhook_queue ORDER BY order_key, order_at, id)"""


def _one_subscription(ground, **settings):
    return ground.database_with({"f-0": [ground.receivers.url(0)]}, **settings)


def held_keys(ground, figures, options):
    """The pace of an ordered subscription's other keys."""
    free, held = _one_subscription(ground, ordered=True), _one_subscription(ground, ordered=True)
    store_pending(held.url, options.scaled(100_000), keys=_FAILING_KEYS)
    run_sql(held.url, _FAIL_THE_FIRST_OF_EACH_KEY)
    with ground.site(held) as site:
        # A lane sets held deliveries aside as they come, and these came all at once.
        site.start("worker")
        site.sweep()
        unparked = "SELECT 1 FROM webhook_queue WHERE state = 'pending' AND NOT is_parked LIMIT 1"
        wait_for(lambda: not site.sql(unparked), 300)
        site.close()
        held = ground.copy(site.database)
    events = options.scaled(20_000)
    topic = ground.topic(new_record(position, "f-0") for position in range(events))
    for _ in range(options.rounds):
        for row, template in (("none held", free), ("100,000 held", held)):
            with ground.site(template, topic) as site:
                figures.add(row, US, measure_drain(ground, site, Hooklane().start(site), events))


def rate_limit(ground, figures, options):
    for limit in (10, 100, 500):
        database, count = _one_subscription(ground, rate_limit=limit), limit * options.scaled(40)
        store_pending(database.url, count)
        with ground.site(database) as site:
            site.start("worker", "worker", "beat")
            site.sweep()
            list(arrivals(ground.receivers, count))
            times = ground.receivers.ask("latencies")  # These events were sent at time zero.
        busiest = max(bisect.bisect_left(times, time + 1) - place for place, time in enumerate(times))
        used = (count - limit) / (times[-1] - times[0]) / limit  # The first second's worth may go at once.
        figures.add(f"rate limit of {limit}", US, {"% used": used * 100, "in the busiest second": busiest})


def outbox(ground, figures, options):
    """From before the publisher's statement to the POST."""
    count = options.scaled(200)
    with ground.site(_one_subscription(ground)) as site:
        site.start("worker")
        for position in range(count):
            time.sleep(0.02)
            record = new_record(position, "f-0", time.time())
            site.sql("SELECT webhook_publish('order.paid', %s, 'f-0')", [record.decode()])
        list(arrivals(ground.receivers, count))
        seconds = ground.receivers.ask("latencies")
    figures.add("webhook_publish", US, {"median ms": statistics.median(seconds) * 1000, "most ms": max(seconds) * 1000})


def replay_and_delete(ground, figures, options):
    database, count = _one_subscription(ground), options.scaled(100_000)
    store_delivered(database.url, count)
    topic = ground.topic()
    with ground.site(database, topic) as site:
        site.start("web", "worker", "worker", "beat", "bridge")
        (subscription,) = site.get(SUBSCRIPTIONS, franchise_id="f-0")["data"]
        site.act(subscription, "replay", {"include": ["delivered"], "since": "2000-01-01"})
        started_at, live = time.monotonic(), 0
        while ground.receivers.ask("tally").distinct < count + live:
            assert time.monotonic() - started_at < 600, "the replay has stalled"
            ground.produce(topic, [new_record(live, "f-0", time.time())])
            live += 1
            time.sleep(0.2)
        waits = [seconds * 1000 for seconds in ground.receivers.ask("latencies") if seconds < 10**6]
        measured = {"seconds": time.monotonic() - started_at, "repeated": ground.receivers.ask("tally").repeated}
        figures.add("replay", US, measured | {"live median ms": statistics.median(waits), "live most ms": max(waits)})

    database = _one_subscription(ground, rate_limit=1)
    store_pending(database.url, count)
    with ground.site(database) as site:
        site.start("web", "worker", "beat")
        (subscription,) = site.get(SUBSCRIPTIONS, franchise_id="f-0")["data"]
        started_at = time.monotonic()
        answer = site.request("DELETE", f"{SUBSCRIPTIONS}/{subscription['id']}")
        assert answer.status_code == 204
        wait_for(lambda: not site.sql("SELECT 1 FROM webhook_deliveries WHERE state = 'pending' LIMIT 1"), 300)
        measured = {"answer ms": answer.elapsed.total_seconds() * 1000, "seconds": time.monotonic() - started_at}
        figures.add("delete", US, measured)


def cleanup(ground, figures, options):
    """A million deliveries go, with their events and attempts, while live ones are timed."""
    database, topic = ground.database_with(ground.receivers.franchises(10)), ground.topic()
    store_delivered(database.url, options.scaled(1_000_000), age="40 days")
    with ground.site(database, topic) as site:
        pids = Hooklane().start(site)
        measure_steady(ground, pids, topic, rate=50, events=50)  # Warms up.
        site.celery().send_task("hooklane.cleanup", queue="hooklane.maintenance")
        started_at = time.monotonic()
        measured = measure_steady(ground, pids, topic, rate=50, events=options.scaled(750))
        wait_for(lambda: "The cleanup removed" in site.logs(), 900)
        figures.add("cleanup", US, measured | {"seconds": time.monotonic() - started_at})


def _subscription_entries(ground, **fields):
    for franchise, (url,) in ground.receivers.franchises(_APPLIED_SUBSCRIPTIONS).items():
        entry = dict.fromkeys(("external_id", "franchise_id", "subscriber_name"), franchise)
        yield entry | {"webhook_url": url, "events": ["order.*"], **fields}


def apply(ground, figures, _options):
    """One file creates the subscriptions, is applied again, and then changes each."""
    with ground.site(ground.database_with({})) as site:
        for outcome, limit in APPLY_RUNS.items():
            path = site.write_file({"subscriptions": list(_subscription_entries(ground, rate_limit=limit))})
            started_at, own, postgres = time.monotonic(), sum(os.times()[2:4]), cpu_seconds(ground.postgres.pid)
            output = site.apply(path)
            measured = {
                "seconds": time.monotonic() - started_at,
                "own cpu s": sum(os.times()[2:4]) - own,
                "postgres cpu s": cpu_seconds(ground.postgres.pid) - postgres,
            }
            assert f"{_APPLIED_SUBSCRIPTIONS:,} {outcome}" in output, output[-2000:]
            figures.add(f"apply, {outcome}", US, measured)
