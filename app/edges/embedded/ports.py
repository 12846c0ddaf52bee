"""Ports that stay ours from the moment they are chosen, also while their server is down."""

import errno
import random
import socket
import weakref

from app.errors import SetupError

LOOPBACK = "127.0.0.1"

# Below the range that kernels use for outgoing connections, which could take a stopped server's port.
_CANDIDATES = range(20000, 32000)


class PortBusy(SetupError):
    pass


class Port:
    """A claim on a TCP port, held until `release()` or the end of this process.

    A server binds its port seconds after we chose it. So that another stack does not choose it
    meanwhile, we hold the UDP port of the same number: a lock that works across users and that the
    kernel drops if we are killed.
    """

    def __init__(self, number: int, host: str = LOOPBACK) -> None:
        self.number = number
        claim = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._close = weakref.finalize(self, claim.close)
        try:
            claim.bind((LOOPBACK, number))
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            socket.create_server((host, number), family=family).close()
        except (OSError, OverflowError) as error:
            self.release()
            if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
                raise PortBusy(f"Port {number} is in use: choose another with --port.") from None
            raise SetupError(f"Cannot listen on {host} port {number}: {error}") from None

    def release(self) -> None:
        self._close()


def claim_free_port(host: str = LOOPBACK, *, preferred: int | None = None) -> Port:
    numbers = random.SystemRandom().sample(_CANDIDATES, 200)
    for number in [preferred, *numbers] if preferred else numbers:
        try:
            return Port(number, host)
        except PortBusy:
            continue
    raise SetupError(f"Found no free port between {_CANDIDATES.start} and {_CANDIDATES.stop} on {host}.")
