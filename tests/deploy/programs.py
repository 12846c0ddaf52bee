"""Running the container engine and the other programs that these tests drive."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
IMAGE = "hooklane:test"
"""The Makefile builds it before these tests run."""
ENGINE = os.environ.get("ENGINE", "docker")


def attempt(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600, **options)


def run(*command, **options):
    """Return the output of a command that must succeed."""
    finished = attempt(*command, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout.strip()
