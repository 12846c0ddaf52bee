"""The servers that the tests of one process share."""

from itertools import cycle

import redis

from app.edges.embedded.servers import Kafka, Postgres, start_all, stop_all
from tests.support.site import QuickSite, run_sql, unique

# No test crashes this server, so it need not wait for the disk. Hundreds of idle databases need little vacuuming.
_POSTGRES_SETTINGS = {"fsync": "off", "full_page_writes": "off", "autovacuum_naptime": "10min"}


class Servers:
    def __init__(self, folders, broker):
        self._folders = folders
        root = folders.mktemp("servers")
        self.postgres = Postgres(root / "postgres", settings=_POSTGRES_SETTINGS)
        self.redis = broker(root / "redis")
        self._kafka = Kafka(root / "kafka")
        self._redis_numbers = cycle(range(3, 16))

    def start(self):
        start_all(self.postgres, self.redis)
        self._template = self.create_database()
        site = QuickSite(self._folders.mktemp("template"), self.postgres.url_for(self._template), self.redis.url)
        migrated = site.run("migrate")
        assert migrated.returncode == 0, migrated.stderr

    def close(self):
        stop_all(self._kafka, self.postgres, self.redis)

    @property
    def kafka(self):
        """Kafka is started by the first test that asks for it."""
        self._kafka.start()
        return self._kafka

    def create_database(self, template="template1"):
        name = unique("site").replace("-", "_")
        run_sql(self.postgres.url, f"CREATE DATABASE {name} TEMPLATE {template}")
        return name

    def new_site(self, redis_number=None, **settings):
        """A migrated installation, with nothing started. Redis's databases 0 to 2 are kept for the shared sites."""
        redis_number = next(self._redis_numbers) if redis_number is None else redis_number
        redis_url = f"{self.redis.url.rpartition('/')[0]}/{redis_number}"
        redis.Redis.from_url(redis_url).flushdb()
        database_url = settings.get("DATABASE_URL") or self.postgres.url_for(self.create_database(self._template))
        site = QuickSite(self._folders.mktemp("site"), database_url, redis_url, **settings)
        site.start_kafka = lambda: self.kafka.url
        return site
