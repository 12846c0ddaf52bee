"""Connections that are kept open between sends."""

import socket
import time
from collections import OrderedDict
from collections.abc import Hashable
from select import POLLIN
from typing import Generic, TypeVar

from gevent.monkey import get_original

from app.wire.outbound.replies import ReplyReader

MAX_IDLE_SECONDS = 50  # Load balancers commonly drop a connection after a minute.

# gevent's poll yields to the event loop even when its timeout is zero.
_new_poller = get_original("select", "poll")


class KeptSocket:
    """The guard does not check a kept connection again, so `key` must hold all that decided how it was opened."""

    def __init__(self, key: Hashable, sock: socket.socket) -> None:
        self.key = key
        self.sock = sock
        self.was_used = False
        self._poller = _new_poller()
        self._poller.register(sock, POLLIN)

    def is_stale(self) -> bool:
        """Input on an idle connection means that the server has closed it, or has sent something unasked."""
        return bool(self._poller.poll(0))

    def close(self) -> None:
        self.sock.close()


class Connection(KeptSocket):
    """A connection that carries HTTP."""

    def __init__(self, key: Hashable, sock: socket.socket) -> None:
        super().__init__(key, sock)
        self.reader = ReplyReader(sock)
        self.is_request_written = False

    def close(self) -> None:
        self.reader.close()
        super().close()


Kept = TypeVar("Kept", bound=KeptSocket)


class Pool(Generic[Kept]):
    """The pool holds only idle connections: at most `per_origin` for each key, and `total` in all."""

    def __init__(self, *, per_origin: int, total: int) -> None:
        self._per_origin = per_origin
        self._total = total
        # In both collections, the connection that has been idle longest comes first.
        self._by_key: dict[Hashable, list[Kept]] = {}
        self._idle_since: OrderedDict[Kept, float] = OrderedDict()

    def take(self, key: Hashable) -> Kept | None:
        """Return the most recently used connection, so that the connections that are not needed expire."""
        while kept := self._by_key.get(key):
            connection = kept.pop()
            if not kept:
                del self._by_key[key]
            idle_seconds = time.monotonic() - self._idle_since.pop(connection)
            if idle_seconds < MAX_IDLE_SECONDS and not connection.is_stale():
                return connection
            connection.close()
        return None

    def keep(self, connection: Kept) -> None:
        connection.was_used = True
        kept = self._by_key.setdefault(connection.key, [])
        kept.append(connection)
        self._idle_since[connection] = time.monotonic()
        if len(kept) > self._per_origin:
            self._close(kept[0])
        elif len(self._idle_since) > self._total:
            self._close(next(iter(self._idle_since)))

    def close_idle(self) -> None:
        while self._idle_since:
            connection, idle_since = next(iter(self._idle_since.items()))
            if time.monotonic() - idle_since < MAX_IDLE_SECONDS:
                return
            self._close(connection)

    def close(self) -> None:
        for connection in list(self._idle_since):
            self._close(connection)

    def _close(self, connection: Kept) -> None:
        del self._idle_since[connection]
        kept = self._by_key[connection.key]
        kept.remove(connection)
        if not kept:
            del self._by_key[connection.key]
        connection.close()
