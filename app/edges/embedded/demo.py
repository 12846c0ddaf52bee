"""`hooklane demo`: orders go into Kafka, and come out as verified webhooks, in batches, and by pulling."""

import json
import random
import tempfile
import threading
import time
import uuid
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

import requests
from kafka import KafkaAdminClient, KafkaProducer

from app.edges.embedded.demo_subscribers import BatchSubscriber, PullingSubscriber
from app.edges.embedded.listen import Keys, Received, open_receiver
from app.edges.embedded.sample_host import SampleHost
from app.edges.embedded.stack import Stack, running_stack

_SETTINGS = {
    "WEBHOOK_ALLOWED_NETWORKS": "127.0.0.1",
    "PORTAL_ALLOWED_NETWORKS": "127.0.0.1",
    "WEBHOOK_RETRY_BACKOFF_SECONDS": "1,2,4",
    "WEBHOOK_RETRY_MAX_ATTEMPTS": "4",
    "WEBHOOK_SWEEP_SECONDS": "3",
}
_STEPS = ("order.created", "order.paid", "order.ready")
_UNREGISTERED = "order.tipped"
_COURIERS_TOPIC = "logistics"
_COURIERS_SOURCE = {
    "name": "Couriers",
    "topic_pattern": _COURIERS_TOPIC,
    "format": "cloudevents",
    "franchise_path": "headers.ce_tenant",
    "ordering_key_path": "key",
    "type_map": {"example.courier.PickedUp": "order.in_delivery"},
    "filter": "headers.ce_type != 'example.courier.Moved'",
}
_FIRST_ORDERS = 3
_ROUND_SECONDS = 90
_PAUSE_SECONDS = 20
_printing = threading.Lock()


def _show(line: str) -> None:
    with _printing:
        print(line, flush=True)


class _Subscriber:
    def __init__(self, name: str, failures: int) -> None:
        """The subscriber answers 503 to the first `failures` attempts of each delivery."""
        self.name, self._failures, self.keys = name, failures, Keys()
        self.arrived: set[tuple[str, str]] = set()
        """The event type and the order id of each event that has arrived."""
        self.is_forged = False
        self.server = open_receiver("127.0.0.1", 0, self.keys, self._answer)
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def _answer(self, received: Received) -> int:
        if not received.is_verified:
            self.is_forged = True
            _show(f"  {self.name:<16} BAD SIGNATURE")
            return 401
        event, attempt = json.loads(received.content), int(received.headers["webhook-attempt"])
        about = f"  {self.name:<16} {event['type']:<17} {event['ordering_key'] or '':<7} attempt {attempt}"
        if attempt <= self._failures:
            _show(f"{about}  answered 503, so it will be retried")
            return 503
        _show(f"{about}  delivered, signature verified")
        self.arrived.add((event["type"], event["ordering_key"]))
        return 200

    def close(self) -> None:
        self.server.shutdown()
        self.server.server_close()


