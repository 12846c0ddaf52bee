"""What each delivery costs on disk, and what a cleanup gives back."""

from tests.bench.meters import check_work, measure_steady, stored_bytes, wal_position

_EVENTS = 100_000
_RATE = 1000
_TINY_RETENTION_DAYS = "0.000001"


def _run(ground, build, events):
    topic = ground.topic()
    with ground.site(build.database_with(ground, ground.receivers.franchises(10)), topic) as site:
        pids = build.start(site)
        empty, wal_before = stored_bytes(site), wal_position(site)
        measure_steady(ground, pids, topic, _RATE, events)
        check_work(ground, site, events)
        wal = wal_position(site) - wal_before
        grown = stored_bytes(site) - empty
        site.complete("cleanup", [*build.program, "cleanup"], WEBHOOK_ATTEMPTS_RETENTION_DAYS=_TINY_RETENTION_DAYS)
        left = stored_bytes(site) - empty
    return {
        "stored bytes": grown / events,
        "WAL bytes": wal / events,
        "MB before the cleanup": grown / 1e6,
        "MB after the cleanup": left / 1e6,
    }


def compare(ground, figures, options):
    for build in options.builds:
        figures.add("storage", build.name, _run(ground, build, options.scaled(_EVENTS)))
