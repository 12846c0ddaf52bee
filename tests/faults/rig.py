"""The installation under test: its own servers, each behind a proxy, and two of every background part."""

import sys
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psycopg2

from app.edges.embedded.orphans import family_of, kill_all
from app.edges.embedded.ports import LOOPBACK
from app.edges.embedded.servers import Kafka, Postgres, Redis, stop_all
from tests.faults.checker import Checker
from tests.faults.load import TOPICS, Load
from tests.faults.lookout import Lookout
from tests.faults.partners import WISHES, Partners
from tests.faults.proxy import Proxy
from tests.support.site import Site

PARTS = {"bridge": 2, "worker": 2, "beat": 2, "web": 1}
_ROOT = Path(__file__).parents[2]


class Rig(ExitStack):
    address = LOOPBACK
    """Where the parts find the proxies and the receivers."""

    def __init__(self, folder, sabotage):
        super().__init__()
        self._folder, self._sabotage = folder, sabotage
        self.checker = Checker(WISHES)
        self.running = {name: [] for name in PARTS}

    def _own(self, thing):
        return self.enter_context(closing(thing))

    def set_up(self, rate, seed):
        self.proxies = {name: self._own(Proxy(host=self.address)) for name in ("postgres", "redis", "kafka")}
        # The publisher has a listener of its own, so that it goes on while the bridges' one is silent.
        self.kafka = Kafka(self._folder / "kafka", listeners={"LOAD": "PLAINTEXT"})
        self.kafka.advertised_address = self._through_proxy(self.kafka)
        self.callback(stop_all, self.kafka)
        self.kafka.launch()
        redis_url, redis_nodes = self._start_redis()
        urls = self._start_postgres(), redis_url, self.kafka.advertised_address
        self.site = self._own(Site(self._folder, *urls, WEBHOOK_ALLOWED_NETWORKS=f"{self.address}/32"))
        migrated = self.site.run("migrate")
        assert migrated.returncode == 0, migrated.stderr
        self.kafka.wait_until_ready()

        direct = self.kafka.address("LOAD")
        self.lookout = self._own(Lookout(redis_nodes, direct, self.site.settings["KAFKA_GROUP_ID"]))
        self.create_topics(*TOPICS)
        self.start(*(name for name, count in PARTS.items() for _ in range(count)))
        self.partners = self._own(Partners(self.checker, self.address))
        self.partners.subscribe(self.site)
        self.load = Load(self.site, direct, self.checker, rate, seed)
        self.callback(self.load.stop)
        self.load.start()

    def _start_redis(self):
        """Gives the parts' REDIS_URL, and each server's own."""
        self.redis = self.enter_context(Redis(self._folder / "redis"))
        return self._through_proxy(self.redis), [self.redis.url]

    def _start_postgres(self):
        """Gives the parts' DATABASE_URL."""
        self.postgres = self.enter_context(Postgres(self._folder / "postgres"))
        return self._through_proxy(self.postgres)

    def _through_proxy(self, server):
        proxy = self.proxies[server.name]
        proxy.target_port = server.port
        return server.url.replace(f"{LOOPBACK}:{server.port}", f"{proxy.host}:{proxy.port}")

    def _start_parts(self, names):
        return self.site.start(*names)

    def create_topics(self, *topics):
        layout = {"num_partitions": 3, "replication_factor": 1}
        self.lookout.admin.create_topics(dict.fromkeys(topics, layout), wait_for_metadata=True)

    def start(self, *names):
        hasty = [
            self.site.spawn(name, [sys.executable, "-m", "tests.faults.sabotage"], cwd=_ROOT)
            for name in names
            if self._sabotage and name == "bridge"
        ]
        honest = [name for name in names if not (hasty and name == "bridge")]
        for name, process in zip(honest, self._start_parts(honest), strict=True):
            self.running[name].append(process)
        for process in hasty:
            self.running["bridge"].append(process.wait_until(lambda: "Reading topics" in process.log))  # noqa: B023
        self.site.url = self.running["web"][0].url if self.running["web"] else self.site.url

    def kill(self, name, process):
        self.running[name].remove(process)
        kill_all(family_of(process.pid))
        process.popen.wait()

    def exited(self):
        """Processes that ended without being told to."""
        return [p.log_path.name for group in self.running.values() for p in group if p.popen.poll() is not None]

    @contextmanager
    def mid_batch(self):
        """Hold every bridge between its poll and its database commit."""
        with closing(psycopg2.connect(self.postgres.url)) as connection:
            connection.cursor().execute("SET lock_timeout = '30s'; LOCK webhook_events IN SHARE MODE")
            time.sleep(1.5)
            yield
