"""Measure Hooklane beside the plain Celery design. Exits with 1 if a target is missed."""

import argparse
import os
import platform
import runpy
import signal
import sys
from functools import partial
from pathlib import Path

from tests.bench import ceilings, chores, footprint, latency, throughput
from tests.bench.figures import Figures
from tests.bench.ground import Ground

_PARTS = {
    **{name: partial(throughput.compare, name) for name in ("busy", "fan-out", "spread", "receivers")},
    "ceiling": ceilings.measure,
    "latency": latency.compare,
    "growth": throughput.grow,
    "memory": footprint.memory,
    "idle": footprint.idle,
    "held": chores.held_keys,
    "rate": chores.rate_limit,
    "outbox": chores.outbox,
    "replay": chores.replay_and_delete,
    "cleanup": chores.cleanup,
}


def _read_options():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", help=f"of {', '.join(_PARTS)} (all)")
    add("--rounds", type=int, default=3, help="how often the contenders alternate (3)")
    add("--scale", type=float, default=1, help="multiplies every backlog, for a quick look (1)")
    add("--alone", action="store_true", help="leave the baseline out")
    add("--peer", type=lambda path: runpy.run_path(path)["Peer"], help="a file that drives another dispatcher")
    add("--share", type=float, default=1, help="the part of each backlog that the baseline and the peer get (1)")
    add("--json", type=Path, help="keep every figure in this file")
    options = parser.parse_args()
    if unknown := set(options.parts) - _PARTS.keys():
        parser.error(f"{', '.join(unknown)} is none of {', '.join(_PARTS)}")
    options.scaled = lambda count: max(1, round(count * options.scale))
    return options


def main():
    options = _read_options()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}", flush=True)
    figures = Figures(options.json)
    with Ground() as ground:
        ground.set_up()
        for part in options.parts or _PARTS:
            _PARTS[part](ground, figures, options)
    return not figures.report()


if __name__ == "__main__":
    sys.exit(main())
