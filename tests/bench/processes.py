"""What more processes cost PostgreSQL: one steady load by HTTP, served by 1, 2, 4 and 8 workers and web processes."""

import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from app.edges.embedded.orphans import family_of
from tests.bench.contenders import Hooklane
from tests.bench.figures import US
from tests.bench.meters import arrivals, check_work, read_waits, wal_position
from tests.bench.orders import new_order
from tests.bench.publisher import Publisher
from tests.bench.waits import WaitSampler
from tests.support.site import run_sql
from tests.support.waiting import wait_for

ROWS = {count: f"processes: {count} of each" for count in (1, 2, 4, 8)}

_RATE = 150
_SUBSCRIPTIONS = 40
_WARM_UP_EVENTS = 3 * _RATE
_EVENTS = 12 * _RATE
_SETTLING_SECONDS = 2
_IDLE_SECONDS = 8
_CONNECTIONS = "SELECT count(*) FROM pg_stat_activity WHERE datname = %s AND backend_type = 'client backend'"
_TRANSACTIONS = "SELECT xact_commit + xact_rollback AS count FROM pg_stat_database WHERE datname = %s"
_NEXT_TRANSACTION_ID = "SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint AS id"
_HOLDERS = "SELECT count(DISTINCT lease_owner) FROM webhook_lanes"


def _count(ground, site, statement):
    """The statement runs in another database, so that it does not count itself."""
    return run_sql(ground.postgres.url, statement, [site.database.name])[0]["count"]


def _postgres_cpu_ms(ground, without_pid=None):
    """`schedstat` counts nanoseconds. The usual hundredths of a second would hide what an idle session uses."""
    ended = psutil.Process(ground.postgres.pid).cpu_times()
    total = (ended.children_user + ended.children_system) * 1000
    for process in family_of(ground.postgres.pid):
        if process.pid != without_pid:
            with suppress(FileNotFoundError, ProcessLookupError):
                total += int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e6
    return total


def _measure_idle(ground, site, seconds):
    time.sleep(_SETTLING_SECONDS)
    before = _postgres_cpu_ms(ground)
    time.sleep(seconds)
    return {
        "idle postgres ms a second": (_postgres_cpu_ms(ground) - before) / seconds,
        "idle connections": _count(ground, site, _CONNECTIONS),
    }


def _deliver(ground, api, events):
    ground.receivers.ask("reset")
    Publisher(api, (new_order(position, f"f-{position % _SUBSCRIPTIONS}") for position in range(events)), _RATE).run()
    list(arrivals(ground.receivers, events))


def _read_totals(ground, site, sampler):
    return {
        "postgres ms": _postgres_cpu_ms(ground, without_pid=sampler.backend_pid),
        "WAL bytes": wal_position(site),
        "writing transactions": site.sql(_NEXT_TRANSACTION_ID)[0]["id"],
    }


def _measure_load(ground, site, api, events):
    with closing(WaitSampler(ground.postgres.url, site)) as sampler:
        before = _read_totals(ground, site, sampler)
        waited = sampler.seconds_waited_during(lambda: _deliver(ground, api, events))
        after = _read_totals(ground, site, sampler)
    return {
        **{name: (after[name] - before[name]) / events for name in before},
        **{f"{kind} wait ms": seconds * 1000 / events for kind, seconds in waited.items()},
        "connections": _count(ground, site, _CONNECTIONS),
        "workers with lanes": site.sql(_HOLDERS)[0]["count"],
        **read_waits(ground.receivers),
    }


def _run(ground, template, franchises, count, options):
    warm_up_events, events = options.scaled(_WARM_UP_EVENTS), options.scaled(_EVENTS)
    with ground.site(template) as site:
        api = Hooklane(web_workers=count, workers=count).serve(site, franchises)
        idle = _measure_idle(ground, site, options.scaled(_IDLE_SECONDS))
        transactions_before = _count(ground, site, _TRANSACTIONS)
        _deliver(ground, api, warm_up_events)
        loaded = _measure_load(ground, site, api, events)
        check_work(ground, site, warm_up_events + events)
        # Each wake-up of a listening session is a transaction, which the session may not report until it ends.
        site.close()
        wait_for(lambda: not _count(ground, site, _CONNECTIONS))
        transactions = _count(ground, site, _TRANSACTIONS) - transactions_before
    return {"transactions": transactions / (warm_up_events + events)} | loaded | idle


def measure(ground, figures, options):
    """CPU, WAL, transactions and waits are for each delivery. There is one round, whatever `--rounds` says."""
    franchises = ground.receivers.franchises(_SUBSCRIPTIONS)
    template = ground.database_with(franchises)
    for count, row in ROWS.items():
        figures.add(row, US, _run(ground, template, franchises, count, options))
