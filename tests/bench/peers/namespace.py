"""Keeps peers off the network, so that none can report home, whatever its settings say."""

import os
import sys

_IS_INSIDE = "BENCH_HAS_ONLY_LOOPBACK"


def leave_the_network():
    """Start this program again in a network namespace of its own that has only loopback. Needs root."""
    if os.environ.get(_IS_INSIDE):
        return
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    environment[_IS_INSIDE] = "1"
    with_loopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    this_program = [sys.executable, *sys.orig_argv[1:]]
    os.execvpe("unshare", ["unshare", "--net", *with_loopback, *this_program], environment)
