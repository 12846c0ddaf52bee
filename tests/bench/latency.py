"""From the producer's send to the receiver's read, at a steady 50 events a second."""

import statistics
import time

from tests.bench.contenders import Hooklane, baselines
from tests.bench.meters import arrivals, worker_mb
from tests.support.backlogs import store_pending

_RATE = 50
_FRANCHISES = [f"f-{n}" for n in range(10)]
_WARM_UP_EVENTS = 6 * _RATE
"""Longer than a timeout, so that hanging subscriptions are known for what they are."""


def healthy(ground):
    return {franchise: [ground.receivers.url(n, n)] for n, franchise in enumerate(_FRANCHISES)}


def measure(ground, site, topic, events):
    for count in (_WARM_UP_EVENTS, events):
        ground.receivers.ask("reset")
        ground.produce_steadily(topic, _FRANCHISES, _RATE, count)
        list(arrivals(ground.receivers, count))
    cuts = statistics.quantiles(ground.receivers.ask("latencies"), n=100)
    return {"median ms": cuts[49] * 1000, "p99 ms": cuts[98] * 1000, "worker MB": worker_mb(site)}


def _run(ground, template, contender, events):
    topic = ground.topic()
    with ground.site(template, topic) as site:
        contender.start(site)
        site.celery().send_task("hooklane.sweep", queue="hooklane.maintenance")
        time.sleep(1)
        return measure(ground, site, topic, events)


def _with_hanging(ground, subscriptions, hosts, queued):
    urls = {f"hang-{n}": [ground.receivers.url(n, 100 + n % hosts, "hang")] for n in range(subscriptions)}
    database = ground.database_with(healthy(ground) | urls)
    store_pending(ground.postgres.url_for(database), queued, franchises="hang-%")
    return database


def compare(ground, figures, options):
    calm, events, queued = ground.database_with(healthy(ground)), options.scaled(1500), options.scaled(100_000)
    runs = [
        ("latency", calm, Hooklane()),
        ("50 hosts hang", _with_hanging(ground, 50, 50, queued), Hooklane()),
        ("500 hang on one host", _with_hanging(ground, 500, 1, queued), Hooklane()),
    ]
    if not options.alone:
        trials = {candidate: _run(ground, calm, candidate, events // 5) for candidate in baselines()}
        for candidate, measured in trials.items():
            figures.add("latency (trial)", str(candidate), measured)
        runs.insert(1, ("latency", calm, min(trials, key=lambda candidate: trials[candidate]["median ms"])))
    for _ in range(options.rounds):
        for row, template, contender in runs:
            figures.add(row, contender.name, _run(ground, template, contender, events))
