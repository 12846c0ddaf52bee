"""Starting a peer's server."""

from app.edges.embedded.ports import claim_free_port
from tests.support.waiting import is_listening


def free_port():
    """Nobody else can take it meanwhile, since the namespace is ours alone."""
    claim = claim_free_port()
    claim.release()
    return claim.number


def start_server(site, name, command, port, settings):
    """Returns its process once it listens on `port`. It ends with the site."""
    return site.spawn(name, command, **settings).wait_until(lambda: is_listening(port))
