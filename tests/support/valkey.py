"""A real Valkey, with the embedded Redis's settings."""

from app.edges.embedded.programs.conda import fetch_conda
from app.edges.embedded.servers import Redis


class Valkey(Redis):
    def _prepare(self):
        _, settings = super()._prepare()
        return [fetch_conda("valkey-9", "Valkey 9", "valkey-server 9.*") / "bin/valkey-server", settings]
