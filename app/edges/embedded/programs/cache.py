"""Installs each program once, however many stacks ask for it at the same moment."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from app.edges.embedded.terminal import say
from app.errors import SetupError


def cache_folder() -> Path:
    return platformdirs.user_cache_path("hooklane")


def install_once(name: str, title: str, install: Callable[[Path], None]) -> Path:
    """The cache's folder `name`, which `install` is called to fill unless an earlier call finished."""
    cache = cache_folder()
    folder = cache / name
    # Conda packages have their final path written into them, so the folder cannot be filled elsewhere
    # and renamed. The marker comes last instead.
    marker = folder / ".complete"
    if marker.exists():
        return folder
    lock = FileLock(cache / f"{name}.lock")
    try:
        cache.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            say(f"Waiting for another process that is fetching {title}")
            lock.acquire()
        if not marker.exists():
            say(f"Fetching {title} into {folder} (first use only)")
            began = time.monotonic()
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            install(folder)
            marker.touch()
            say(f"Fetched {title} in {time.monotonic() - began:.0f} s")
    except OSError as error:
        raise SetupError(f"Cannot install {title} in {cache} (XDG_CACHE_HOME moves it): {error}") from None
    finally:
        lock.release()
    return folder
