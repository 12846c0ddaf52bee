"""Draining a backlog that waits in Kafka."""

from contextlib import closing

from tests.bench.contenders import Hooklane, baselines
from tests.bench.figures import US
from tests.bench.formats import as_cloudevent, avro_writer
from tests.bench.ground import SECRET
from tests.bench.meters import check_work, measure_drain, stored_bytes
from tests.bench.orders import encode, new_order, new_record
from tests.support.backlogs import store_delivered
from tests.support.registry import SchemaRegistry

_TRIAL_DELIVERIES = 1500
_ONE_KEY_EVENTS = 2000
_FORMAT_EVENTS = 50_000
_FRANCHISES_OF_A_PARTNER = 40

PLAIN_JSON, CLOUDEVENTS, AVRO = "formats: plain JSON", "formats: CloudEvents", "formats: Avro"
WITHOUT_PARTNERS, WITH_PARTNERS = "spread, without partners", "spread, with partners"

COMPARED = {
    "busy": {"events": 50_000, "franchises": 10},
    "fan-out": {"events": 2500, "franchises": 1, "each": 20},
    "spread": {"events": 50_000, "franchises": 5000},
    "receivers": {"events": 20_000, "franchises": 200, "manner": 200, "scheme": "https"},
}
_GROWN = {
    "50,000 subscriptions": {"events": 50_000, "franchises": 50_000},
    "500,000 events": {"events": 500_000, "franchises": 10},
    "a million stored": {"events": 50_000, "franchises": 10, "stored": 1_000_000},
}


