"""Memory under a backlog, and what each part takes when there is nothing to do."""

import time

from tests.bench.figures import US
from tests.bench.latency import healthy
from tests.bench.meters import arrivals, cpu_seconds, resident_mb, worker_mb
from tests.support.backlogs import store_pending

_PARTS = ("web", "worker", "beat", "bridge", "flower")


def _one_worker(ground, count, *, size, wait, every):
    database = ground.database_with({f"f-{n}": [ground.receivers.url(n, n, wait)] for n in range(10)})
    print(f"Storing {count:,} events of {size:,} bytes", flush=True)
    store_pending(ground.postgres.url_for(database), count, size=size)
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


def idle(ground, figures, options):
    topic, seconds = ground.topic(), options.scaled(30)
    with ground.site(ground.database_with(healthy(ground)), topic) as site:
        pids = {part: process.pid for part, process in zip(_PARTS, site.start(*_PARTS), strict=True)}
        time.sleep(10)
        before = {part: cpu_seconds(pid) for part, pid in pids.items()}
        time.sleep(seconds)
        for part, pid in pids.items():
            share = (cpu_seconds(pid) - before[part]) * 100 / seconds
            figures.add("idle", part, {"% of a core": share, "MB": resident_mb(pid)})
