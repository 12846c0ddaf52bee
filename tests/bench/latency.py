"""Live traffic by Kafka, at a steady rate: the wait from the producer to the receiver, and each event's CPU."""

from tests.bench.contenders import Hooklane, baselines
from tests.bench.figures import US
from tests.bench.meters import measure_steady

_WARM_UP_SECONDS = 2
_SECONDS = 20
_TRIAL_SECONDS = 3

_SNAPSHOT_RATE = 200
_SNAPSHOT_MINUTES = 10
_TAKE_SNAPSHOT = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1"
_FIND_SNAPSHOT = "SELECT 1 FROM pg_stat_activity WHERE query = %s AND backend_xmin IS NOT NULL"


def _run(ground, contender, rate, events):
    topic = ground.topic()
    with ground.site(contender.database_with(ground, ground.receivers.franchises(10)), topic) as site:
        pids = contender.start(site)
        measure_steady(ground, pids, topic, rate, rate * _WARM_UP_SECONDS)
        return measure_steady(ground, pids, topic, rate, events)


def _best_baseline(ground, figures, row, rate):
    medians = {}
    for candidate in baselines():
        medians[candidate] = _run(ground, candidate, rate, rate * _TRIAL_SECONDS)["median ms"]
        figures.add(f"{row} (trial)", str(candidate), {"median ms": medians[candidate]})
    return min(medians, key=medians.get)


def compare(rate, ground, figures, options, *, with_baseline):
    row, contenders = f"kafka-{rate}", list(options.builds)
    if with_baseline and not options.alone:
        contenders.append(_best_baseline(ground, figures, row, rate))
    for _ in range(options.rounds):
        for contender in contenders:
            figures.add(row, contender.name, _run(ground, contender, rate, options.scaled(rate * _SECONDS)))


def under_a_snapshot(ground, figures, options):
    """While another connection holds a snapshot, as `pg_dump` does, PostgreSQL can remove no dead row."""
    topic, events_in_a_minute = ground.topic(), options.scaled(_SNAPSHOT_RATE * 60)
    with ground.site(ground.database_with(ground.receivers.franchises(10)), topic) as site:
        pids = Hooklane().start(site)
        measure_steady(ground, pids, topic, _SNAPSHOT_RATE, _SNAPSHOT_RATE * _WARM_UP_SECONDS)
        with site.holding(_TAKE_SNAPSHOT):
            for minute in range(1, _SNAPSHOT_MINUTES + 1):
                measured = measure_steady(ground, pids, topic, _SNAPSHOT_RATE, events_in_a_minute)
                shown = {name: measured[name] for name in ("median ms", "p99 ms", "postgres ms")}
                figures.add(f"snapshot, minute {minute:02}", US, shown)
            assert site.sql(_FIND_SNAPSHOT, [_TAKE_SNAPSHOT]), "the snapshot was not held to the end"
