"""What no dispatcher could beat here: a loop that only signs and sends, and the receivers themselves."""

import subprocess
import sys
from pathlib import Path

from tests.bench.contenders import WORKERS

_SECONDS = 5


def measure(ground, figures, options):
    urls = [ground.receivers.url(n, n) for n in range(10)]
    for _ in range(options.rounds):
        for name, manner, processes in (("sign and send", "client", WORKERS), ("the receivers", "raw", 1)):
            ground.receivers.ask("reset")
            command = [sys.executable, "-m", "tests.bench.bare_loop", manner, str(_SECONDS), *urls]
            for loop in [subprocess.Popen(command, cwd=Path(__file__).parents[2]) for _ in range(processes)]:
                assert loop.wait() == 0
            tally = ground.receivers.ask("tally")
            speed = (tally.distinct + tally.repeated) / (tally.last_at - tally.first_at)
            figures.add("ceiling", name, {"per second": speed})
