"""A Chromium for the page tests: the one on the PATH, else Playwright's, else Debian's. None needs root."""

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from app.edges.embedded.programs.cache import install_once
from app.errors import SetupError
from tests.support.debian import library_path, run_step, unpack_packages

LAUNCHER = "chromium"
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
"""The first is the lightest."""
DEBIAN_PACKAGES = ("chromium-headless-shell", "chromium-common", "fonts-dejavu-core")
"""The browser looks for the data files of the second beside itself."""

FONT_SETTINGS = """<fontconfig>
  <dir>/usr/share/fonts</dir>
  <dir prefix="relative">usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
"""


def provide_chromium() -> str:
    """The program's path. It is fetched into the user's cache once, however many processes ask."""
    _provide_drivers_library()
    on_path = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if on_path:
        return on_path
    folder = install_once(f"chromium-for-playwright-{version('playwright')}", "Chromium", _install)
    return str(folder / LAUNCHER)


def _provide_drivers_library() -> None:
    """Playwright's driver is a Node.js that needs libatomic, which a machine without a compiler may lack."""
    try:
        ctypes.CDLL("libatomic.so.1")
    except OSError:
        folder = install_once("debian-libatomic1", "libatomic", lambda folder: unpack_packages(folder, "libatomic1"))
        paths = (library_path(folder), os.environ.get("LD_LIBRARY_PATH"))
        os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, paths))


def _install(folder: Path) -> None:
    reasons = []
    for source, fetch in {"Playwright": _fetch_from_playwright, "Debian's packages": _fetch_from_debian}.items():
        try:
            fetch(folder)
            run_step(folder / LAUNCHER, "--version")  # A download may lack libraries that it expects of the system.
            return
        except (SetupError, OSError, subprocess.TimeoutExpired) as error:
            reasons.append(f"From {source}: {error}")
        shutil.rmtree(folder)
        folder.mkdir()
    advice = "The page tests need a browser, and none could be fetched. Put `chromium` on the PATH."
    raise SetupError("\n".join([advice, *reasons]))


def _fetch_from_playwright(folder: Path) -> None:
    run_step(sys.executable, "-m", "playwright", "install", "--only-shell", "chromium", PLAYWRIGHT_BROWSERS_PATH=folder)
    _write_launcher(folder, _find(folder, "chromium*/*/*headless?shell"))


def _fetch_from_debian(folder: Path) -> None:
    unpack_packages(folder, *DEBIAN_PACKAGES)
    fonts = folder / "fonts.conf"
    fonts.write_text(FONT_SETTINGS)
    program = _find(folder, "usr/lib/chromium/chromium-headless-shell")
    _write_launcher(folder, program, LD_LIBRARY_PATH=library_path(folder), FONTCONFIG_FILE=fonts)


def _find(folder: Path, pattern: str) -> Path:
    for found in folder.glob(pattern):
        return found
    raise SetupError(f"the download holds no {pattern}")


def _write_launcher(folder: Path, program: Path, **environment: str | Path) -> None:
    command = ["env", *(f"{name}={value}" for name, value in environment.items()), str(program)]
    launcher = folder / LAUNCHER
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    launcher.chmod(0o755)
