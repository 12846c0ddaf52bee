"""Installs each program once, however many stacks ask for it at the same moment."""

import shutil
import stat
import time
from collections.abc import Callable
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from app.edges.embedded.terminal import say
from app.errors import SetupError


def cache_folder() -> Path:
    return platformdirs.user_cache_path("hooklane")


def _public_cache_folder() -> Path:
    """Return the user's cache if other users can enter it, and otherwise the machine's, /var/cache/hooklane."""
    own = cache_folder().resolve()
    is_open = own.parent.exists() and all(parent.stat().st_mode & stat.S_IXOTH for parent in own.parents)
    return cache_folder() if is_open else platformdirs.site_cache_path("hooklane")


def _let_everyone_read(*paths: Path) -> None:
    """A strict umask would keep other users out."""
    for path in paths:
        if not path.is_symlink():
            mode = path.stat().st_mode
            path.chmod(mode | (0o055 if mode & stat.S_IXUSR else 0o044))


def install_once(name: str, title: str, install: Callable[[Path], None], *, is_public: bool = False) -> Path:
    """Return the cache's folder `name`. `install` is called to fill it, unless an earlier call finished.

    With `is_public`, other users can run the program too.
    """
    cache = _public_cache_folder() if is_public else cache_folder()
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
            if is_public:
                _let_everyone_read(cache, folder, *folder.rglob("*"))
            marker.touch()
            say(f"Fetched {title} in {time.monotonic() - began:.0f} s")
    except OSError as error:
        raise SetupError(f"Cannot install {title} in {cache} (XDG_CACHE_HOME moves it): {error}") from None
    finally:
        lock.release()
    return folder
