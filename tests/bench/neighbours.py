"""How long healthy subscribers wait while their neighbours hang, fail, drain a backlog or flood a topic."""

import time
from typing import NamedTuple

from tests.bench.contenders import Hooklane
from tests.bench.figures import US
from tests.bench.meters import STALL_SECONDS, arrivals, read_waits, summarize_waits, time_steadily
from tests.bench.orders import new_record
from tests.support.backlogs import store_pending
from tests.support.waiting import wait_for

_RATE = 50
_EVENTS = 20 * _RATE
_EVENTS_OF_A_HANGING_TURN = 30 * _RATE
"""A turn lasts for six timeouts of the hanging sends."""
_WARM_UP_EVENTS = 6 * _RATE
"""Longer than a timeout, so that hanging subscriptions are known for what they are. `--scale` leaves it alone."""
_FIRST_NEIGHBOUR_HOST = 10
"""The healthy subscribers have the hosts before it."""
_COUNT_WAITING = """
    SELECT count(*) FROM webhook_deliveries WHERE state IN ('pending', 'retrying')
    AND subscription_id IN (SELECT id FROM webhook_subscriptions WHERE franchise_id LIKE 'neighbour-%')"""

_FLOOD_RECORDS = 200_000
_FLOODED_PARTITIONS = 3
_QUIET_PARTITION = 3
_QUIET_PAUSE_SECONDS = 0.2


class Neighbours(NamedTuple):
    subscriptions: int
    hosts: int
    manner: str
    queued: int


# By part, and then by row.
DISTURBANCES = {
    "hanging": {
        "50 hosts hang": Neighbours(50, hosts=50, manner="hang", queued=100_000),
        "500 hang on one host": Neighbours(500, hosts=1, manner="hang", queued=100_000),
    },
    "failing": {"200 answer 503": Neighbours(200, hosts=200, manner="fail", queued=100_000)},
    "draining": {"200 drain a backlog": Neighbours(200, hosts=200, manner="untimed", queued=250_000)},
}


def _database_beside(ground, neighbours, queued):
    franchises = ground.receivers.franchises(10)
    for n in range(neighbours.subscriptions):
        host = _FIRST_NEIGHBOUR_HOST + n % neighbours.hosts
        franchises[f"neighbour-{n}"] = [ground.receivers.url(n, host, neighbours.manner)]
    database = ground.database_with(franchises)
    store_pending(database.url, queued, franchises="neighbour-%")
    return database


class _Turn(NamedTuple):
    waits: list
    seconds: float
    neighbours_requests: int
    backlog_left: int


def _take_turn(ground, template, events):
    topic = ground.topic()
    with ground.site(template, topic) as site:
        Hooklane().start(site)
        site.sweep()
        time_steadily(ground, topic, _RATE, _WARM_UP_EVENTS)
        started_at = time.monotonic()
        waits = time_steadily(ground, topic, _RATE, events)
        seconds, requests = time.monotonic() - started_at, ground.receivers.ask("tally").untimed
        return _Turn(waits, seconds, requests, site.sql(_COUNT_WAITING)[0]["count"])


def _summarize(*turns):
    waits, seconds = [wait for turn in turns for wait in turn.waits], sum(turn.seconds for turn in turns)
    return summarize_waits(waits) | {
        "samples": len(waits),
        "neighbours' requests per second": sum(turn.neighbours_requests for turn in turns) / seconds,
        "neighbours' backlog left": min(turn.backlog_left for turn in turns),
    }


def _templates_of(part, ground, options):
    templates = {f"{part}: undisturbed": ground.database_with(ground.receivers.franchises(10))}
    for row, neighbours in DISTURBANCES[part].items():
        templates[row] = _database_beside(ground, neighbours, options.scaled(neighbours.queued))
    return templates


def compare(part, ground, figures, options):
    templates = _templates_of(part, ground, options)
    for _ in range(options.rounds):
        for row, template in templates.items():
            figures.add(row, US, _summarize(_take_turn(ground, template, options.scaled(_EVENTS))))


def compare_hanging(ground, figures, options):
    """Each row has two turns, whatever `--rounds` says, and its p99 is taken over the samples of both.

    The second turns run in reverse order, so that a machine which slows down or speeds up favours no row.
    """
    templates, events = _templates_of("hanging", ground, options), options.scaled(_EVENTS_OF_A_HANGING_TURN)
    first_turns = {row: _take_turn(ground, template, events) for row, template in templates.items()}
    for row, template in reversed(templates.items()):
        figures.add(row, US, _summarize(first_turns[row], _take_turn(ground, template, events)))


def _produce_flood(ground, topic, franchises, records):
    for partition in range(_FLOODED_PARTITIONS):
        positions = range(partition, records, _FLOODED_PARTITIONS)
        ground.produce(topic, (new_record(n, franchises[n % len(franchises)]) for n in positions), partition)


def _produce_quietly(ground, topic, flood_records):
    """Until the whole flood is delivered. Returns how many records it produced."""
    produced, delivered, progressed_at = 0, 0, time.monotonic()
    while delivered < flood_records:
        ground.produce(topic, [new_record(produced, "f-0", time.time())], _QUIET_PARTITION)
        produced += 1
        time.sleep(_QUIET_PAUSE_SECONDS)
        tally = ground.receivers.ask("tally")
        if tally.untimed > delivered:
            delivered, progressed_at = tally.untimed, time.monotonic()
        assert time.monotonic() - progressed_at < STALL_SECONDS, f"the flood stalled at {delivered:,}"
    return produced


def flood(ground, figures, options):
    """The flood is all in Kafka before the bridge starts. A quiet franchise has the topic's last partition."""
    flooded = ground.receivers.franchises(10, prefix="neighbour", manner="untimed")
    database = ground.database_with(ground.receivers.franchises(1) | flooded)
    topic, records = ground.topic(partitions=_QUIET_PARTITION + 1), options.scaled(_FLOOD_RECORDS)
    _produce_flood(ground, topic, list(flooded), records)
    with ground.site(database, topic) as site:
        Hooklane().start(site)
        wait_for(lambda: ground.receivers.ask("tally").untimed, STALL_SECONDS, "the flood to begin")
        started_at = time.monotonic()
        quiet_records = _produce_quietly(ground, topic, records)
        pace = records / (time.monotonic() - started_at)
        list(arrivals(ground.receivers, quiet_records))
        figures.add("flood", US, read_waits(ground.receivers) | {"neighbours' requests per second": pace})
