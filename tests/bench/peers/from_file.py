"""Any other dispatcher that reads Kafka, driven by the class `Peer` in a file. docs/performance.md describes it."""

import runpy
from contextlib import contextmanager
from pathlib import Path

from tests.bench.orders import encode


class FilePeer:
    source = "kafka"

    def __init__(self, path):
        self._peer_class = runpy.run_path(str(path))["Peer"]

    @property
    def name(self):
        return self._peer.name

    @contextmanager
    def subscribed(self, site, topic, franchises):
        servers = [site.settings[name] for name in ("DATABASE_URL", "REDIS_URL", "KAFKA_BOOTSTRAP_SERVERS")]
        ca_file = Path(site.settings["WEBHOOK_CA_FILE"])
        self._peer = self._peer_class(*servers, topic, franchises, ca_file, site.folder)
        try:
            self._peer.prepare()
            yield
        finally:
            self._peer.stop()

    def record_for(self, order):
        return self._peer.record(order["franchise_id"], encode(order))

    def start(self, _site):
        return self._peer.start()
