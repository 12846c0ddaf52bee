"""Gives host names their answers inside a site's processes, so that no test asks DNS."""

import json
import os

_HOOK = """
import _socket, json, os

_real = _socket.getaddrinfo

def getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
    name = host.decode() if isinstance(host, bytes) else host
    with open(os.path.join(os.path.dirname(__file__), "names.json")) as file:
        addresses = json.load(file).get(name, [host])
    numeric = flags | _socket.AI_NUMERICHOST
    return [row for address in addresses for row in _real(address, port, family, type, proto, numeric)]

_socket.getaddrinfo = getaddrinfo
"""


class Names:
    """A name without an answer does not resolve. Give `settings` to the site."""

    def __init__(self, folder):
        self._folder, self._answers = folder, {}
        (folder / "sitecustomize.py").write_text(_HOOK)
        self.settings = {"PYTHONPATH": os.pathsep.join([str(folder), *filter(None, [os.environ.get("PYTHONPATH")])])}
        self.answer("localhost", "127.0.0.1")

    def answer(self, name, *addresses):
        self._answers[name] = addresses
        draft = self._folder / "names.draft"
        draft.write_text(json.dumps(self._answers))
        draft.replace(self._folder / "names.json")
