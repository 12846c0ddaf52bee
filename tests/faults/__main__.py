"""Break every part under load, and count what was lost. Exits with 1 if the bar is missed."""

import argparse
import os
import random
import shutil
import signal
import statistics
import sys
import tempfile
from pathlib import Path

from tests.faults.across_hosts import HOST_KINDS, RigAcrossHosts, fetch_and_leave_the_network
from tests.faults.in_the_database import DATABASE_KINDS
from tests.faults.kinds import KINDS, Missed, schedule
from tests.faults.partners import RETRIES
from tests.faults.rig import Rig
from tests.faults.run import RECOVERY_BAR_SECONDS, Run
from tests.faults.under_sentinel import SENTINEL_KINDS, RigUnderSentinel


def _choose(text, kinds):
    names = []
    for prefix in filter(None, text.split(",")):
        found = [prefix] if prefix in kinds else [name for name in kinds if name.startswith(prefix)]
        if not found:
            raise ValueError(f"{prefix} is none of {', '.join(kinds)}")
        names += found
    return {name: kinds[name] for name in names}


def _read_options():
    parser = argparse.ArgumentParser(prog="python -m tests.faults", description=__doc__)
    add = parser.add_argument
    add("--hosts", action="store_true", help=f"a network namespace for each, as root: {', '.join(HOST_KINDS)}")
    add("--sentinel", action="store_true", help=f"Redis under Sentinel: {', '.join(SENTINEL_KINDS)}")
    add("--kinds", help=f"names, or their beginnings, with commas between: {', '.join(KINDS | DATABASE_KINDS)}")
    add("--faults", type=int, help="at least this many, and each kind once (50; --hosts 14; --sentinel 6; --kinds 0)")
    add("--events", type=int, help="at least this many (100000; with --hosts, --sentinel or --kinds, 0)")
    add("--rate", type=float, default=140, help="events a second (140)")
    add("--seed", type=int, default=1)
    add("--calm", type=float, default=15, help="seconds without any fault at the start (15)")
    add("--no-sigterm", action="store_true", help="skip the rolling restart")
    add("--patience", type=float, default=90, help="seconds after which what has not arrived is lost (90)")
    add("--sabotage", action="store_true", help="commit offsets before the database: the run must report loss")
    add("--keep", action="store_true", help="keep the logs of a run that passes too")
    options = parser.parse_args()
    if options.hosts and (os.geteuid() != 0 or options.sabotage or options.sentinel):
        parser.error("--hosts needs root, and goes with neither --sabotage nor --sentinel")
    options.rig, kinds, faults, events = Rig, KINDS | DATABASE_KINDS, 50, 100_000
    if options.hosts:
        options.rig, kinds, faults, events = RigAcrossHosts, HOST_KINDS, 14, 0
    if options.sentinel:
        options.rig, kinds, faults, events = RigUnderSentinel, SENTINEL_KINDS, 6, 0
    if options.kinds is not None:
        try:
            kinds, faults, events = _choose(options.kinds, kinds), 0, 0
        except ValueError as error:
            parser.error(str(error))
    options.kinds = kinds
    options.faults = faults if options.faults is None else options.faults
    options.events = events if options.events is None else options.events
    return options


def _report(run, totals):
    print(f"\n{'Seconds to deliver again':28}{'times':>6}{'median':>8}{'worst':>8}")
    for name, seconds in sorted(run.recoveries.items()):
        print(f"{name:28}{len(seconds):6}{statistics.median(seconds):8.1f}{max(seconds):8.1f}")
    print()
    for name, count in totals.items():
        print(f"{name:28}{count:10,}")
    print()
    for miss in run.misses:
        print(f"MISSED {miss}")
    print("The bar is missed." if run.misses else f"Nothing lost, and every recovery within {RECOVERY_BAR_SECONDS} s.")


def main():
    options = _read_options()
    if options.hosts:
        fetch_and_leave_the_network()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    dice = random.Random(options.seed)
    faults = schedule(options.kinds, options.faults, dice) if options.kinds else []
    folder = Path(tempfile.mkdtemp(prefix="hooklane-faults-"))
    print(f"Seed {options.seed}: {len(faults)} faults at {options.rate:g} events a second. Logs: {folder}")
    print(f"Default settings, but the subscriptions have {RETRIES}.", flush=True)
    with options.rig(folder, options.sabotage) as rig:
        rig.set_up(options.rate, options.seed)
        run = Run(rig, dice, options.patience)
        try:
            run.without_faults(options.calm, not options.no_sigterm)
            run.with_faults(faults, options.kinds)
            run.reach(options.events, options.rate)
        except (Missed, AssertionError) as error:
            run.misses.append(f"the run was cut short: {error}")
        _report(run, run.finish())
    if not run.misses and not options.keep:
        shutil.rmtree(folder)
    return bool(run.misses)


if __name__ == "__main__":
    sys.exit(main())
