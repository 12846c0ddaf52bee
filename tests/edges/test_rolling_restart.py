"""What Kubernetes does to the processes: it replaces them one by one, and gives them its services' variables."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from threading import Event
from urllib.parse import urlsplit

import pytest
import requests

from tests.faults.proxy import Proxy
from tests.support.site import order, unique
from tests.support.waiting import wait_for

SERVICES = (
    *("FLOWER", "WEB", "WORKER", "BEAT", "BRIDGE", "PORTAL", "HOOKLANE", "WEBHOOK", "CELERY", "CELERY_FLOWER"),
    *("GUNICORN", "REDIS", "KAFKA", "POSTGRES", "DATABASE", "SCHEMA_REGISTRY", "OIDC", "OTEL", "KUBERNETES"),
)


def variables_of_service(name):
    address, port = "127.0.0.1", "1"
    values = {"SERVICE_HOST": address, "SERVICE_PORT": port, "SERVICE_PORT_HTTP": port, "PORT_1_TCP_PROTO": "tcp"}
    values |= {"PORT_1_TCP_ADDR": address, "PORT_1_TCP_PORT": port}
    values |= dict.fromkeys(("PORT", "PORT_1_TCP"), f"tcp://{address}:{port}")
    return {f"{name}_{suffix}": value for suffix, value in values.items()}


def test_no_process_dies_of_the_variables_that_kubernetes_sets_for_services(new_site, receiver):
    topic = unique("order.linked").replace("-", "_")
    variables = {name: value for service in SERVICES for name, value in variables_of_service(service).items()}
    site = new_site(KAFKA_TOPIC_PATTERN=topic, **variables)
    site.create_topics(topic)
    site.start("web", "worker", "beat", "bridge", "flower")
    site.delivery(site.publish(site.subscribe(receiver)), state="delivered")
    assert site.run("migrate").returncode == 0


@pytest.mark.long
@pytest.mark.timeout(400)
def test_a_rolling_restart_under_load_loses_and_repeats_nothing_and_the_api_answers(new_site, new_receiver):
    topic = unique("order.rolling").replace("-", "_")
    site = new_site(KAFKA_TOPIC_PATTERN=topic, WEBHOOK_HTTP_TIMEOUT_MS="30000", WEBHOOK_LEASE_SECONDS="15")
    site.create_topics(topic, partitions=3)
    parts = ("web", "worker", "worker", "bridge", "bridge", "beat")
    old = site.start(*parts)
    # The receiver is slow, so that each worker has sends in flight when it is told to stop.
    receiver = new_receiver(lambda _: time.sleep(0.1) or 200)
    site.post("/internal/event-types", {"code": topic})
    subscriptions = [site.subscribe(receiver, ordered=number % 2 == 0) for number in range(6)]
    numbers, accepted, is_done = count(), [], Event()

    def keep_publishing(publish):
        """A publisher that never tries again, so that any failed request fails the test."""
        with requests.Session() as session:
            session.headers.update(site.http.headers)
            while not is_done.wait(0.03):
                number = next(numbers)
                publish(session, subscriptions[number % len(subscriptions)], number)
                accepted.append(number)

    def by_http(session, subscription, number):
        event = site.event_for(subscription, {"number": number}, ordering_key=f"o-{number % 50}")
        assert session.post(f"{site.url}/internal/events", json=event, timeout=30).status_code == 202

    def by_kafka(_session, subscription, number):
        site.produce(topic, order(subscription, number=number))

    def wait_for_more_traffic():
        target = len(accepted) + 100
        wait_for(lambda: len(accepted) >= target or any(publisher.done() for publisher in publishers), 60)

    # Like a Service, it sends new connections to the new pod and leaves open ones where they are.
    with closing(Proxy(urlsplit(site.url).port)) as service, ThreadPoolExecutor(5) as pool:
        site.url = f"http://127.0.0.1:{service.port}"
        publishers = [pool.submit(keep_publishing, publish) for publish in (*[by_http] * 4, by_kafka)]
        try:
            for part, process in zip(parts, old, strict=True):
                (successor,) = site.start(part)
                if part == "web":
                    service.target_port = urlsplit(successor.url).port
                wait_for_more_traffic()
                assert process.stop(75) == 0, process.log
            wait_for_more_traffic()
        finally:
            is_done.set()
        for publisher in publishers:
            publisher.result()

    finished = "SELECT count(*) FROM webhook_deliveries WHERE state = 'delivered'"
    wait_for(lambda: site.sql(finished)[0]["count"] == len(accepted), 120, "every delivery")
    assert sorted(request.data["number"] for request in receiver.requests) == sorted(accepted)
    assert site.sql("SELECT FROM webhook_rejected_events") == []
    assert "Traceback" not in site.logs()
