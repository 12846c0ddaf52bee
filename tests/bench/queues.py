"""Kafka and SQS as destinations: draining a backlog, and what 200 subscriptions cost a worker."""

import time

import psutil

from tests.bench.figures import US
from tests.bench.meters import STALL_SECONDS, worker_mb
from tests.support.aws import Moto
from tests.support.backlogs import store_pending

TO_WEBHOOKS, TO_KAFKA = "a backlog to webhooks", "a backlog to Kafka"
CROWDS = {"kafka": "200 Kafka subscriptions", "sqs": "200 SQS subscriptions"}

_SPAN_OF_ATTEMPTS = """
    SELECT count(*), max(created_at + duration_ms * interval '1 ms') - min(created_at) AS took
    FROM webhook_delivery_attempts"""


def _backlog(ground, places, count):
    """`places` has, for each subscription, the fields that say where it delivers."""
    subscriptions = [
        {
            "external_id": f"s-{n}",
            "subscriber_name": "Partner",
            "franchise_id": f"f-{n}",
            "events": ["order.*"],
            "timeout_ms": 60_000,
            **place,
        }
        for n, place in enumerate(places)
    ]
    database = ground.database_with_file({"subscriptions": subscriptions})
    store_pending(database.url, count, size=1000)
    return database


def _to_topics(ground, count):
    destination = {"type": "kafka", "bootstrap_servers": ground.kafka.url}
    return [{"destination": destination | {"topic": ground.topic(partitions=3)}} for _ in range(count)]


def _to_queues(moto, count):
    """Each has keys of its own, as different partners would."""
    urls = [moto.client.create_queue(QueueName=f"bench-{n}")["QueueUrl"] for n in range(count)]
    return [
        {"destination": {"type": "sqs", "queue_url": url, **moto.keys, "secret_access_key": f"secret-{n}"}}
        for n, url in enumerate(urls)
    ]


def _drain(ground, database, count, port):
    """One worker sends all. The rate is taken from the log, since no receiver of ours sees a queue's messages."""
    with ground.site(database) as site:
        worker, _ = site.start("worker", "beat")
        process, connections, memory = psutil.Process(worker.pid), 0, worker_mb(site)
        deadline = time.monotonic() + 10 * STALL_SECONDS
        while site.sql("SELECT 1 FROM webhook_queue LIMIT 1"):
            assert time.monotonic() < deadline, "the backlog is not draining"
            open_now = sum(1 for link in process.net_connections() if link.raddr and link.raddr.port == port)
            connections, memory = max(connections, open_now), max(memory, worker_mb(site))
            time.sleep(0.1)
        (log,) = site.sql(_SPAN_OF_ATTEMPTS)
        (delivered,) = site.sql("SELECT count(*) FROM webhook_deliveries WHERE state = 'delivered'")
        assert delivered["count"] == count
        rate = count / log["took"].total_seconds()
        return {"per second": rate, "repeated": log["count"] - count, "connections": connections, "peak MB": memory}


def backlog_to_kafka(ground, figures, options):
    count = options.scaled(50_000)
    webhooks = [{"webhook_url": url} for (url,) in ground.receivers.franchises(10).values()]
    backlogs = {
        TO_WEBHOOKS: _backlog(ground, webhooks, count),
        TO_KAFKA: _backlog(ground, _to_topics(ground, 10), count),
    }
    for _ in range(options.rounds):
        for row, database in backlogs.items():
            measured = _drain(ground, database, count, ground.kafka.port)
            figures.add(row, US, {name: value for name, value in measured.items() if name != "connections"})


def crowds(ground, figures, options):
    count = options.scaled(40_000)
    database = _backlog(ground, _to_topics(ground, 200), count)
    figures.add(CROWDS["kafka"], US, _drain(ground, database, count, ground.kafka.port))
    with Moto(ground.folder / "moto") as moto:
        count //= 4  # moto is slow.
        figures.add(CROWDS["sqs"], US, _drain(ground, _backlog(ground, _to_queues(moto, 200), count), count, moto.port))
