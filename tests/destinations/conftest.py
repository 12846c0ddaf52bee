"""The servers that destinations are tested against, and running one scenario for every type side by side."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from confluent_kafka.admin import AdminClient

from app.edges.embedded.servers import start_all, stop_all
from tests.destinations.inboxes import INBOXES
from tests.support.aws import Minio, Moto


def pytest_generate_tests(metafunc):
    """`EACH_DESTINATION=1 pytest -k kafka` runs one type alone, which is easier to debug."""
    if "for_every_type" in metafunc.fixturenames and os.environ.get("EACH_DESTINATION"):
        metafunc.parametrize("kinds", [[kind] for kind in INBOXES], ids=[kind.name for kind in INBOXES])


@pytest.fixture(scope="session")
def places(servers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("places")
    minio, moto = Minio(folder / "minio"), Moto(folder / "moto")
    try:
        minio.launch()
        moto.launch()
        kafka = servers.kafka
        start_all(minio, moto)
        moto.demand_keys()
        assert minio.client  # The scenarios' threads share it.
        admin = AdminClient({"bootstrap.servers": kafka.url, "retry.backoff.ms": 10})
        yield SimpleNamespace(kafka=kafka, kafka_admin=admin, minio=minio, moto=moto)
    finally:
        stop_all(minio, moto)


@pytest.fixture
def new_inbox(places):
    with ExitStack() as cleanup:
        yield lambda kind, **options: cleanup.enter_context(kind(places, **options))


@pytest.fixture
def kinds():
    return INBOXES


@pytest.fixture
def for_every_type(new_inbox, kinds):
    """A decorator that runs a scenario at once, with a new inbox of each type. Waiting takes most of the time.

    It returns the scenarios' results. Each failure is reported, with the name of its type.
    """

    def run(scenario):
        with ThreadPoolExecutor(len(kinds)) as threads:
            runs = {kind.name: threads.submit(lambda kind: scenario(new_inbox(kind)), kind) for kind in kinds}
        failures = {name: error for name, ran in runs.items() if (error := ran.exception())}
        for name, error in failures.items():
            error.add_note(f"The destination was {name}.")
        if failures:
            raise BaseExceptionGroup(f"It failed for {', '.join(failures)}", list(failures.values()))
        return [ran.result() for ran in runs.values()]

    return run
