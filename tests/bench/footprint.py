"""Memory under a backlog, and what each part takes when there is nothing to do."""

import time

from tests.bench.contenders import WORKERS, Hooklane
from tests.bench.figures import US
from tests.bench.meters import arrivals, cpu_seconds, peak_mb, resident_mb, worker_mb
from tests.bench.orders import new_record
from tests.support.backlogs import store_pending

IDLE_PARTS = ("web", "worker", "beat", "bridge", "flower")
_CROWD = 1000
"""How many subscriptions take every event."""


def _one_worker(ground, count, *, size, wait, every):
    database = ground.database_with(ground.receivers.franchises(10, manner=wait))
    print(f"Storing {count:,} events of {size:,} bytes", flush=True)
    store_pending(database.url, count, size=size)
    with ground.site(database) as site:
        site.start("worker", "beat")
        started_at = time.monotonic()
        samples = [worker_mb(site) for _ in arrivals(ground.receivers, count, every)]
        seconds = time.monotonic() - started_at
    ground.drop(database)
    tenth = len(samples) // 10 + 1
    return {
        "peak MB": max(samples),
        "MB in the second tenth": max(samples[tenth : 2 * tenth] or samples),
        "MB in the last tenth": max(samples[-tenth:]),
        "seconds": seconds,
    }


def memory(ground, figures, options):
    # 160 sends in flight, of 95 ms each, make the million last ten minutes.
    figures.add("a million waiting", US, _one_worker(ground, options.scaled(1_000_000), size=1000, wait=95, every=1))
    figures.add("2,000 of 1 MB waiting", US, _one_worker(ground, options.scaled(2000), size=10**6, wait=200, every=0.1))


def _measure_crowd(ground, site, events):
    started_at, expected = time.monotonic(), events * _CROWD
    *_, tally = arrivals(ground.receivers, expected)
    return {
        "arrived": tally.distinct,
        "repeated": tally.repeated,
        "seconds": time.monotonic() - started_at,
        "peak MB": peak_mb(site),
    }


def crowd_from_kafka(ground, figures, options):
    database, events = ground.database_with(ground.receivers.franchises(1, each=_CROWD)), options.scaled(1000)
    topic = ground.topic(new_record(position, "f-0") for position in range(events))
    with ground.site(database, topic) as site:
        Hooklane().start(site)
        figures.add("crowd-kafka", US, _measure_crowd(ground, site, events))


def crowd_from_outbox(ground, figures, options):
    database, events = ground.database_with(ground.receivers.franchises(1, each=_CROWD)), options.scaled(1000)
    records = [new_record(position, "f-0").decode() for position in range(events)]
    with ground.site(database) as site:
        site.sql("SELECT webhook_publish('order.paid', record, 'f-0') FROM unnest(%s) AS record", [records])
        site.start(*["worker"] * WORKERS, "beat")
        figures.add("crowd-outbox", US, _measure_crowd(ground, site, events))


def idle(ground, figures, options):
    topic, seconds = ground.topic(), options.scaled(30)
    with ground.site(ground.database_with(ground.receivers.franchises(10)), topic) as site:
        pids = {part: process.pid for part, process in zip(IDLE_PARTS, site.start(*IDLE_PARTS), strict=True)}
        time.sleep(10)
        before = {part: cpu_seconds(pid) for part, pid in pids.items()}
        time.sleep(seconds)
        for part, pid in pids.items():
            share = (cpu_seconds(pid) - before[part]) * 100 / seconds
            sizes = resident_mb(pid)
            figures.add("idle", part, {"% of a core": share, "MB": sum(sizes), "largest process MB": max(sizes)})
