"""The figures of a run, and how they stand against the targets."""

import json
import statistics
from collections import defaultdict

from rich.console import Console
from rich.table import Table

US, RELEASE, PLAIN = "Hooklane", "The release", "Plain Celery"


def _shown(value):
    return f"{value:,.0f}" if abs(value) >= 100 or value == int(value) else f"{value:.3g}"


class Figures:
    """Each is known by its row, its contender and its name, and has one value for each round."""

    def __init__(self, path):
        self._path, self._values = path, defaultdict(list)

    def add(self, row, contender, measured):
        print(f"{row}, {contender}: " + ", ".join(f"{_shown(v)} {name}" for name, v in measured.items()), flush=True)
        for name, value in measured.items():
            self._values[row, contender, name].append(value)
        if self._path:
            self._save()

    def _save(self):
        """The file is replaced in one step, so that an interruption cannot leave it half written."""
        draft = self._path.with_name(f"{self._path.name}.draft")
        draft.write_text(json.dumps([[*key, values] for key, values in self._values.items()]))
        draft.replace(self._path)

    def report(self, targets):
        """Prints all, and returns whether every target that was measured is met."""
        figures = Table("Workload", "Contender", "Figure", "Runs", "Median", "Least", "Most", box=None)
        for key, values in sorted(self._values.items(), key=lambda item: item[0][:2]):
            figures.add_row(*key, str(len(values)), *map(_shown, (statistics.median(values), min(values), max(values))))
        verdicts, are_all_met = Table("Figure", "Divided by", "Result", "Each round", "Target", "", box=None), True
        for target in filter(self._was_measured, targets):
            result, rounds = self._read(target)
            is_met = target.allows(result)
            are_all_met &= is_met
            names = ", ".join(target.figure), ", ".join(target.against or ())
            each_round = " ".join(map(_shown, rounds))
            verdicts.add_row(*names, _shown(result), each_round, target.describe(), "" if is_met else "MISSED")
        Console(width=180).print("", figures, "", verdicts)
        return are_all_met

    def _was_measured(self, target):
        return target.figure in self._values and (not target.against or target.against in self._values)

    def _read(self, target):
        """The median, or the ratio of two medians, and the same for each round."""
        values = self._values[target.figure]
        if not target.against:
            return statistics.median(values), values
        divisors = self._values[target.against]
        rounds = [value / divisor for value, divisor in zip(values, divisors, strict=False) if divisor]
        return statistics.median(values) / statistics.median(divisors), rounds
