"""Long work in a process that runs under gevent."""

import subprocess
import sys

_PROGRAM = """
from gevent import monkey
monkey.patch_all()
import time
import gevent
from app.foundation.runtime import in_slices

for item in in_slices("abc"):
    gevent.spawn(print, "other")
    print(item)
    busy_until = time.monotonic() + 0.002
    while time.monotonic() < busy_until:
        pass
"""


def test_other_greenlets_run_after_each_item_that_fills_a_slice():
    output = subprocess.check_output([sys.executable, "-c", _PROGRAM], text=True, timeout=60)
    assert output.split() == ["a", "other", "b", "other", "c", "other"]
