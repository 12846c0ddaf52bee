"""A TCP proxy in front of a real destination, with which one test can break its own way there."""

import re
import socket
import threading
from contextlib import suppress

_NAMES_A_DELIVERY = re.compile(rb"dlv_|bat_")


class Gate:
    """Kafka's replies name the broker's own address, so the gate puts its port in place of the broker's."""

    def __init__(self, target_port):
        self._target_port = target_port
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=256)
        self.port = self._listener.getsockname()[1]
        self.advertise("127.0.0.1")
        self._sockets, self._is_down, self._may_reply = set(), False, threading.Event()
        self._may_reply.set()
        self._forgotten = set()
        self.connections = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def advertise(self, host):
        """The host must be as long as 127.0.0.1, so that the reply keeps its length."""
        self._addresses = b"127.0.0.1" + self._target_port.to_bytes(4), host.encode() + self.port.to_bytes(4)

    def hold(self):
        """Deliveries still get through, but the replies to them do not."""
        self._may_reply.clear()

    def fail(self):
        """Every connection is cut, and so is each new one."""
        self._is_down = True
        for end in list(self._sockets):
            _shut(end)

    def forget_connections(self):
        """Each open connection is cut when it is next used, as by a firewall that has found it idle."""
        self._forgotten = set(self._sockets)

    def restore(self):
        self._is_down = False
        self._may_reply.set()

    def close(self):
        _shut(self._listener)
        self._listener.close()
        self.fail()
        self._may_reply.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept()[0],), daemon=True).start()

    def _serve(self, client):
        with client, suppress(OSError), socket.create_connection(("127.0.0.1", self._target_port)) as server:
            self.connections += 1
            self._sockets |= {client, server}
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if not self._is_down:
                has_delivery = threading.Event()
                replies = threading.Thread(target=self._pass_replies, args=(server, client, has_delivery), daemon=True)
                replies.start()
                self._pass_requests(client, server, has_delivery)
                replies.join()
            self._sockets -= {client, server}

    def _pass_requests(self, client, server, has_delivery):
        with suppress(OSError):
            while (data := client.recv(1_048_576)) and client not in self._forgotten:
                if _NAMES_A_DELIVERY.search(data):
                    has_delivery.set()
                server.sendall(data)
        _shut(server)

    def _pass_replies(self, server, client, has_delivery):
        with suppress(OSError):
            while data := server.recv(1_048_576):
                if has_delivery.is_set():
                    self._may_reply.wait()
                    has_delivery.clear()
                client.sendall(data.replace(*self._addresses))
        _shut(client)


def _shut(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
