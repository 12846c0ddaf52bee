"""Reading CPU, memory and arrivals while a contender runs."""

import time
from contextlib import suppress

import psutil
from standardwebhooks import Webhook

from app.edges.embedded.orphans import family_of
from tests.bench.ground import SECRET

_STALL_SECONDS = 90


def cpu_seconds(*pids):
    """Of these processes and their descendants, living or not."""
    total = 0
    for process in (member for pid in pids for member in family_of(pid)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def resident_mb(pid):
    return sum(process.memory_info().rss for process in family_of(pid)) / 1e6


def worker_mb(site):
    """Of the largest worker."""
    return max((resident_mb(p.pid) for p in site.processes if p.log_path.name.startswith("worker")), default=0)


def arrivals(receivers, expected, every=0.25):
    """Yields the tally, from the first arrival until all are there."""
    changed_at, last = time.monotonic(), 0
    while last < expected:
        time.sleep(every if last else 0.01)
        tally = receivers.ask("tally")
        if tally.distinct > last:
            changed_at, last = time.monotonic(), tally.distinct
        assert time.monotonic() - changed_at < _STALL_SECONDS, f"stalled at {last:,} of {expected:,}"
        if last:
            yield tally


def measure_drain(ground, site, pids, expected):
    """From the first POST to the last."""
    groups = {"own": pids, "postgres": [ground.postgres.pid], "receiver": [ground.receivers.pid]}
    groups["brokers"] = [ground.kafka.pid, ground.redis.pid]
    before, memory = None, 0
    for count, tally in enumerate(arrivals(ground.receivers, expected)):  # noqa: B007
        before = before or {name: cpu_seconds(*group) for name, group in groups.items()}
        if count % 8 == 1:
            memory = max(memory, worker_mb(site))
    cpu = {f"{name} ms": (cpu_seconds(*group) - before[name]) * 1000 / expected for name, group in groups.items()}
    rate = expected / (tally.last_at - tally.first_at)
    return {"per second": rate, "cpu ms": sum(cpu.values()), **cpu, "worker MB": memory, "repeated": tally.repeated}


def check_work(ground, site, expected):
    """That the speed was not had by leaving out the signature or the log."""
    headers, body = ground.receivers.ask("last_request")
    Webhook(SECRET).verify(body, headers)
    logged = "SELECT count(*) FROM webhook_delivery_attempts WHERE response_status = 200"
    deadline = time.monotonic() + 10
    while site.sql(logged)[0]["count"] < expected:
        assert time.monotonic() < deadline, "attempts are missing from the log"
        time.sleep(0.2)
