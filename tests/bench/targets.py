"""What the figures must be. A target is judged only in a run that measured both of its sides."""

import math
from typing import NamedTuple

from tests.bench.batches import IN_BATCHES, SINGLY, SLOW_IN_BATCHES, SLOW_SINGLY
from tests.bench.ceilings import OUR_LOOP, RELEASE_LOOP
from tests.bench.chores import APPLY_RUNS
from tests.bench.erasure import FILTERS, UNDISTURBED
from tests.bench.figures import PLAIN, RELEASE, US
from tests.bench.footprint import IDLE_PARTS
from tests.bench.neighbours import DISTURBANCES
from tests.bench.peers.outpost import Outpost
from tests.bench.peers.svix import Svix
from tests.bench.pulling import MANY_WAIT, NOBODY_WAITS, PULLED, SENT_SINGLY
from tests.bench.queues import CROWDS, TO_KAFKA, TO_WEBHOOKS
from tests.bench.tenants import ACTIONS, FEW, MANY
from tests.bench.throughput import AVRO, CLOUDEVENTS, COMPARED, PLAIN_JSON, WITH_PARTNERS, WITHOUT_PARTNERS

_SPEED, _MEDIAN, _P99 = "per second", "median ms", "p99 ms"
_GROWN_FROM = {"50,000 subscriptions": "spread", "500,000 events": "busy", "a million stored": "busy"}


class Target(NamedTuple):
    figure: tuple
    """Its row, contender and name."""
    against: tuple | None = None
    """The figure that it is divided by."""
    least: float = -math.inf
    most: float = math.inf

    def allows(self, result):
        return self.least <= result <= self.most

    def describe(self):
        if math.isfinite(self.least):
            return f"{self.least:,} or more"
        return f"{self.most:,} or less" if math.isfinite(self.most) else "none"


def _ours(row, name, **bounds):
    return Target((row, US, name), **bounds)


def _against_contender(contender, row, name, **bounds):
    return Target((row, US, name), (row, contender, name), **bounds)


def _against_row(other_row, row, name, **bounds):
    return Target((row, US, name), (other_row, US, name), **bounds)


TARGETS = [
    # Live, by HTTP
    *(_against_contender(peer.name, "live-busy", _SPEED, least=1) for peer in (Svix, Outpost)),
    *(_against_contender(peer.name, "live-fan-out", _SPEED, least=1.25) for peer in (Svix, Outpost)),
    _against_contender(Svix.name, "live-fan-out", _MEDIAN, most=1),
    _against_contender(Svix.name, "live-calm", _MEDIAN, most=1.5),
    _against_contender(Svix.name, "live-calm", _P99, most=1.5),
    _against_contender(Svix.name, "live-calm", "machine cpu ms", most=1.25),
    # Live, by Kafka
    _against_contender(PLAIN, "kafka-50", _MEDIAN, most=1),
    _against_contender(PLAIN, "kafka-50", _P99, most=1.5),
    _against_row("snapshot, minute 01", "snapshot, minute 10", _MEDIAN, most=1.5),
    # From a backlog
    _against_contender(PLAIN, "busy", _SPEED, least=5),
    _against_contender(PLAIN, "fan-out", _SPEED, least=6),
    _against_contender(PLAIN, "spread", _SPEED, least=2.5),
    _against_contender(PLAIN, "receivers", _SPEED, least=3),
    *(_against_contender(RELEASE, row, _SPEED, least=0.95) for row in COMPARED),
    _against_row(TO_WEBHOOKS, TO_KAFKA, _SPEED, least=1),
    _against_row(SINGLY, IN_BATCHES, _SPEED, least=3),
    _against_row(SLOW_SINGLY, SLOW_IN_BATCHES, _SPEED, least=80),
    _ours("busy", _SPEED, against=("ceiling", OUR_LOOP, _SPEED), least=0.55),
    _ours("busy", _SPEED, against=("ceiling", RELEASE_LOOP, _SPEED)),
    *(_against_row(base, row, _SPEED, least=0.8) for row, base in _GROWN_FROM.items()),
    *(_against_row(base, row, "worker MB", most=1.3) for row, base in _GROWN_FROM.items()),
    _against_row(WITHOUT_PARTNERS, WITH_PARTNERS, _SPEED, least=0.9),
    _against_row("none held", "100,000 held", _SPEED, least=0.8),
    *(_against_row(PLAIN_JSON, row, _SPEED, least=0.7) for row in (CLOUDEVENTS, AVRO)),
    # Pulling
    _against_row(SENT_SINGLY, PULLED, _SPEED, least=1),
    *(_against_row(NOBODY_WAITS, MANY_WAIT, f"{request} {_MEDIAN}", most=1.2) for request in ("publish", "read")),
    _ours(MANY_WAIT, f"arrival {_P99}", most=100),
    _ours(MANY_WAIT, "database connections", most=50),
    # Beside neighbours
    *(_against_row("hanging: undisturbed", row, _P99, most=2) for row in DISTURBANCES["hanging"]),
    _against_row("failing: undisturbed", "200 answer 503", _MEDIAN, most=2),
    _against_row("failing: undisturbed", "200 answer 503", _P99, most=3),
    _against_row("draining: undisturbed", "200 drain a backlog", _MEDIAN, most=2),
    _against_row("draining: undisturbed", "200 drain a backlog", _P99, most=3),
    *(_against_row(UNDISTURBED, row, name, most=2) for row in FILTERS for name in (_MEDIAN, _P99)),
    # Neighbours that were never served, or were done early, would have disturbed nobody.
    *(
        _ours(row, name, least=1)
        for rows in DISTURBANCES.values()
        for row in rows
        for name in ("neighbours' requests per second", "neighbours' backlog left")
    ),
    _ours("flood", "most ms", most=1000),
    # Memory and disk
    *(_ours(row, "peak MB", most=250) for row in ("crowd-kafka", "crowd-outbox")),
    *(_ours(row, "peak MB", most=250) for row in ("a million waiting", "2,000 of 1 MB waiting")),
    *(_ours(row, "peak MB", most=250) for row in CROWDS.values()),
    # This is one origin's share of WORKER_MAX_SOCKETS. Only a slow server, as moto is, comes near it.
    *(_ours(row, "connections", most=600) for row in CROWDS.values()),
    *(Target(("idle", part, "largest process MB"), most=100) for part in IDLE_PARTS),
    _ours("storage", "stored bytes", most=1400),
    _ours("storage", "MB after the cleanup", against=("storage", US, "MB before the cleanup"), most=0.1),
    # Commands
    *(_ours(f"apply, {outcome}", "seconds", most=60) for outcome in APPLY_RUNS),
    # Many tenants
    *(_ours(MANY, action, against=(FEW, US, action), most=2) for action in ACTIONS),
]