class Workload:
    """Events go to the franchises in turn, and each to all of its franchise's subscriptions."""

    def __init__(self, ground, name, *, events, franchises, each=1, stored=0, **answer):
        self._ground, self.name, self._events, self._each, self._stored = ground, name, events, each, stored
        self._is_slow, self._topics, self._templates = "manner" in answer, {}, {}
        self._franchises = ground.receivers.franchises(franchises, each, **answer)

    def _orders(self, count):
        return (new_order(position, f"f-{position % len(self._franchises)}") for position in range(count))

    def _topic_of(self, count):
        if count not in self._topics:
            print(f"{self.name}: producing {count:,} events", flush=True)
            self._topics[count] = self._ground.topic(map(encode, self._orders(count)))
        return self._topics[count]

    def _new_database(self, contender):
        return contender.database_with(self._ground, self._franchises)

    def _template_of(self, contender):
        if contender.name not in self._templates:
            database = self._new_database(contender)
            if self._stored:
                print(f"{self.name}: storing {self._stored:,} deliveries", flush=True)
                store_delivered(database.url, self._stored)
            self._templates[contender.name] = database
        return self._templates[contender.name]

    def _part(self, share):
        return max(1, int(self._events * share))

    def _drain(self, contender, events):
        expected = events * self._each
        with self._ground.site(self._template_of(contender), self._topic_of(events)) as site:
            before = stored_bytes(site)
            measured = measure_drain(self._ground, site, contender.start(site), expected)
            check_work(self._ground, site, expected + self._stored)
            return measured | {"stored bytes": (stored_bytes(site) - before) / expected}

    def run(self, figures, contender, share=1):
        figures.add(self.name, contender.name, self._drain(contender, self._part(share)))

    def best_baseline(self, figures):
        events, speeds = min(self._events, _TRIAL_DELIVERIES // self._each), {}
        for candidate in baselines(for_slow_receivers=self._is_slow):
            speeds[candidate] = self._drain(candidate, events)["per second"]
            figures.add(f"{self.name} (trial)", str(candidate), {"per second": speeds[candidate]})
        return max(speeds, key=speeds.get)

    def run_peer(self, figures, peer, share):
        ground, events, topic = self._ground, self._part(share), self._ground.topic()
        with ground.site(ground.blank, topic) as site, peer.subscribed(site, topic, self._franchises):
            ground.produce(topic, map(peer.record_for, self._orders(events)))
            measured = measure_drain(ground, site, peer.start(site), events * self._each)
        del measured["worker MB"]  # Only our own processes' memory is read.
        figures.add(self.name, peer.name, measured)


class PartnersWorkload(Workload):
    """Each subscription takes "*", and its partner is granted franchises that no other has.

    So the same events reach the same subscriptions, in the same turn, as they do without partners.
    """

    def _orders(self, count):
        granted = len(self._franchises) * _FRANCHISES_OF_A_PARTNER
        return (new_order(position, f"f-{position % granted}") for position in range(count))

    def _new_database(self, _contender):
        count, partners, subscriptions = len(self._franchises), [], []
        print(f"{self.name}: creating {count:,} partners", flush=True)
        for place, (url,) in enumerate(self._franchises.values()):
            key, granted = f"p-{place}", [f"f-{place + turn * count}" for turn in range(_FRANCHISES_OF_A_PARTNER)]
            partners.append({"external_id": key, "name": key, "franchise_ids": granted, "allowed_events": ["order.*"]})
            subscription = {"external_id": key, "partner": key, "subscriber_name": key, "franchise_id": "*"}
            subscriptions.append(subscription | {"webhook_url": url, "events": ["order.*"], "secret": SECRET})
        return self._ground.database_with_file({"partners": partners, "subscriptions": subscriptions})


def _shape(options, name):
    shape = (COMPARED | _GROWN)[name]
    return shape | {key: options.scaled(shape[key]) for key in ("events", "stored") if key in shape}


def _workload(ground, options, name):
    return Workload(ground, name, **_shape(options, name))


def compare(name, ground, figures, options):
    workload = _workload(ground, options, name)
    baseline = None if options.alone else workload.best_baseline(figures)
    # A peer subscribes through its API, which takes too long for thousands.
    peers = [peer for peer in options.peers if peer.source == "kafka" and name != "spread"]
    for _ in range(options.rounds):
        for build in options.builds:
            workload.run(figures, build)
        if baseline:
            workload.run(figures, baseline, options.share)
        for peer in peers:
            workload.run_peer(figures, peer, options.share)


def spread_among_partners(ground, figures, options):
    shape = _shape(options, "spread")
    workloads = Workload(ground, WITHOUT_PARTNERS, **shape), PartnersWorkload(ground, WITH_PARTNERS, **shape)
    for _ in range(options.rounds):
        for workload in workloads:
            workload.run(figures, Hooklane())


def one_key(ground, figures, options):
    """Every event has the same ordering key, so each is sent only after the one before it."""
    events, franchises = options.scaled(_ONE_KEY_EVENTS), ground.receivers.franchises(1)
    records = (new_record(position, "f-0", order_id="the-only-key") for position in range(events))
    topic = ground.topic(records, partitions=1)
    for _ in range(options.rounds):
        for build in options.builds:
            with ground.site(build.database_with(ground, franchises, ordered=True), topic) as site:
                measured = measure_drain(ground, site, build.start(site), events)
                check_work(ground, site, events)
                assert not ground.receivers.ask("tally").out_of_order, "events arrived out of order"
                figures.add("one-key", build.name, measured)


def _drain_by_source(ground, template, topic, format, events, settings):
    with ground.site(template, topic) as site:
        site.settings |= settings
        (web,) = site.start("web")
        source = {"name": "Orders", "topic_pattern": topic, "format": format, "start_at": "earliest"}
        site.post("/internal/kafka-sources", source)
        web.stop()
        measured = measure_drain(ground, site, Hooklane().start(site), events)
        check_work(ground, site, events)
        return measured


def formats(ground, figures, options):
    """The busy workload, read by a Kafka source."""
    events, franchises = options.scaled(_FORMAT_EVENTS), ground.receivers.franchises(10)
    template = Hooklane().database_with(ground, franchises)
    with closing(SchemaRegistry()) as registry:
        rows = {
            PLAIN_JSON: (ground.topic(), "json", lambda order: {"value": encode(order)}),
            CLOUDEVENTS: (ground.topic(), "cloudevents", as_cloudevent),
            AVRO: (ground.topic(), "json", avro_writer(registry)),
        }
        for position in range(events):
            order = new_order(position, f"f-{position % len(franchises)}")
            for topic, _, write in rows.values():
                ground.producer.send(topic, **write(order))
        ground.producer.flush()
        for _ in range(options.rounds):
            for row, (topic, format, _) in rows.items():
                figures.add(row, US, _drain_by_source(ground, template, topic, format, events, registry.settings))


def grow(ground, figures, options):
    workloads = [_workload(ground, options, name) for name in _GROWN]
    for _ in range(options.rounds):
        for workload in workloads:
            workload.run(figures, Hooklane())
