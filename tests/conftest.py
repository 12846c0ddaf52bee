"""Real servers, started once, and installations of Hooklane on them."""

import signal
from contextlib import ExitStack, closing
from itertools import cycle

import pytest
import redis
import trustme
from hypothesis import settings as hypothesis_settings

from app.edges.embedded.servers import Kafka, Postgres, Redis, start_all, stop_all
from tests.support.receivers import Receiver
from tests.support.site import QuickSite, run_sql, unique
from tests.support.valkey import Valkey

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")
# So that a run which is told to stop takes its servers with it.
signal.signal(signal.SIGTERM, signal.default_int_handler)

ORDER_TOPICS = [
    f"order.{step}"
    for step in (
        *("created", "cooking_started", "ready", "paid", "closed"),
        *("handed_over", "in_delivery", "delivered", "cancelled", "refunded"),
    )
]
QUICK = {
    "WEBHOOK_RETRY_BACKOFF_SECONDS": "0.2",
    "WEBHOOK_RETRY_MAX_ATTEMPTS": "3",
    "WEBHOOK_SWEEP_SECONDS": "1",
    "WEBHOOK_LEASE_SECONDS": "5",
}


def pytest_addoption(parser):
    parser.addoption("--valkey", action="store_true", help="the tests' shared server is Valkey, in place of Redis")


class Servers:
    def __init__(self, folders, broker):
        self._folders = folders
        root = folders.mktemp("servers")
        self.postgres, self.redis, self.kafka = (
            Postgres(root / "postgres", settings={"fsync": "off"}),
            broker(root / "redis"),
            Kafka(root / "kafka"),
        )
        self._redis_numbers = cycle(range(2, 16))

    def create_database(self, template="template1"):
        name = unique("site").replace("-", "_")
        run_sql(self.postgres.url, f"CREATE DATABASE {name} TEMPLATE {template}")
        return name

    def migrate_template(self):
        self._template = self.create_database()
        site = QuickSite(self._folders.mktemp("template"), self.postgres.url_for(self._template), self.redis.url)
        migrated = site.run("migrate")
        assert migrated.returncode == 0, migrated.stderr

    def new_site(self, redis_number=None, **settings):
        """A migrated installation, with nothing started."""
        redis_url = f"{self.redis.url.rpartition('/')[0]}/{redis_number or next(self._redis_numbers)}"
        redis.Redis.from_url(redis_url).flushdb()
        database_url = self.postgres.url_for(self.create_database(self._template))
        return QuickSite(self._folders.mktemp("site"), database_url, redis_url, self.kafka.url, **settings)


@pytest.fixture(scope="session")
def servers(tmp_path_factory, pytestconfig):
    servers = Servers(tmp_path_factory, Valkey if pytestconfig.getoption("valkey") else Redis)
    try:
        start_all(servers.kafka, servers.postgres, servers.redis)
        servers.migrate_template()
        yield servers
    finally:
        stop_all(servers.kafka, servers.postgres, servers.redis)


@pytest.fixture(scope="session")
def authority():
    """A private CA, which the shared site trusts."""
    return trustme.CA()


@pytest.fixture(scope="session")
def site(servers, authority):
    """The installation that most tests share: every part, two workers, and short waits.

    Tests keep out of each other's way by franchise, so none may leave a subscription to "*" or null switched on.
    """
    tokens = {"PUBLISH_TOKEN": unique("publish"), "METRICS_TOKEN": unique("metrics")}
    with closing(servers.new_site(1, **QUICK, **tokens, LOG_LEVEL="DEBUG")) as site:
        authority.cert_pem.write_to_path(site.folder / "ca.pem")
        site.settings["WEBHOOK_CA_FILE"] = str(site.folder / "ca.pem")
        site.create_topics(*ORDER_TOPICS)
        site.forks = False
        site.start("web", "worker", "worker", "beat", "bridge")
        site.forks = True
        yield site
        assert "Traceback" not in site.logs(), site.logs().partition("Traceback")[2][:4000]


@pytest.fixture
def new_site(servers):
    """Makes an installation for one test, with short waits unless told otherwise, and starts the given parts."""
    with ExitStack() as cleanup:

        def make(*parts, **settings):
            site = cleanup.enter_context(closing(servers.new_site(**QUICK | settings)))
            site.parts = dict(zip(parts, site.start(*parts), strict=True))
            return site

        yield make


@pytest.fixture
def new_receiver():
    with ExitStack() as cleanup:
        yield lambda *arguments, **options: cleanup.enter_context(closing(Receiver(*arguments, **options)))


@pytest.fixture
def receiver(new_receiver):
    return new_receiver()
