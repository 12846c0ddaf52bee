"""Making the plain `celery` commands as safe as ours."""

import os
import sys
from typing import Any, NoReturn
from urllib.parse import urlsplit

from gevent import monkey

from app.errors import SetupError

_FLOWERS_OWN_LOGINS = ("FLOWER_BASIC_AUTH", "FLOWER_AUTH")


def exit_with(error: SetupError | ConnectionError) -> NoReturn:
    print(error, file=sys.stderr)
    raise SystemExit(os.EX_CONFIG if isinstance(error, SetupError) else os.EX_UNAVAILABLE)


def prepare_command(arguments: list[str]) -> None:
    if "worker" in arguments and not monkey.is_module_patched("socket"):
        _restart_under_gevent(arguments)
    elif "flower" in arguments:
        _drop_service_variable()
        _guard_flower()
        _serve_flower_under_its_path()


def _restart_under_gevent(arguments: list[str]) -> None:
    # Celery patches the standard library only if the pool is on its command line, and by now it is too late.
    if any(argument.startswith(("-P", "--pool")) for argument in arguments):
        raise SetupError("Hooklane's worker needs the gevent pool; leave --pool out.")
    os.execv(sys.executable, [*sys.orig_argv, "--pool=gevent"])


def _drop_service_variable() -> None:
    """Kubernetes sets FLOWER_PORT=tcp://HOST:PORT for a service named flower, and Flower would read it as its port."""
    if "://" in os.environ.get("FLOWER_PORT", ""):
        del os.environ["FLOWER_PORT"]


def _guard_flower() -> None:
    """By itself Flower listens on every interface, without a login."""
    from flower.options import options

    from app.foundation.redis_client import check_certificate
    from app.foundation.settings import get_settings

    settings = get_settings()
    if not any(os.environ.get(name) for name in _FLOWERS_OWN_LOGINS):
        if not settings.console_password:
            raise SetupError("CONSOLE_PASSWORD is not set; Flower needs it, or FLOWER_BASIC_AUTH or FLOWER_AUTH.")
        options.basic_auth = [f"admin:{settings.console_password}"]
    check_certificate()
    options.address = "127.0.0.1"
    options.max_tasks = 10_000


def _serve_flower_under_its_path() -> None:
    """That of FLOWER_URL. By itself Flower answers 404 if a proxy has taken the path off."""
    from flower.app import Flower
    from flower.options import options

    from app.foundation.settings import get_settings

    options.url_prefix = urlsplit(get_settings().flower_url or "").path.strip("/") or None
    find_handler = Flower.find_handler

    def find_under_path(flower: Any, request: Any, **arguments: Any) -> Any:
        prefix = "/" + options.url_prefix.strip("/") if options.url_prefix else ""
        rest = request.path.removeprefix(prefix) if f"{request.path}/".startswith(f"{prefix}/") else request.path
        request.path = prefix + (rest or "/")
        return find_handler(flower, request, **arguments)

    Flower.find_handler = find_under_path
