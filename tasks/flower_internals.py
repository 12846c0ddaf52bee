"""Preparing Flower, with everything that relies on its undocumented names.

`setup.cfg` caps Flower's version for this module's sake, and `tests/test_library_internals.py` checks each name.
"""

import os
from typing import Any
from urllib.parse import urlsplit

from flower.app import Flower
from flower.options import options

from app.errors import SetupError
from app.foundation.redis_client import check_certificate
from app.foundation.settings import get_settings

_FLOWERS_OWN_LOGINS = ("FLOWER_BASIC_AUTH", "FLOWER_AUTH")


def prepare_flower() -> None:
    _drop_service_variable()
    _set_safe_defaults()
    check_certificate()
    _serve_under_path()


def _drop_service_variable() -> None:
    """Kubernetes sets FLOWER_PORT=tcp://HOST:PORT for a service named flower, and Flower would read it as its port."""
    if "://" in os.environ.get("FLOWER_PORT", ""):
        del os.environ["FLOWER_PORT"]


def _set_safe_defaults() -> None:
    """By itself Flower listens on every interface, without a login.

    These are set on Flower's `options`, because its environment variables would split a password at each comma.
    """
    settings = get_settings()
    if not any(os.environ.get(name) for name in _FLOWERS_OWN_LOGINS):
        if not settings.console_password:
            raise SetupError("CONSOLE_PASSWORD is not set; Flower needs it, or FLOWER_BASIC_AUTH or FLOWER_AUTH.")
        options.basic_auth = [f"admin:{settings.console_password}"]
    options.address = "127.0.0.1"
    options.max_tasks = 10_000


def _serve_under_path() -> None:
    """Serves Flower under the path of FLOWER_URL, whether or not a proxy has taken that path off a request.

    Flower has no option for that, and its command builds the application itself, so the class must be patched.
    """
    options.url_prefix = urlsplit(get_settings().flower_url or "").path.strip("/") or None
    find_handler = Flower.find_handler

    def find_under_path(flower: Any, request: Any, **arguments: Any) -> Any:
        prefix = "/" + options.url_prefix.strip("/") if options.url_prefix else ""
        rest = request.path.removeprefix(prefix) if f"{request.path}/".startswith(f"{prefix}/") else request.path
        request.path = prefix + (rest or "/")
        return find_handler(flower, request, **arguments)

    Flower.find_handler = find_under_path
