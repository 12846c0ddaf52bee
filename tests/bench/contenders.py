"""Who is measured, apart from the peers.

`database_with` makes a database with these subscriptions. `start` runs what a workload from Kafka needs, with the
reader of Kafka last, and returns every process's id. `serve` runs what a workload by HTTP needs.
"""

import sys
from pathlib import Path

from tests.bench.figures import PLAIN, US
from tests.bench.ground import SECRET
from tests.bench.installation import OUR_PROGRAM
from tests.bench.publisher import Api
from tests.support.site import run_sql

ROOT = Path(__file__).parents[2]
WORKERS = 2

_SUBSCRIBE_BASELINE = """
    INSERT INTO subscriptions (franchise_id, url, events, secret)
    SELECT franchise, url, '{order.*}', %s FROM unnest(%s, %s) AS wanted(franchise, url);
    ANALYZE subscriptions"""


class Hooklane:
    """This checkout, or a release."""

    def __init__(self, name=US, program=OUR_PROGRAM, web_workers=2, workers=WORKERS):
        self.name, self.program, self._web_workers, self._workers = name, program, web_workers, workers

    def database_with(self, ground, franchises, **settings):
        return ground.database_with(franchises, self.program, **settings)

    def start(self, site):
        return [process.pid for process in site.start(*["worker"] * self._workers, "beat") + site.start("bridge")]

    def serve(self, site, _franchises):
        site.start(f"web --workers {self._web_workers}", *["worker"] * self._workers, "beat")
        return Api(site.url, {"X-Service-Token": site.settings["SERVICE_TOKEN"]}, self._request_for)

    def _request_for(self, order):
        event = {"type": "order.paid", "franchise_id": order["franchise_id"], "source_event_id": order["event_id"]}
        return "/internal/events", event | {"data": order}


class Baseline:
    name = PLAIN

    def __init__(self, pool, workers, concurrency, prefetch):
        self._pool, self._workers, self._concurrency, self._prefetch = pool, workers, concurrency, prefetch

    def __str__(self):
        return f"{self._pool}, {self._workers} × {self._concurrency}"

    def database_with(self, ground, franchises):
        database = ground.copy(ground.blank)
        run_sql(database.url, Path(__file__).with_name("baseline.sql").read_text())
        owners = [franchise for franchise, urls in franchises.items() for _ in urls]
        all_urls = [url for urls in franchises.values() for url in urls]
        run_sql(database.url, _SUBSCRIBE_BASELINE, [SECRET, owners, all_urls])
        return database

    def start(self, site):
        command = [sys.executable, "-m", "celery", "-q", "-A", "tests.bench.baseline", "worker"]
        command += [f"--pool={self._pool}", f"--concurrency={self._concurrency}"]
        command += [f"--prefetch-multiplier={self._prefetch}"]
        command += ["--without-mingle", "--without-gossip", "--without-heartbeat"]
        workers = [site.spawn("worker", [*command, f"-n{n}@%h"], ROOT) for n in range(self._workers)]
        for worker in workers:
            worker.wait_until(lambda: "The worker is ready" in worker.log)  # noqa: B023
        bridge = site.spawn("bridge", [sys.executable, "-m", "tests.bench.baseline"], ROOT)
        return [process.pid for process in (*workers, bridge)]


def baselines(*, for_slow_receivers=False):
    """The candidates, of which the best is taken for each workload."""
    greenlets = Baseline("gevent", WORKERS, 100, prefetch=4)
    if for_slow_receivers:
        return [Baseline("threads", WORKERS, 64, prefetch=8), greenlets]
    return [Baseline("prefork", 1, 4, prefetch=16), Baseline("threads", WORKERS, 8, prefetch=64), greenlets]
