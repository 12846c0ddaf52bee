"""The server's processes, which gunicorn starts, watches and stops.

`Worker` overrides three methods of gunicorn's gevent worker that are not a public interface. So `setup.cfg` caps
gunicorn's version, and a test fails when one of them stops working. Nothing is patched.
"""

from socket import socket
from typing import Any

import gevent
from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.workers.ggevent import GeventWorker

from app.edges.server.connections import serve_connection
from app.foundation.runtime import allow_open_files, settle_memory
from app.foundation.tracing import start_tracing
from app.workflows.pulling.waiting import stop_waiting

_MAX_CONNECTIONS = 4000
_OTHER_FILES = 256
_MAX_CLIENT_SILENCE_SECONDS = 75
"""How long a client may take to send a request's head, or to read a response. A load balancer gives up sooner."""


class Worker(GeventWorker):  # type: ignore[misc]
    def run(self) -> None:
        # With several workers, gunicorn lets each accept only one connection in a pass of its loop. Under load the
        # other connections, probes among them, would wait unseen in the kernel. Each process has its own `cfg`.
        self.cfg.set("workers", 1)
        super().run()

    def handle(self, _listener: socket, client: socket, address: tuple[Any, ...]) -> None:
        # Gunicorn's own handling of a request costs more than all that Hooklane does to accept an event.
        serve_connection(self.wsgi, client, address[0], self.cfg.keepalive, lambda: not self.alive)

    def handle_exit(self, signal_number: int, frame: Any) -> None:
        # A graceful stop waits for every request, and gunicorn has no hook for its beginning.
        super().handle_exit(signal_number, frame)
        gevent.spawn(stop_waiting)  # A signal's handler may take no lock.


_OPTIONS = {
    "worker_class": Worker,
    "worker_connections": _MAX_CONNECTIONS,
    "keepalive": _MAX_CLIENT_SILENCE_SECONDS,
    "graceful_timeout": 10,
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
