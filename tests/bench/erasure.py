"""One erasure that reads a million events to erase one, and another that erases them all, beside live deliveries."""

import time

from tests.bench.contenders import Hooklane
from tests.bench.figures import US
from tests.bench.meters import measure_steady
from tests.support.backlogs import store_delivered

UNDISTURBED = "erasure: undisturbed"
FILTERS = {"erasure of one": "data.number == `1000000001`", "erasure of all": "data.number > `1000000000`"}
"""The stored events' numbers begin at a billion, so the live ones are left alone."""

_STORED = 1_000_000
_RATE = 50
_TIMED_EVENTS = 20 * _RATE
_LONGEST_SECONDS = 1800


def _erase(site, time_live_events, condition):
    started_at = time.monotonic()
    path = f"/internal/erasures/{site.post('/internal/erasures', {'filter': condition})['id']}"
    measured = time_live_events()
    assert site.get(path)["state"] == "running", "it ended before the live deliveries were timed"
    while site.get(path)["state"] == "running":
        assert time.monotonic() - started_at < _LONGEST_SECONDS
        time.sleep(1)
    return measured | {"seconds": time.monotonic() - started_at, "erased": site.get(path)["events_erased"]}


def measure(ground, figures, options):
    database, topic = ground.database_with(ground.receivers.franchises(10)), ground.topic()
    store_delivered(database.url, options.scaled(_STORED))
    with ground.site(database, topic) as site:
        site.start("web")
        pids = Hooklane().start(site)

        def time_live_events():
            waits = measure_steady(ground, pids, topic, _RATE, options.scaled(_TIMED_EVENTS))
            return {name: waits[name] for name in ("median ms", "p99 ms")}

        time_live_events()  # Warms up.
        figures.add(UNDISTURBED, US, time_live_events())
        for row, condition in FILTERS.items():
            figures.add(row, US, _erase(site, time_live_events, condition))
