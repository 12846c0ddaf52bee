"""A reverse proxy on loopback that ends TLS, and serves each upstream under a path."""

import http.client
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class _Forwarder(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        proxy = self.server
        prefix = max((path for path in proxy.upstreams if self.path.startswith(path)), key=len, default=None)
        if prefix is None:
            self.send_error(404)
            return
        headers = {name: value for name, value in self.headers.items() if name not in ("Host", "Connection")}
        headers |= {
            "X-Forwarded-For": self.client_address[0],
            "X-Forwarded-Proto": "https",
            "X-Forwarded-Host": self.headers["Host"],
            "X-Forwarded-Prefix": prefix,
        }
        path = (self.path.removeprefix(prefix) or "/") if proxy.strips_prefix else self.path
        with closing(http.client.HTTPConnection(urlsplit(proxy.upstreams[prefix]).netloc, timeout=60)) as upstream:
            upstream.request(self.command, path, self.rfile.read(int(headers.get("Content-Length", 0))), headers)
            answer = upstream.getresponse()
            body = answer.read()
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                if name not in ("Connection", "Transfer-Encoding", "Content-Length"):
                    self.send_header(name, value)
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class ReverseProxy(ThreadingHTTPServer):
    """`upstreams` holds a URL for each prefix. Both it and `strips_prefix` may be changed at any time."""

    request_queue_size = 128

    def __init__(self, tls):
        super().__init__(("127.0.0.1", 0), _Forwarder)
        self.upstreams, self.strips_prefix = {}, True
        self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.url = f"https://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, client_address):
        pass  # Browsers hang up on purpose.

    def close(self):
        self.shutdown()
        self.server_close()
