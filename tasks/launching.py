"""Giving the plain `celery` commands the same safe defaults as the `hooklane` commands."""

import os
import sys
from typing import NoReturn

from gevent import monkey

from app.errors import SetupError


def exit_with(error: SetupError | ConnectionError) -> NoReturn:
    print(error, file=sys.stderr)
    raise SystemExit(os.EX_CONFIG if isinstance(error, SetupError) else os.EX_UNAVAILABLE)


def prepare_command(arguments: list[str]) -> None:
    if "worker" in arguments and not monkey.is_module_patched("socket"):
        _restart_under_gevent(arguments)
    elif "flower" in arguments:
        from tasks.flower_internals import prepare_flower  # Only Flower's own process should load Flower.

        prepare_flower()


def _restart_under_gevent(arguments: list[str]) -> None:
    # Celery patches the standard library only if the pool is on its command line, and by now it is too late.
    if any(argument.startswith(("-P", "--pool")) for argument in arguments):
        raise SetupError("Hooklane's worker needs the gevent pool; leave --pool out.")
    os.execv(sys.executable, [*sys.orig_argv, "--pool=gevent"])
