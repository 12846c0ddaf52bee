"""The web server: gunicorn, with a greenlet for each connection."""

from flask import Flask
from gunicorn.app.base import BaseApplication

from app.edges.gunicorn_worker import Worker
from app.foundation.runtime import allow_open_files, settle_memory
from app.foundation.tracing import start_tracing

_MAX_CONNECTIONS = 4000
_OTHER_FILES = 256
_MAX_CLIENT_SILENCE_SECONDS = 75
"""How long a client may take to send a request's head, or to read a response. A load balancer gives up sooner."""
_OPTIONS = {
    "worker_class": Worker,
    "worker_connections": _MAX_CONNECTIONS,
    "keepalive": _MAX_CLIENT_SILENCE_SECONDS,
    "graceful_timeout": 10,
    # The other parser needs a C compiler to install. Naming this one makes every installation behave alike.
    "http_parser": "python",
    "limit_request_line": 8190,
    "control_socket_disable": True,
    "loglevel": "warning",
}


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, bind: str, workers: int) -> None:
        self._app, self._options = app, _OPTIONS | {"bind": bind, "workers": workers}
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        allow_open_files(_MAX_CONNECTIONS + _OTHER_FILES)
        start_tracing()
        settle_memory()
        return self._app
