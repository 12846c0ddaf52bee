"""The figures of a run, and how they stand against the targets."""

import json
import statistics
from collections import defaultdict

from rich.console import Console
from rich.table import Table

US, PLAIN = "Hooklane", "Plain Celery"
_SPEED, _MEMORY = "per second", "worker MB"
_GROWN = {"50,000 subscriptions": "spread", "500,000 events": "busy", "a million stored": "busy"}

# A figure, the one it is divided by, and the least and the most that the ratio may be.
_TARGETS = [
    *(
        ((row, US, _SPEED), (row, PLAIN, _SPEED), least, None)
        for row, least in {"busy": 5, "fan-out": 6, "spread": 2.5, "receivers": 3}.items()
    ),
    (("latency", US, "median ms"), ("latency", PLAIN, "median ms"), None, 1),
    (("latency", US, "p99 ms"), ("latency", PLAIN, "p99 ms"), None, 1.5),
    *(((row, US, "p99 ms"), ("latency", US, "p99 ms"), None, 2) for row in ("50 hosts hang", "500 hang on one host")),
    *(((row, US, _SPEED), (base, US, _SPEED), 0.8, None) for row, base in _GROWN.items()),
    *(((row, US, _MEMORY), (base, US, _MEMORY), None, 1.3) for row, base in _GROWN.items()),
    (("100,000 held", US, _SPEED), ("none held", US, _SPEED), 0.8, None),
    (("busy", US, _SPEED), ("ceiling", "sign and send", _SPEED), None, None),
]


def _shown(value):
    return f"{value:,.0f}" if abs(value) >= 100 or value == int(value) else f"{value:.3g}"


class Figures:
    def __init__(self, path):
        self._path, self._values = path, defaultdict(list)

    def add(self, row, contender, measured):
        print(f"{row}, {contender}: " + ", ".join(f"{_shown(v)} {name}" for name, v in measured.items()), flush=True)
        for name, value in measured.items():
            self._values[row, contender, name].append(value)
        if self._path:
            self._path.write_text(json.dumps([[*key, values] for key, values in self._values.items()]))

    def median(self, *key):
        return statistics.median(self._values[key])

    def report(self):
        """Prints all, and returns whether every target that was measured is met."""
        table = Table("Workload", "Contender", "Figure", "Runs", "Median", "Least", "Most", box=None)
        for key, values in sorted(self._values.items(), key=lambda item: item[0][:2]):
            table.add_row(*key, str(len(values)), *map(_shown, (self.median(*key), min(values), max(values))))
        targets, is_met = Table("Figure", "Against", "Ratio", "Target", "", box=None), True
        for figure, against, least, most in _TARGETS:
            if figure in self._values and against in self._values:
                ratio = self.median(*figure) / self.median(*against)
                holds = (least or 0) <= ratio <= (most or ratio)
                target = f"{least} or more" if least else f"{most} or less" if most else ""
                targets.add_row(
                    ", ".join(figure), ", ".join(against[:2]), f"{ratio:.2f}", target, "" if holds else "MISSED"
                )
                is_met &= holds
        Console(width=140).print("", table, "", targets)
        return is_met
