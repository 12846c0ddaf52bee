import socket
import time
from contextlib import suppress

from app.edges.embedded.ports import LOOPBACK


def wait_for(condition, seconds=30, what=None):
    """The first true value of `condition()`."""
    deadline, pause = time.monotonic() + seconds, 0.02
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited {seconds} s in vain for {what or condition}; it was {value!r}")
        time.sleep(pause)
        pause = min(1.3 * pause, 0.25)  # Asking takes the cores from what is waited for.
    return value


def is_listening(port):
    with suppress(OSError), socket.create_connection((LOOPBACK, port), timeout=1):
        return True
    return False
