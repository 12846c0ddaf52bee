"""The subscribers: a receiver for each, and the ways in which they misbehave."""

import os
import socket
import struct
import time
from functools import partial

from tests.faults.checker import Wish
from tests.support.receivers import Receiver

WISHES = (
    Wish("north", "north"),
    Wish("north-ordered", "north", ordered=True),
    Wish("north-store", "north", store="s-1"),
    Wish("south-ordered", "south", ordered=True),
    Wish("south-paid", "south", type="order.paid"),
    Wish("west", "west"),
)
RETRIES = {"retry_backoff": [1, 2, 3], "max_attempts": 100}
# Long enough that some sends are in flight whenever a fault strikes.
_ANSWER_SECONDS = 0.02


class Partners:
    """A request counts as received only if it is answered 200, so every other must be sent again."""

    def __init__(self, checker, host):
        self._checker = checker
        self.manner, self.misbehaved = None, 0
        self._receivers = {wish.name: Receiver(partial(self._answer, wish.name), host=host) for wish in WISHES}

    def subscribe(self, site):
        for wish in WISHES:
            scope = {"franchise_id": wish.franchise, "store_id": wish.store, "events": [wish.type or "order.*"]}
            site.subscribe(self._receivers[wish.name], ordered=wish.ordered, **scope, **RETRIES)

    def close(self):
        for receiver in self._receivers.values():
            receiver.close()

    def _answer(self, name, request):
        receiver, connection, manner = self._receivers[name], request.handler.connection, self.manner
        receiver.requests.clear()
        self.misbehaved += manner is not None
        if manner == "hang":
            receiver.closing.wait(30)
            return None
        if manner == "reset":
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            os.close(connection.detach())
            return None
        if manner == "drip":
            # For longer than recovery may take, so that only a deadline on the whole send gets past it.
            for byte in b"HTTP/1.1 503 " + b"z" * 200:
                connection.sendall(bytes([byte]))
                time.sleep(0.5)
            return None
        self._checker.arrive(name, request.data["number"], request.headers["webhook-id"])
        connection.settimeout(0.05 if manner == "close idle" else None)
        time.sleep(_ANSWER_SECONDS)
        return 200
