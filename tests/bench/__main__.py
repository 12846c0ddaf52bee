"""Measure Hooklane beside the plain Celery design, a release and peers. Exits with 1 if a target is missed."""

import argparse
import os
import platform
import signal
import sys
import time
import traceback
from functools import partial
from pathlib import Path

from tests.bench import (
    batches,
    ceilings,
    chores,
    erasure,
    footprint,
    latency,
    live,
    neighbours,
    processes,
    pulling,
    queues,
    storage,
    tenants,
    throughput,
)
from tests.bench.contenders import Hooklane
from tests.bench.figures import RELEASE, Figures
from tests.bench.ground import Ground
from tests.bench.peers.convoy import Convoy
from tests.bench.peers.from_file import FilePeer
from tests.bench.peers.namespace import leave_the_network
from tests.bench.peers.outpost import Outpost
from tests.bench.peers.svix import Svix
from tests.bench.targets import TARGETS

_DRIVERS = {"svix": Svix, "outpost": Outpost, "convoy": Convoy}

# They run in this order. The live ones count the whole machine's CPU, so they go before anything starts Kafka.
_PARTS = {
    **{name: partial(live.compare, name) for name in live.WORKLOADS},
    "processes": processes.measure,
    "ceiling": ceilings.measure,
    **{name: partial(throughput.compare, name) for name in throughput.COMPARED},
    "partners": throughput.spread_among_partners,
    "one-key": throughput.one_key,
    "batches": batches.compare,
    "to-kafka": queues.backlog_to_kafka,
    "200-queues": queues.crowds,
    "formats": throughput.formats,
    "pulled": pulling.backlog,
    "pullers": pulling.waiting,
    "kafka-50": partial(latency.compare, 50, with_baseline=True),
    "kafka-500": partial(latency.compare, 500, with_baseline=False),
    "hanging": neighbours.compare_hanging,
    **{name: partial(neighbours.compare, name) for name in ("failing", "draining")},
    "flood": neighbours.flood,
    "snapshot": latency.under_a_snapshot,
    "storage": storage.compare,
    "idle": footprint.idle,
    "crowd-kafka": footprint.crowd_from_kafka,
    "crowd-outbox": footprint.crowd_from_outbox,
    "growth": throughput.grow,
    "memory": footprint.memory,
    "held": chores.held_keys,
    "rate": chores.rate_limit,
    "outbox": chores.outbox,
    "replay": chores.replay_and_delete,
    "cleanup": chores.cleanup,
    "erasure": erasure.measure,
    "apply": chores.apply,
    "tenants": tenants.measure,
}


def _existing_file(text):
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a file")
    return Path(text).absolute()


def _peer(text):
    name, _, path = text.partition("=")
    if name in _DRIVERS:
        return _DRIVERS[name](_existing_file(path))
    return FilePeer(_existing_file(text))


def _read_options():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", help=f"of {', '.join(_PARTS)} (all)")
    add("--rounds", type=int, default=3, help="how often the contenders alternate (3)")
    add("--scale", type=float, default=1, help="multiplies every count of events, for a quick look (1)")
    add("--alone", action="store_true", help="leave the baseline out")
    add("--release", type=_existing_file, metavar="PATH", help="an earlier release's hooklane program")
    peer_help = f"another dispatcher's program, where NAME is {', '.join(_DRIVERS)}; or a file that drives one"
    add("--peer", dest="peers", type=_peer, action="append", default=[], metavar="NAME=PATH", help=peer_help)
    add("--share", type=float, default=1, help="the part of each backlog that the baseline and the peers get (1)")
    add("--web-workers", type=int, default=2, help="for hooklane web in the live parts (2)")
    add("--json", type=Path, help="keep every figure in this file")
    options = parser.parse_args()
    if unknown := set(options.parts) - _PARTS.keys():
        parser.error(f"{', '.join(unknown)} is none of {', '.join(_PARTS)}")
    options.parts = [part for part in _PARTS if part in options.parts or not options.parts]
    options.scaled = lambda count: max(1, round(count * options.scale))
    options.builds = [Hooklane(web_workers=options.web_workers)]
    if options.release:
        options.builds.append(Hooklane(RELEASE, (str(options.release),), options.web_workers))
    return options


def _run_parts(figures, options):
    """Return the names of the parts that failed."""
    failed = []
    with Ground() as ground:
        ground.set_up()
        for part in options.parts:
            started_at = time.monotonic()
            try:
                _PARTS[part](ground, figures, options)
            except Exception:  # The other parts are still worth having.
                traceback.print_exc()
                failed.append(part)
            print(f"{part} took {time.monotonic() - started_at:.0f} s", flush=True)
    return failed


def main():
    options = _read_options()
    if options.peers:
        leave_the_network()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}", flush=True)
    figures = Figures(options.json)
    try:
        failed = _run_parts(figures, options)
    finally:  # An interrupted run still reports what it has measured.
        are_targets_met = figures.report(TARGETS)
    for part in failed:
        print(f"FAILED {part}")
    return 0 if are_targets_met and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
