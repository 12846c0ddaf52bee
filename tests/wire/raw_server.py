"""A loopback server whose every byte the test chooses."""

import re
import socketserver
import threading
from contextlib import contextmanager, suppress


class Peer(socketserver.StreamRequestHandler):
    """The server's end of one connection."""

    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError, EOFError):
            self.server.script(self)

    def read_head(self):
        head = b""
        while not head.endswith(b"\r\n\r\n"):
            line = self.rfile.readline()
            if not line:
                raise EOFError
            head += line
        self.server.heads.append(head)
        return head

    def read_body(self, head):
        return self.rfile.read(int(re.search(rb"Content-Length: (\d+)", head)[1]))

    def read_request(self):
        return self.read_body(self.read_head())

    def write(self, data):
        self.connection.sendall(data)


@contextmanager
def raw_server(script, tls=None):
    """`script` is given the Peer of each connection, which is closed when it returns."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Peer) as server:
        server.script, server.heads, server.daemon_threads = script, [], True
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_address[1]}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def answering(reply):
    """A script that reads one request, and writes `reply`."""

    def script(peer):
        peer.read_request()
        peer.write(reply)

    return script
