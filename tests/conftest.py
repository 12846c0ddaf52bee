"""Real servers, started once, and installations of Hooklane on them."""

import signal
from contextlib import ExitStack, closing
from functools import cache

import pytest
import trustme
from hypothesis import settings as hypothesis_settings

from app.edges.embedded.servers import Redis
from app.foundation.runtime import settle_memory
from tests.support.receivers import Receiver
from tests.support.servers import Servers
from tests.support.site import unique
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
    "PARTNER_RATE_LIMIT": "100000",
}


def pytest_addoption(parser):
    parser.addoption("--valkey", action="store_true", help="the tests' shared server is Valkey, in place of Redis")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that need no server go last, where these short ones keep every process busy until the end."""
    for item in items:
        if "servers" in item.fixturenames:
            item.add_marker(pytest.mark.servers)
    slow_modules = {item.module for item in items if item.get_closest_marker("servers")}
    items.sort(key=lambda item: item.module not in slow_modules)


def pytest_collection_finish():
    settle_memory()  # The garbage collector would otherwise walk every imported library again and again.


@pytest.fixture(scope="session")
def servers(tmp_path_factory, pytestconfig):
    with closing(Servers(tmp_path_factory, Valkey if pytestconfig.getoption("valkey") else Redis)) as servers:
        servers.start()
        yield servers


@pytest.fixture(scope="session")
def authority():
    """A private CA, which the shared site trusts."""
    return trustme.CA()


@pytest.fixture(scope="session")
def shared_sites(servers, authority):
    """Gives the shared installation with Kafka, or the one without. Each is started when it is first asked for."""
    with ExitStack() as cleanup:

        def check_logs(site):
            assert "Traceback" not in site.logs(), site.logs().partition("Traceback")[2][:4000]

        @cache
        def provide(has_kafka):
            tokens = {"PUBLISH_TOKEN": unique("publish"), "METRICS_TOKEN": unique("metrics")}
            # It runs for the whole session, so a sweep each second would take much of a core from the other tests.
            settings = QUICK | {"WEBHOOK_SWEEP_SECONDS": "5", "LOG_LEVEL": "DEBUG"}
            site = servers.new_site(int(has_kafka), **settings, **tokens)
            cleanup.callback(site.close)
            cleanup.callback(check_logs, site)
            authority.cert_pem.write_to_path(site.folder / "ca.pem")
            site.settings["WEBHOOK_CA_FILE"] = str(site.folder / "ca.pem")
            if has_kafka:
                site.create_topics(*ORDER_TOPICS)
            site.start("web", "worker", "worker", "beat", *(["bridge"] if has_kafka else []))
            site.is_shared = True
            return site

        yield provide


@pytest.fixture(scope="session")
def site_in_process(servers):
    from tests.support.in_process import serving_in_process  # Importing the web app takes a second.

    with closing(servers.new_site(2, **QUICK)) as site, serving_in_process(site):
        site.is_shared = True
        yield site


@pytest.fixture(scope="module")
def site(shared_sites, request):
    """The installation that most tests share, with two workers and short waits.

    It has Kafka and a bridge only in a module that is marked `kafka`. In one that is marked `in_process`, it is only
    the web app. Tests keep out of each other's way by franchise, so none may leave a subscription to "*" or null on.
    """
    if request.node.get_closest_marker("in_process"):
        return request.getfixturevalue("site_in_process")
    return shared_sites(request.node.get_closest_marker("kafka") is not None)


@pytest.fixture
def new_site(servers, request):
    """Makes an installation for one test, with short waits unless told otherwise, and starts the given parts.

    It is given Kafka from the start in a test that is marked `kafka`, and otherwise with its first topic or bridge.
    """
    with ExitStack() as cleanup:

        def make(*parts, **settings):
            site = cleanup.enter_context(closing(servers.new_site(**QUICK | settings)))
            if request.node.get_closest_marker("kafka") and "KAFKA_BOOTSTRAP_SERVERS" not in settings:
                site.use_kafka()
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
