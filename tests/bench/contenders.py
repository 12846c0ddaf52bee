"""Who is measured. `start` leaves the reader of Kafka for last, and returns every process's id."""

import sys
from pathlib import Path

_ROOT = Path(__file__).parents[2]
WORKERS = 2


class Hooklane:
    name = "Hooklane"

    def start(self, site):
        return [process.pid for process in site.start(*["worker"] * WORKERS, "beat") + site.start("bridge")]


class Baseline:
    name = "Plain Celery"

    def __init__(self, pool, workers, concurrency):
        self._pool, self._workers, self._concurrency = pool, workers, concurrency

    def __str__(self):
        return f"{self._pool}, {self._workers} × {self._concurrency}"

    def start(self, site):
        # These keep our reports' running counts. The baseline has no reports, and must not pay for them.
        for table in ("webhook_events", "webhook_deliveries", "webhook_delivery_attempts"):
            site.sql(f"ALTER TABLE {table} DISABLE TRIGGER USER")
        celery = [sys.executable, "-m", "celery", "-q", "-A", "tests.bench.baseline", "worker"]
        options = [f"--pool={self._pool}", f"--concurrency={self._concurrency}", "--without-mingle", "--without-gossip"]
        workers = [site.spawn("worker", [*celery, *options, f"-n{n}@%h"], _ROOT) for n in range(self._workers)]
        for worker in workers:
            worker.wait_until(lambda: "The worker is ready" in worker.log)  # noqa: B023
        bridge = site.spawn("bridge", [sys.executable, "-m", "tests.bench.baseline"], _ROOT)
        return [process.pid for process in (*workers, bridge)]


def baselines(*, for_slow_receivers=False):
    """The candidates, of which the best is taken for each workload."""
    if for_slow_receivers:
        return [Baseline("prefork", 1, 64), Baseline("threads", WORKERS, 64), Baseline("gevent", WORKERS, 100)]
    return [Baseline("prefork", 1, 4), Baseline("threads", WORKERS, 8), Baseline("gevent", WORKERS, 100)]
