"""Live deliveries beside two erasures of a million stored events: one that only reads them, and one that erases them.

Each erasure is stopped once enough deliveries are timed, so its time for the whole million is projected from its pace.
"""

import time

from tests.bench.contenders import Hooklane
from tests.bench.figures import US
from tests.bench.meters import summarize_waits, time_steadily
from tests.support.backlogs import store_delivered

UNDISTURBED = "erasure: undisturbed"
FILTERS = {"erasure of one": "data.number == `1000000001`", "erasure of all": "data.number > `1000000000`"}
"""The stored events' numbers begin at a billion, so the live ones are left alone."""

_STORED = 1_000_000
_RATE = 50
_WARM_UP_EVENTS = 3 * _RATE
_TIMED_EVENTS = 3000
_STOP_ERASURE = "DELETE FROM webhook_erasures RETURNING events_scanned, events_erased, finished_at"


def _time_beside_erasure(ground, site, topic, condition, events):
    started_at = time.monotonic()
    site.post("/internal/erasures", {"filter": condition})
    waits = time_steadily(ground, topic, _RATE, events)
    (erasure,) = site.sql(_STOP_ERASURE)
    assert erasure["finished_at"] is None, "the erasure ended before the live deliveries were timed"
    return summarize_waits(waits) | {
        "samples": len(waits),
        "projected seconds for a million": (time.monotonic() - started_at) * _STORED / erasure["events_scanned"],
        "erased": erasure["events_erased"],
    }


def measure(ground, figures, options):
    """Half of the undisturbed samples are taken before each erasure. None follow the last, which leaves a vacuum."""
    database, topic = ground.database_with(ground.receivers.franchises(10)), ground.topic()
    store_delivered(database.url, options.scaled(_STORED))
    events, undisturbed = options.scaled(_TIMED_EVENTS), []
    with ground.site(database, topic) as site:
        site.start("web")
        Hooklane().start(site)
        time_steadily(ground, topic, _RATE, _WARM_UP_EVENTS)
        for row, condition in FILTERS.items():
            undisturbed += time_steadily(ground, topic, _RATE, max(1, events // len(FILTERS)))
            figures.add(row, US, _time_beside_erasure(ground, site, topic, condition, events))
    figures.add(UNDISTURBED, US, summarize_waits(undisturbed) | {"samples": len(undisturbed)})
