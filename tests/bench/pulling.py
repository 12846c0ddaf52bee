"""Pulling a backlog, and pullers that wait."""

import http.client
import json
import selectors
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

from app.foundation.runtime import allow_open_files
from tests.bench.figures import US
from tests.bench.meters import CpuMeter, arrivals
from tests.support.backlogs import store_pending
from tests.support.pullers import Puller, read_reply
from tests.support.site import path_of

SENT_SINGLY, PULLED = "pulled: single sends instead", "pulled: by hundreds"
NOBODY_WAITS, MANY_WAIT = "no puller waits", "1,000 pullers wait"

_BACKLOG = 50_000
_PULLERS_OF_THE_BACKLOG = 2
_WAITING_PULLERS = 1000
_WAIT_SECONDS = 20
_PROBES = 500
_CONNECTIONS = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"


def _pull_until_empty(puller):
    """Return how many deliveries were acknowledged. The client is a light one, since it shares the cores."""
    headers, acknowledged = {"Authorization": puller.client.headers["Authorization"]}, 0
    with closing(http.client.HTTPConnection(urlsplit(puller.site.url).netloc, timeout=60)) as connection:

        def post(route, body):
            connection.request("POST", f"/partner-api{puller.path}/{route}", json.dumps(body).encode(), headers)
            response = connection.getresponse()
            assert response.status == 200, response.read()
            return json.load(response)

        while deliveries := post("pull", {"max_events": 100})["deliveries"]:
            acknowledged += post("ack", {"ids": [delivery["id"] for delivery in deliveries]})["acknowledged"]
    return acknowledged


def _send_singly(ground, count):
    template = ground.database_with({"f-0": [ground.receivers.url(0)]})
    store_pending(template.url, count)
    with ground.site(template) as site:
        workers = site.start("worker", "worker")
        meter = CpuMeter(own=[worker.pid for worker in workers], postgres=[ground.postgres.pid])
        site.sweep()
        *_, tally = arrivals(ground.receivers, count)
        return {"per second": count / (tally.last_at - tally.first_at)} | meter.ms_for_each(count)


def _pull_by_hundreds(ground, count, web_workers):
    with ground.site(ground.database_with({})) as site:
        (web,) = site.start(f"web --workers {web_workers}")
        puller = Puller(site, franchise_id="f-0")
        store_pending(site.database.url, count)
        meter, started_at = CpuMeter(own=[web.pid], postgres=[ground.postgres.pid]), time.monotonic()
        with ThreadPoolExecutor(_PULLERS_OF_THE_BACKLOG) as pool:
            assert sum(pool.map(_pull_until_empty, [puller] * _PULLERS_OF_THE_BACKLOG)) == count
        measured = {"per second": count / (time.monotonic() - started_at)} | meter.ms_for_each(count)
        assert site.counts(puller.subscription) == {"delivered": count}
        return measured


def backlog(ground, figures, options):
    """The same stored backlog of one subscription is sent to an instant receiver, or pulled and acknowledged."""
    count = options.scaled(_BACKLOG)
    for _ in range(options.rounds):
        figures.add(SENT_SINGLY, US, _send_singly(ground, count))
        figures.add(PULLED, US, _pull_by_hundreds(ground, count, options.web_workers))


@contextmanager
def _keep_waiting(pullers):
    """Each puller pulls again as soon as it is answered. Yields the time of each event's arrival, by its id."""
    arrived_at, stopping, selector = {}, threading.Event(), selectors.DefaultSelector()

    def loop():
        while not stopping.is_set():
            for key, _ in selector.select(0.2):
                selector.unregister(key.fileobj)
                status, reply = read_reply(key.fileobj)
                assert status == 200, reply
                arrived_at.update((delivery["body"]["id"], time.monotonic()) for delivery in reply["deliveries"])
                selector.register(key.data.start_waiting(), selectors.EVENT_READ, key.data)

    for place, puller in enumerate(pullers, 1):  # Their waits end evenly spread, as real pullers' do.
        first_wait = _WAIT_SECONDS * place / len(pullers)
        selector.register(puller.start_waiting(wait_seconds=first_wait), selectors.EVENT_READ, puller)
        time.sleep(0.005)
    with ThreadPoolExecutor(1) as pool:
        looping = pool.submit(loop)
        try:
            yield arrived_at
        finally:
            stopping.set()
            looping.result()
            for key in list(selector.get_map().values()):
                key.fileobj.close()


def _summarize(seconds, name):
    ms = sorted(value * 1000 for value in seconds)
    return {f"{name} median ms": statistics.median(ms), f"{name} p99 ms": ms[len(ms) * 99 // 100]}


def _probe(site, subscription, count):
    """Time other requests: publishing an event that nobody takes, and reading a subscription."""
    publishing, reading = [], []
    for _ in range(count):
        event = {"type": "order.paid", "franchise_id": "nobody", "data": {}}
        publishing.append(site.request("POST", "/internal/events", event).elapsed.total_seconds())
        reading.append(site.request("GET", path_of(subscription)).elapsed.total_seconds())
        time.sleep(0.02)
    connections = {"database connections": site.sql(_CONNECTIONS)[0]["count"]}
    return _summarize(publishing, "publish") | _summarize(reading, "read") | connections


def _time_arrivals(pullers, arrived_at):
    """From before an event is published until its puller has it."""
    published_at = {}
    for puller in pullers:
        started_at = time.monotonic()
        published_at[puller.publish()] = started_at
        time.sleep(0.05)
    time.sleep(1)
    return _summarize((arrived_at[event] - started_at for event, started_at in published_at.items()), "arrival")


def waiting(ground, figures, options):
    """Each puller has an endpoint of its own."""
    allow_open_files(4 * _WAITING_PULLERS)
    probes = options.scaled(_PROBES)
    with ground.site(ground.database_with({})) as site:
        site.start(f"web --workers {options.web_workers}")
        pullers = [Puller(site) for _ in range(options.scaled(_WAITING_PULLERS))]
        for _ in range(options.rounds):
            figures.add(NOBODY_WAITS, US, _probe(site, pullers[0].subscription, probes))
            with _keep_waiting(pullers) as arrived_at:
                measured = _probe(site, pullers[0].subscription, probes)
                figures.add(MANY_WAIT, US, measured | _time_arrivals(pullers[:200], arrived_at))
