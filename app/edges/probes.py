"""`/healthz` and `/readyz` for the processes that serve nothing else."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from app.errors import SetupError
from app.foundation import jsontext
from app.workflows.monitoring.probes import why_not_ready, why_stuck

_PROBES = {"/healthz": why_stuck, "/readyz": why_not_ready}


def serve_probes(host: str, port: int, *, needs_redis: bool) -> None:
    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            probe = _PROBES.get(self.path.partition("?")[0].rstrip("/"))
            cause = probe(needs_redis=needs_redis) if probe else "There is only /healthz and /readyz."
            status = 200 if cause is None else 503 if probe else 404
            body = jsontext.dumps({"status": status, "detail": cause} if cause else {"status": "ok"})
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

        def handle_error(self, *_: object) -> None:
            pass  # The client gave up waiting, which needs no traceback.

    try:
        server = Server((host, port), Handler)
    except OSError as error:
        raise SetupError(f"Cannot serve probes on {host}:{port}: {error.strerror}.") from None
    threading.Thread(target=server.serve_forever, name="probes", daemon=True).start()
