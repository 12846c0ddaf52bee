"""Real HTTP receivers on loopback, which remember what they got."""

import json
import ssl
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support.waiting import wait_for


@dataclass
class Request:
    target: str
    headers: dict
    """With their names in lower case."""
    body: bytes
    at: float
    client_port: int
    in_flight: int
    """How many requests the receiver was answering, this one included."""
    handler: BaseHTTPRequestHandler = field(repr=False)

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def data(self):
        return self.json["data"]

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def handle_error(self, request, client_address):
        pass  # Senders hang up on purpose.


def serving(certificate):
    """A receiver's `tls`, from a certificate of trustme's."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate.configure_cert(context)
    return context


class Receiver:
    """`answer` is a reply, or a function from a Request to one; it may be changed at any time.

    A reply is a status, or (status, body), or (status, body, headers), or None once the function has written
    its own bytes, after which the connection is closed.
    """

    def __init__(self, answer=200, *, host="127.0.0.1", port=0, tls=None):
        self.answer, self.requests, self._in_flight = answer, [], 0
        self.closing, self._lock = threading.Event(), threading.Lock()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self):
                receiver._handle(self)

            def do_PUT(self):
                receiver._handle(self)

            def log_message(self, *_):
                pass

        self._server = _Server((host, port), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://{host}:{self.port}/hooks"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def _handle(self, handler):
        at = time.monotonic()
        body = handler.rfile.read(int(handler.headers["Content-Length"]))
        headers = {name.lower(): value for name, value in handler.headers.items()}
        with self._lock:
            self._in_flight += 1
            request = Request(handler.path, headers, body, at, handler.client_address[1], self._in_flight, handler)
            self.requests.append(request)
        try:
            reply = self.answer(request) if callable(self.answer) else self.answer
        finally:
            with self._lock:
                self._in_flight -= 1
        if reply is None:
            handler.close_connection = True
            return
        reply = reply if isinstance(reply, tuple) else (reply,)
        status, content, extra = *reply, *(b"", {})[len(reply) - 1 :]
        lines = "".join(f"{name}: {value}\r\n" for name, value in {"Content-Length": len(content), **extra}.items())
        with suppress(OSError):
            handler.wfile.write(f"HTTP/1.1 {status} X\r\n{lines}\r\n".encode() + content)

    def hang(self, _request):
        """An answer that never comes."""
        self.closing.wait(120)

    def wait(self, count=1, seconds=30):
        """All requests so far, once there are at least `count`."""
        wait_for(lambda: len(self.requests) >= count, seconds, f"{count} requests")
        return list(self.requests)

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
