"""Starting a peer's server."""

import socket
from contextlib import suppress

from app.edges.embedded.ports import LOOPBACK, claim_free_port


def free_port():
    """Nobody else can take it meanwhile, since the namespace is ours alone."""
    claim = claim_free_port()
    claim.release()
    return claim.number


def _is_listening(port):
    with suppress(OSError), socket.create_connection((LOOPBACK, port), timeout=1):
        return True
    return False


def start_server(site, name, command, port, settings):
    """Returns its process once it listens on `port`. It ends with the site."""
    return site.spawn(name, command, **settings).wait_until(lambda: _is_listening(port))
