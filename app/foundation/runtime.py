"""Helpers for gevent, the garbage collector and the limit on open files. They also work without gevent."""

import gc
import resource
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_HIGHEST_PRIORITY = 2
_MIN_SLICE_SECONDS = 0.0002
"""A send needs several passes of the event loop, and waits for one slice in each."""
_MAX_SLICE_SECONDS = 0.001
_ALLOCATIONS_BETWEEN_COLLECTIONS = 10_000

_threads: dict[str, threading.Thread] = {}


def is_under_gevent() -> bool:
    return socket.socket.__module__.startswith("gevent")


def let_others_run() -> None:
    """Yield to gevent for one pass of its event loop, without sleeping. Without gevent, do nothing."""
    if is_under_gevent():
        sys.modules["gevent"].idle(_HIGHEST_PRIORITY)


def in_slices(items: Iterable[Item]) -> Iterator[Item]:
    """Yield the items, and let other greenlets run whenever producing and using them has taken a slice of time.

    A slice grows to half of the time that the others took, so that the work still advances in a busy process.
    """
    slice_ends_at = time.monotonic() + _MIN_SLICE_SECONDS
    for item in items:
        yield item
        if (paused_at := time.monotonic()) > slice_ends_at:
            let_others_run()
            now = time.monotonic()
            slice_ends_at = now + min(max((now - paused_at) / 2, _MIN_SLICE_SECONDS), _MAX_SLICE_SECONDS)


def start_thread_once(name: str, work: Callable[[], object]) -> None:
    """Start a daemon thread, unless this process has started one of that name.

    Starting a thread lets other requests run, so the name is taken first.
    """
    if name not in _threads:
        thread = threading.Thread(target=work, name=name, daemon=True)
        if _threads.setdefault(name, thread) is thread:
            thread.start()


def in_a_thread(work: Callable[[], Result]) -> Result:
    """Run long work in C on a real thread, because under gevent it would block every other request."""
    if not is_under_gevent():
        return work()
    result: Result = sys.modules["gevent"].get_hub().threadpool.apply(work)
    return result


def time_limit(seconds: float, error: type[Exception]) -> AbstractContextManager[object]:
    """Under gevent, raises `error` in the block once it has taken `seconds`. A thread cannot be interrupted."""
    return sys.modules["gevent"].Timeout(seconds, error) if is_under_gevent() else nullcontext()


def allow_open_files(wanted: int) -> int:
    """Raise the limit on open files towards `wanted`, and return how many of those the system allows."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    possible = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if 0 <= soft < possible:
        resource.setrlimit(resource.RLIMIT_NOFILE, (possible, hard))
    return possible


def settle_memory() -> None:
    """Call this once a process has started, or each full garbage collection would walk every imported module."""
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
