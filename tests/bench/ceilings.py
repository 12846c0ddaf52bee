"""What no dispatcher could beat here: a loop that only signs and sends, and the receivers themselves."""

import subprocess
import sys
from pathlib import Path

from tests.bench.contenders import ROOT, WORKERS

OUR_LOOP, RELEASE_LOOP = "sign and send", "sign and send, by the release"
_SECONDS = 5


def _find_checkout(python):
    """Of the release that this interpreter has installed. It has the loop that fits that release's client."""
    package = subprocess.check_output([python, "-P", "-c", "import app; print(app.__path__[0])"], text=True)
    checkout = Path(package.strip()).parent
    assert (checkout / "tests/bench/bare_loop.py").exists(), "the release was not installed from its checkout"
    return checkout


def _run_loops(ground, python, checkout, manner, processes):
    urls = [ground.receivers.url(n, n) for n in range(10)]
    command = [python, "-m", "tests.bench.bare_loop", manner, str(_SECONDS), *urls]
    ground.receivers.ask("reset")
    loops = [subprocess.Popen(command, cwd=checkout) for _ in range(processes)]
    statuses = [loop.wait() for loop in loops]
    assert not any(statuses), "a loop failed"
    tally = ground.receivers.ask("tally")
    return {"per second": (tally.distinct + tally.repeated) / (tally.last_at - tally.first_at)}


def measure(ground, figures, options):
    clients = {OUR_LOOP: (sys.executable, ROOT)}
    if options.release:
        python = options.release.with_name("python")
        clients[RELEASE_LOOP] = python, _find_checkout(python)
    for _ in range(options.rounds):
        for name, (python, checkout) in clients.items():
            figures.add("ceiling", name, _run_loops(ground, python, checkout, "client", WORKERS))
        figures.add("ceiling", "the receivers", _run_loops(ground, sys.executable, ROOT, "raw", 1))
