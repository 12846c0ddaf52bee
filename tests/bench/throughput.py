"""Draining a backlog that waits in Kafka."""

from contextlib import closing
from functools import cached_property

from tests.bench.contenders import Hooklane, baselines
from tests.bench.ground import order
from tests.bench.meters import check_work, measure_drain
from tests.support.backlogs import store_delivered

_TRIAL_DELIVERIES = 3000
_STORED_BYTES = """
    SELECT sum(pg_total_relation_size(name::regclass))::float8 AS bytes
    FROM unnest(ARRAY['webhook_events', 'webhook_deliveries', 'webhook_delivery_attempts']) AS name"""


class Workload:
    """Events go to the franchises in turn, and each to all of its franchise's subscriptions."""

    def __init__(self, ground, name, *, events, franchises, each=1, stored=0, **receiver):
        self._ground, self.name, self._events, self._each, self._stored = ground, name, events, each, stored
        self._is_slow, self._topics = "wait" in receiver, {}
        url = ground.receivers.url
        self._franchises = {
            f"f-{f}": [url(n, n, **receiver) for n in range(f * each, (f + 1) * each)] for f in range(franchises)
        }

    def _orders(self, count):
        for position in range(count):
            franchise = f"f-{position % len(self._franchises)}"
            yield franchise, order(position, franchise)

    def _topic_of(self, count):
        if count not in self._topics:
            print(f"{self.name}: producing {count:,} events", flush=True)
            self._topics[count] = self._ground.topic(record for _, record in self._orders(count))
        return self._topics[count]

    def _part(self, share):
        return max(1, int(self._events * share))

    @cached_property
    def _template(self):
        database = self._ground.database_with(self._franchises)
        if self._stored:
            print(f"{self.name}: storing {self._stored:,} deliveries", flush=True)
            store_delivered(self._ground.postgres.url_for(database), self._stored)
        return database

    def _drain(self, contender, events):
        expected = events * self._each
        with self._ground.site(self._template, self._topic_of(events)) as site:
            before = site.sql(_STORED_BYTES)[0]["bytes"]
            measured = measure_drain(self._ground, site, contender.start(site), expected)
            check_work(self._ground, site, expected + self._stored)
            return measured | {"stored bytes": (site.sql(_STORED_BYTES)[0]["bytes"] - before) / expected}

    def run(self, figures, contender, share=1):
        figures.add(self.name, contender.name, self._drain(contender, self._part(share)))

    def best_baseline(self, figures):
        events, speeds = min(self._events, _TRIAL_DELIVERIES // self._each), {}
        for candidate in baselines(for_slow_receivers=self._is_slow):
            speeds[candidate] = self._drain(candidate, events)["per second"]
            figures.add(f"{self.name} (trial)", str(candidate), {"per second": speeds[candidate]})
        return max(speeds, key=speeds.get)

    def run_peer(self, figures, peer_class, share):
        ground, events = self._ground, self._part(share)
        with ground.site("template1") as site:
            topic, addresses = ground.topic(), (site.settings["DATABASE_URL"], ground.redis.url, ground.kafka.url)
            peer = peer_class(*addresses, topic, self._franchises, ground.receivers.ca_file, site.folder)
            peer.close = peer.stop
            with closing(peer):
                peer.prepare()
                ground.produce(topic, (peer.record(*pair) for pair in self._orders(events)))
                measured = measure_drain(ground, site, peer.start(), events * self._each)
                del measured["worker MB"]  # Only our own processes' memory is read.
                figures.add(self.name, peer.name, measured)


_COMPARED = {
    "busy": {"events": 50_000, "franchises": 10},
    "fan-out": {"events": 2500, "franchises": 1, "each": 20},
    "spread": {"events": 50_000, "franchises": 5000},
    "receivers": {"events": 20_000, "franchises": 200, "wait": 200, "scheme": "https"},
}
_GROWN = {
    "50,000 subscriptions": {"events": 50_000, "franchises": 50_000},
    "500,000 events": {"events": 500_000, "franchises": 10},
    "a million stored": {"events": 50_000, "franchises": 10, "stored": 1_000_000},
}


def _workload(ground, options, name):
    shape = (_COMPARED | _GROWN)[name]
    return Workload(
        ground, name, **shape | {key: options.scaled(shape[key]) for key in shape.keys() & {"events", "stored"}}
    )


def compare(name, ground, figures, options):
    workload = _workload(ground, options, name)
    baseline = None if options.alone else workload.best_baseline(figures)
    for _ in range(options.rounds):
        workload.run(figures, Hooklane())
        if baseline:
            workload.run(figures, baseline, options.share)
        if options.peer and name != "spread":
            workload.run_peer(figures, options.peer, options.share)


def grow(ground, figures, options):
    workloads = [_workload(ground, options, name) for name in _GROWN]
    for _ in range(options.rounds):
        for workload in workloads:
            workload.run(figures, Hooklane())