class _Demo:
    def __init__(self, stack: Stack, cleanup: ExitStack) -> None:
        self._stack, self._orders = stack, count(1001)
        self._api = cleanup.enter_context(requests.Session())
        self._api.trust_env, self._api.headers["X-Service-Token"] = False, stack.env["SERVICE_TOKEN"]
        self._healthy = cleanup.enter_context(closing(_Subscriber("Corner Bakery", failures=0)))
        self._flaky = cleanup.enter_context(closing(_Subscriber("Flaky Couriers", failures=2)))
        self._subscribe(self._healthy, ["order.*"])
        self._flaky_id = self._subscribe(self._flaky, ["order.paid"])
        self._batching = cleanup.enter_context(closing(BatchSubscriber(_show)))
        self._subscribe(self._batching, ["order.paid"], batch={"max_wait_seconds": 2})
        self._pulling = cleanup.enter_context(closing(self._start_pulling(["order.ready"])))
        self._post("/kafka-sources", _COURIERS_SOURCE)
        kafka = stack.env["KAFKA_BOOTSTRAP_SERVERS"]
        with KafkaAdminClient(bootstrap_servers=kafka) as admin:
            names = (*_STEPS, _UNREGISTERED, _COURIERS_TOPIC)
            topics = {topic: {"num_partitions": 1, "replication_factor": 1} for topic in names}
            admin.create_topics(topics, wait_for_metadata=True)
        self._producer = cleanup.enter_context(closing(KafkaProducer(bootstrap_servers=kafka)))

    def _post(self, path: str, body: dict[str, Any]) -> Any:
        url = f"{self._stack.env['HOOKLANE_URL']}/internal{path}"
        response = self._api.post(url, json=body, timeout=30)
        response.raise_for_status()
        return response.json()

    def _add_subscription(self, name: str, events: list[str], **fields: object) -> Any:
        scope = {"franchise_id": "f-1", "subscriber_name": name, "events": events}
        return self._post("/webhook-subscriptions", {**scope, **fields})

    def _subscribe(self, subscriber: _Subscriber | BatchSubscriber, events: list[str], **fields: object) -> str:
        url = f"http://127.0.0.1:{subscriber.server.server_port}/hooks"
        created = self._add_subscription(subscriber.name, events, webhook_url=url, **fields)
        subscriber.keys.secret = created["secret"]
        return str(created["id"])

    def _start_pulling(self, events: list[str]) -> PullingSubscriber:
        endpoint_id = self._add_subscription(PullingSubscriber.name, events, destination={"type": "pull"})["id"]
        key = self._post(f"/webhook-subscriptions/{endpoint_id}/keys", {"name": "Puller"})["key"]
        return PullingSubscriber(_show, f"{self._stack.env['HOOKLANE_URL']}/partner-api/endpoints/{endpoint_id}", key)

    def _produce(self, topic: str, order: str) -> None:
        record = {"event_id": str(uuid.uuid4()), "franchise_id": "f-1", "store_id": "s-7", "order_id": order}
        value = json.dumps(
            record | {"occurred_at": datetime.now(UTC).isoformat(), "total": random.randrange(500, 9000) / 100}
        )
        self._producer.send(topic, value.encode(), key=order.encode()).get(timeout=30)

    def _produce_cloud_event(self, kind: str, order: str) -> None:
        """Produce a CloudEvent in binary mode: the attributes are headers, and the value is the data."""
        attributes = {"specversion": "1.0", "id": str(uuid.uuid4()), "source": "/couriers", "tenant": "f-1"}
        attributes["type"] = f"example.courier.{kind}"
        headers = [(f"ce_{name}", value.encode()) for name, value in attributes.items()]
        value = json.dumps({"order": order, "minutes_away": random.randrange(5, 40)}).encode()
        self._producer.send(_COURIERS_TOPIC, value, key=order.encode(), headers=headers).get(timeout=30)

    def run_round(self, orders: int) -> bool:
        """Produce some orders, and return whether every event reached its subscribers with a valid signature."""
        names = [f"o-{next(self._orders)}" for _ in range(orders)]
        _show(f"\nProducing {', '.join(_STEPS)} to Kafka for {', '.join(names)}")
        _show(f"and a courier's CloudEvents to the topic {_COURIERS_TOPIC}, which a source reads as order.in_delivery")
        for name in names:
            for topic in _STEPS:
                self._produce(topic, name)
            for kind in ("PickedUp", "Moved"):
                self._produce_cloud_event(kind, name)
        events = {(code, name) for name in names for code in (*_STEPS, "order.in_delivery")}
        paid = {("order.paid", name) for name in names}
        expected = [
            (events, self._healthy.arrived),
            (paid, self._flaky.arrived),
            (paid, self._batching.arrived),
            ({("order.ready", name) for name in names}, self._pulling.arrived),
        ]
        deadline = time.monotonic() + _ROUND_SECONDS
        while missing := sum(len(wanted - arrived) for wanted, arrived in expected):
            self._stack.check()
            if time.monotonic() > deadline:
                _show(f"{missing} deliveries did not arrive within {_ROUND_SECONDS} s.")
                return False
            time.sleep(0.1)
        if self._healthy.is_forged or self._flaky.is_forged:
            return False
        _show(f"All {sum(len(wanted) for wanted, _ in expected)} deliveries arrived, and each webhook was verified.")
        return True

    def show_where_to_look(self, host: SampleHost) -> None:
        """Produce one event that will be rejected, and print the addresses at which the user can explore."""
        self._produce(_UNREGISTERED, "o-1002")
        env = self._stack.env
        link = self._post(f"/webhook-subscriptions/{self._flaky_id}/portal-link", {})
        host.start(env["HOOKLANE_URL"], self._post("/api-keys", {"name": "Your product", "role": "integrator"})["key"])
        _show(
            f"\n  Console   {env['HOOKLANE_URL']}/console   password {env['CONSOLE_PASSWORD']}\n"
            f"            Search for o-1002: one of its events is of a type that nobody has registered.\n"
            f"            Under Kafka, open Couriers and press Preview to see its records become events.\n"
            f"  Portal    {link['url']}\n"
            f"  Embedded  {host.url}   the portal inside a page of your own product\n"
            f"  API docs  {env['HOOKLANE_URL']}/docs\n"
            f"  Flower    {env['FLOWER_URL']}   user admin, and the same password\n"
            f"  Commands  hooklane explain o-1002 --data-dir {self._stack.folder.path}\n"
            f"\nAnother order follows every {_PAUSE_SECONDS} s. Ctrl-C stops the demo and removes its data."
        )


def run_demo(*, once: bool) -> bool:
    is_good = False
    with suppress(KeyboardInterrupt), ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="hooklane-demo-")))
        host = cleanup.enter_context(closing(SampleHost()))
        settings = _SETTINGS | {"PORTAL_FRAME_ANCESTORS": host.url}
        stack = cleanup.enter_context(running_stack(folder, settings=settings, isolated=True))
        demo = _Demo(stack, cleanup)
        is_good = demo.run_round(_FIRST_ORDERS)
        if not is_good:
            for part in ("bridge", "worker"):
                _show(f"The end of the {part}'s log:\n{(stack.folder.logs / f'{part}.log').read_text()[-2000:]}")
        elif once:
            _show(f"The console was at {stack.env['HOOKLANE_URL']}/console; run without --exit to look around.")
        else:
            demo.show_where_to_look(host)
            while True:
                time.sleep(_PAUSE_SECONDS)
                demo.run_round(1)
    return is_good
