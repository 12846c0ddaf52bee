"""Draining one subscription's waiting deliveries, singly and in batches of 100."""

from tests.bench.figures import US
from tests.bench.meters import CpuMeter, arrivals, check_work
from tests.support.backlogs import store_pending

SINGLY, IN_BATCHES = "backlog, singly", "backlog, in batches"
SLOW_SINGLY, SLOW_IN_BATCHES = "200 ms, singly", "200 ms, in batches"

_BATCH = {"max_events": 100, "max_bytes": 2**20, "max_wait_seconds": 1}
_EVENTS = 100_000
_SLOW_REQUESTS = 50


def _drain(ground, count, manner, **settings):
    database = ground.database_with(ground.receivers.franchises(1, manner=manner), **settings)
    store_pending(database.url, count)
    with ground.site(database) as site:
        pids = [process.pid for process in site.start("worker", "beat")]
        meter = CpuMeter(own=pids, postgres=[ground.postgres.pid], receiver=[ground.receivers.pid])
        *_, tally = arrivals(ground.receivers, count)
        check_work(ground, site, count)
        return {"per second": count / (tally.last_at - tally.first_at), **meter.ms_for_each(count)}


def compare(ground, figures, options):
    """The slow receiver gets as many requests either way, so that both rates leave out the same last answer."""
    events, requests = options.scaled(_EVENTS), max(3, options.scaled(_SLOW_REQUESTS))
    for _ in range(options.rounds):
        figures.add(SINGLY, US, _drain(ground, events, 0))
        figures.add(IN_BATCHES, US, _drain(ground, events, 0, batch=_BATCH))
        figures.add(SLOW_SINGLY, US, _drain(ground, requests, 200, max_concurrency=1))
        figures.add(SLOW_IN_BATCHES, US, _drain(ground, 100 * requests, 200, max_concurrency=1, batch=_BATCH))
