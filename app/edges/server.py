"""The web server: gunicorn, with a greenlet for each connection."""

from contextlib import suppress
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.workers.ggevent import GeventWorker

from app.foundation.runtime import allow_open_files, settle_memory
from app.foundation.tracing import start_tracing

_CONNECTIONS = 4000
_OTHER_FILES = 256
_SILENT_CLIENT_SECONDS = 75
"""For a request's head to come, and for an answer to be read. Longer than a balancer keeps an idle connection."""
_OPTIONS = {
    "worker_class": f"{__name__}.Worker",
    "worker_connections": _CONNECTIONS,
    "keepalive": _SILENT_CLIENT_SECONDS,
    "graceful_timeout": 10,
    "limit_request_line": 8190,
    "control_socket_disable": True,
    "loglevel": "warning",
}


class _HeadWithBody:
    """A socket that holds an answer's head back until its body comes. Each packet wakes the client."""

    def __init__(self, socket: Any) -> None:
        self._socket = socket
        self._head = b""

    def __getattr__(self, name: str) -> Any:
        self.flush()
        return getattr(self._socket, name)

    def sendall(self, data: bytes) -> None:
        if not self._head and data.startswith((b"HTTP/1.1 2", b"HTTP/1.0 2")):
            self._head = data
        else:
            head, self._head = self._head, b""
            self._socket.sendall(head + data)

    def flush(self) -> None:
        if self._head:
            self.sendall(b"")


class Worker(GeventWorker):  # type: ignore[misc]
    def run(self) -> None:
        # With several workers, gunicorn has each accept one connection in a pass of its loop. Under load the rest
        # would wait unseen in the kernel, probes among them. This copy of the settings is ours alone.
        self.cfg.set("workers", 1)
        super().run()

    def handle_request(self, listener_name: Any, request: Any, socket: Any, address: Any) -> None:
        socket.settimeout(_SILENT_CLIENT_SECONDS)
        buffered = _HeadWithBody(socket)
        try:
            super().handle_request(listener_name, request, buffered, address)
        except TimeoutError:
            raise StopIteration from None  # Gunicorn's way to close the connection.
        finally:
            with suppress(OSError):
                buffered.flush()


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, bind: str, workers: int) -> None:
        self._app, self._options = app, _OPTIONS | {"bind": bind, "workers": workers}
        super().__init__()

    def load_config(self) -> None:
        for name in self._options.keys() & self.cfg.settings.keys():
            self.cfg.set(name, self._options[name])

    def load(self) -> Flask:
        allow_open_files(_CONNECTIONS + _OTHER_FILES)
        start_tracing()
        settle_memory()
        return self._app
