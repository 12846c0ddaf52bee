"""All that relies on gunicorn's internals: a subclass of its gevent worker, whose methods are not a public interface.

Gunicorn has no setting or hook for any of the three changes here. So `setup.cfg` caps its version, and
`tests/edges/test_gunicorn_worker.py` fails when one of them stops working. Nothing is patched.
"""

from contextlib import suppress
from typing import Any

from gunicorn.workers.ggevent import GeventWorker


class _HeadBuffer:
    """A socket that sends a response's head together with its body, because each packet wakes the client."""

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
        # With several workers, gunicorn lets each accept only one connection in a pass of its loop. Under load the
        # other connections, probes among them, would wait unseen in the kernel. Each process has its own `cfg`.
        self.cfg.set("workers", 1)
        super().run()

    def handle_request(self, listener_name: Any, request: Any, socket: Any, address: Any) -> None:
        # Gunicorn limits the wait for a request's head, but would wait forever for a client to read the response.
        socket.settimeout(self.cfg.keepalive)
        buffered = _HeadBuffer(socket)
        try:
            super().handle_request(listener_name, request, buffered, address)
        except TimeoutError:
            raise StopIteration from None  # This tells gunicorn to close the connection.
        finally:
            with suppress(OSError):
                buffered.flush()
