"""Getting along with gevent, where a process runs under it, and with the garbage collector."""

import gc
import socket
import sys

_HIGHEST_PRIORITY = 2
_ALLOCATIONS_BETWEEN_COLLECTIONS = 10_000


def is_under_gevent() -> bool:
    return socket.socket.__module__.startswith("gevent")


def let_others_run() -> None:
    """One pass of the event loop, so that whatever has arrived is seen to. It never waits. Threads need none."""
    if is_under_gevent():
        sys.modules["gevent"].idle(_HIGHEST_PRIORITY)


def settle_memory() -> None:
    """Once a process has started. A full collection would otherwise walk every imported module, and stall it."""
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
