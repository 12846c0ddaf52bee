"""Getting along with gevent, where a process runs under it, with the garbage collector and the system's limits."""

import gc
import resource
import socket
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

Result = TypeVar("Result")

_HIGHEST_PRIORITY = 2
_ALLOCATIONS_BETWEEN_COLLECTIONS = 10_000


def is_under_gevent() -> bool:
    return socket.socket.__module__.startswith("gevent")


def let_others_run() -> None:
    """One pass of the event loop, so that whatever has arrived is seen to. It never waits. Threads need none."""
    if is_under_gevent():
        sys.modules["gevent"].idle(_HIGHEST_PRIORITY)


def in_a_thread(work: Callable[[], Result]) -> Result:
    """For long work in C, which under gevent would hold up every other request."""
    if not is_under_gevent():
        return work()
    result: Result = sys.modules["gevent"].get_hub().threadpool.apply(work)
    return result


def time_limit(seconds: float, error: type[Exception]) -> AbstractContextManager[object]:
    """Under gevent, raises `error` in the block once it has taken `seconds`. A thread cannot be interrupted."""
    return sys.modules["gevent"].Timeout(seconds, error) if is_under_gevent() else nullcontext()


def allow_open_files(wanted: int) -> int:
    """Returns how many of them the system allows."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    possible = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if 0 <= soft < possible:
        resource.setrlimit(resource.RLIMIT_NOFILE, (possible, hard))
    return possible


def settle_memory() -> None:
    """Once a process has started. A full collection would otherwise walk every imported module, and stall it."""
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
