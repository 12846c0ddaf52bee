"""A TCP proxy to a loopback port, whose connections can go silent, as when a firewall forgets them."""

import socket
import threading
from contextlib import suppress


class Proxy:
    def __init__(self, target_port=None, host="127.0.0.1"):
        self.target_port, self.host = target_port, host
        self._listener = socket.create_server((host, 0), backlog=256)
        self.port = self._listener.getsockname()[1]
        self._links, self._is_silent = set(), False
        threading.Thread(target=self._accept, daemon=True).start()

    def silence(self):
        """Every connection that is open now, or is opened before `restore`, carries nothing ever again."""
        self._is_silent = True
        for link in list(self._links):
            link.is_silent = True

    def restore(self):
        self._is_silent = False

    def cut(self):
        for link in list(self._links):
            link.shut()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept()[0],), daemon=True).start()

    def _serve(self, client):
        with client, suppress(OSError), socket.create_connection(("127.0.0.1", self.target_port)) as server:
            link = _Link(client, server)
            self._links.add(link)
            link.is_silent |= self._is_silent
            back = threading.Thread(target=link.pump, args=(server, client), daemon=True)
            back.start()
            link.pump(client, server)
            back.join()
            self._links.discard(link)


class _Link:
    def __init__(self, *ends):
        self._ends, self.is_silent = ends, False
        for end in ends:
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def pump(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                if not self.is_silent:
                    sink.sendall(data)
        # On a silent link not even a close gets through, so the server keeps its session and its locks.
        if not self.is_silent:
            self.shut()

    def shut(self):
        for end in self._ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
