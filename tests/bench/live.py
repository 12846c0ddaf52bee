"""Live traffic by HTTP, with one event in each request."""

import time
from typing import NamedTuple

from tests.bench.contenders import Hooklane
from tests.bench.meters import arrivals, check_work, machine_cpu_seconds, read_waits
from tests.bench.orders import new_order
from tests.bench.publisher import Publisher

_WARM_UP_EVENTS = 60
_SETTLING_SECONDS = 2.5
"""A dispatcher may log an attempt well after it is sent, and that work counts too."""


class Workload(NamedTuple):
    events: int
    franchises: int
    each: int = 1
    """Subscriptions of each franchise."""
    rate: int | None = None


WORKLOADS = {
    "live-busy": Workload(6000, franchises=10),
    "live-fan-out": Workload(750, franchises=1, each=20),
    "live-calm": Workload(500, franchises=10, rate=50),
}


def _measure(ground, api, workload):
    orders = (new_order(position, f"f-{position % workload.franchises}") for position in range(workload.events))
    publisher, deliveries = Publisher(api, orders, workload.rate), workload.events * workload.each
    ground.receivers.ask("reset")
    cpu_before = machine_cpu_seconds()
    publisher.run()
    accepting_seconds = time.time() - publisher.started_at
    *_, tally = arrivals(ground.receivers, deliveries)
    time.sleep(_SETTLING_SECONDS)
    return {
        "per second": deliveries / (tally.last_at - publisher.started_at),
        "accepted per second": workload.events / accepting_seconds,
        "machine cpu ms": (machine_cpu_seconds() - cpu_before) * 1000 / deliveries,
        **read_waits(ground.receivers),
        "refusals": publisher.refusals,
        "repeated": tally.repeated,
    }


def _run(ground, contender, workload):
    franchises = ground.receivers.franchises(workload.franchises, workload.each)
    with ground.site(contender.database_with(ground, franchises)) as site:
        api = contender.serve(site, franchises)
        _measure(ground, api, workload._replace(events=_WARM_UP_EVENTS, rate=None))
        measured = _measure(ground, api, workload)
        if isinstance(contender, Hooklane):
            check_work(ground, site, (_WARM_UP_EVENTS + workload.events) * workload.each)
        return measured


def compare(name, ground, figures, options):
    workload = WORKLOADS[name]._replace(events=options.scaled(WORKLOADS[name].events))
    peers = [peer for peer in options.peers if peer.source == "http"]
    for _ in range(options.rounds):
        for contender in options.builds + peers:
            figures.add(name, contender.name, _run(ground, contender, workload))
