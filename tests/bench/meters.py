"""Reading CPU, memory, disk and arrivals while a contender runs."""

import re
import statistics
import time
from contextlib import suppress
from pathlib import Path

import psutil
from standardwebhooks import Webhook

from app.edges.embedded.orphans import family_of
from tests.bench.ground import SECRET

STALL_SECONDS = 90
_LOGGING_SECONDS = 10

# CPU


def cpu_seconds(*pids):
    """Of these processes and their descendants, living or not."""
    total = 0
    for process in (member for pid in pids for member in family_of(pid)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def machine_cpu_seconds():
    times = psutil.cpu_times()
    return sum((times.user, times.nice, times.system, times.irq, times.softirq))


class CpuMeter:
    """Counts from now, for each named group of process ids."""

    def __init__(self, **groups):
        self._groups = groups
        self._before = {name: cpu_seconds(*pids) for name, pids in groups.items()}

    def ms_for_each(self, count):
        used = {name: cpu_seconds(*pids) - self._before[name] for name, pids in self._groups.items()}
        return {f"{name} ms": seconds * 1000 / count for name, seconds in used.items()}


# Memory and disk


def resident_mb(pid):
    """Of this process and of each descendant."""
    return [process.memory_info().rss / 1e6 for process in family_of(pid)]


def worker_mb(site):
    """Of the largest worker."""
    workers = [process for process in site.processes if process.log_path.name.startswith("worker")]
    return max((sum(resident_mb(worker.pid)) for worker in workers), default=0)


def peak_mb(site):
    """The most that any one of the site's processes has ever held."""
    peaks = []
    for process in site.processes:
        assert process.popen.poll() is None, f"{process.log_path.name} has exited"
        for member in family_of(process.pid):
            status = Path(f"/proc/{member.pid}/status").read_text()
            kibibytes = int(re.search(r"VmHWM:\s+(\d+)", status)[1])
            peaks.append(kibibytes * 1024 / 1e6)
    return max(peaks)


def stored_bytes(site):
    """Every table and index as it is on disk, after a plain VACUUM."""
    site.sql("VACUUM")
    return site.sql("SELECT pg_database_size(current_database()) AS bytes")[0]["bytes"]


def wal_position(site):
    return site.sql("SELECT (pg_current_wal_lsn() - '0/0')::bigint AS bytes")[0]["bytes"]


# Arrivals


def arrivals(receivers, expected, every=0.25):
    """Yields the tally, from the first arrival until all are there."""
    changed_at, last = time.monotonic(), 0
    while last < expected:
        time.sleep(every if last else 0.01)
        tally = receivers.ask("tally")
        if tally.distinct > last:
            changed_at, last = time.monotonic(), tally.distinct
        assert time.monotonic() - changed_at < STALL_SECONDS, f"stalled at {last:,} of {expected:,}"
        if last:
            yield tally


def summarize_waits(waits_in_seconds):
    waits = sorted(seconds * 1000 for seconds in waits_in_seconds)
    return {"median ms": statistics.median(waits), "p99 ms": waits[len(waits) * 99 // 100], "most ms": waits[-1]}


def read_waits(receivers):
    """From each event's sending to its arrival."""
    return summarize_waits(receivers.ask("latencies"))


def measure_drain(ground, site, pids, expected):
    """From the first POST to the last."""
    brokers = [ground.kafka.pid, ground.redis.pid]
    meter, memory = None, 0
    for count, tally in enumerate(arrivals(ground.receivers, expected)):  # noqa: B007
        if not meter:
            meter = CpuMeter(own=pids, postgres=[ground.postgres.pid], receiver=[ground.receivers.pid], brokers=brokers)
        if count % 8 == 1:
            memory = max(memory, worker_mb(site))
    cpu = meter.ms_for_each(expected)
    rate = expected / (tally.last_at - tally.first_at)
    return {"per second": rate, "cpu ms": sum(cpu.values()), **cpu, "worker MB": memory, "repeated": tally.repeated}


def time_steadily(ground, topic, rate, events):
    """Produce to ten franchises in turn, `rate` events a second, and return each event's wait in seconds."""
    ground.receivers.ask("reset")
    ground.produce_steadily(topic, list(ground.receivers.franchises(10)), rate, events)
    list(arrivals(ground.receivers, events))
    return ground.receivers.ask("latencies")


def measure_steady(ground, pids, topic, rate, events):
    """The waits of `time_steadily`, and each event's CPU. "cpu ms" leaves Kafka's out."""
    meter = CpuMeter(own=pids, postgres=[ground.postgres.pid], redis=[ground.redis.pid], kafka=[ground.kafka.pid])
    waits = time_steadily(ground, topic, rate, events)
    cpu = meter.ms_for_each(events)
    return summarize_waits(waits) | {"cpu ms": sum(cpu.values()) - cpu["kafka ms"], **cpu}


def check_work(ground, site, expected):
    """That the speed was not had by leaving out the signature or the log."""
    headers, body = ground.receivers.ask("last_request")
    Webhook(SECRET).verify(body, headers)
    logged = "SELECT count(*) FROM webhook_delivery_attempts WHERE response_status = 200"
    deadline = time.monotonic() + _LOGGING_SECONDS
    while site.sql(logged)[0]["count"] < expected:
        assert time.monotonic() < deadline, "attempts are missing from the log"
        time.sleep(0.2)
