"""A short fault run, and proof that its checker can fail."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.faults.checker import Checker, Wish

_SHORT = ("--rate", "40", "--calm", "1")
_RUNS = {
    "honest": ("--kinds", "kill-bridge-mid-batch,postgres-crash,receivers-reset"),
    "sabotaged": ("--kinds", "kill-bridge-mid-batch", "--sabotage", "--no-sigterm", "--patience", "25"),
}


@pytest.fixture(scope="module")
def runs():
    """Side by side, since each spends most of its time waiting."""
    started = {
        name: subprocess.Popen(
            [sys.executable, "-m", "tests.faults", *_SHORT, *options],
            cwd=Path(__file__).parents[1],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        for name, options in _RUNS.items()
    }
    yield started
    for run in started.values():
        run.terminate()
        run.wait(90)
        run.stdout.close()


def count(name, output):
    found = re.search(rf"^{name} +([\d,]+)$", output, re.MULTILINE)
    assert found, output
    return int(found[1].replace(",", ""))


@pytest.mark.long
def test_a_short_run_of_faults_loses_nothing(runs):
    output, _ = runs["honest"].communicate()
    assert runs["honest"].returncode == 0, output
    assert count("delivered", output) > 500
    assert count("lost", output) == 0


@pytest.mark.long
def test_the_run_reports_loss_when_offsets_are_committed_before_the_database(runs):
    output, _ = runs["sabotaged"].communicate()
    assert runs["sabotaged"].returncode == 1, output
    assert count("lost", output) > 0
    # A bridge that merely failed to work would lose events too.
    assert "new kafka events" not in output
    assert "MISSED calm" not in output


@pytest.mark.parametrize(
    ("arrivals", "expected"),
    [
        ([(0, "a"), (1, "b")], {}),
        ([(0, "a")], {"lost": 1}),
        ([(1, "b"), (0, "a")], {"out of order": 1}),
        ([(0, "a"), (1, "b"), (0, "a")], {"repeated": 1}),
        ([(0, "a"), (1, "b"), (0, "c")], {"repeated": 1, "repeated under another id": 1}),
        ([(0, "a"), (1, "b"), (2, "c"), (99, "d")], {"wrongly routed": 2}),
    ],
)
def test_the_checker_counts_each_kind_of_error(arrivals, expected):
    checker = Checker([Wish("partner", "north", ordered=True)])
    for offset, franchise in enumerate(["north", "north", "south"]):
        checker.accept(checker.offer("kafka", "order.paid", franchise, "s-1", "key"), "partition", offset)
    for number, webhook_id in arrivals:
        checker.arrive("partner", number, webhook_id)
    errors = {name: total for name, total in checker.totals().items() if name not in ("accepted", "delivered")}
    assert {name: total for name, total in errors.items() if total} == expected
