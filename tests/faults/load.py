"""Steady publishing, which goes on through every fault: by Kafka, by HTTP in batches, and by HTTP one at a time."""

import json
import random
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import requests
from kafka import KafkaProducer
from kafka.errors import KafkaError

TOPICS = ("order.created", "order.paid")
_TICK_SECONDS = 0.1
_LARGEST_BATCH = 200
_SINGLE_PUBLISHERS = 6
_MOST_SINGLES_IN_A_TICK = 5


class Answer(NamedTuple):
    asked_at: float
    at: float
    status: int | None


class Publisher(NamedTuple):
    """Each has a thread, and ordering keys of its own, so the order within a key is the order of its sends."""

    name: str
    source: str
    send: Callable
    share: float
    """Of all events."""
    most_in_a_tick: int


class Load:
    def __init__(self, site, kafka_address, checker, rate, seed):
        self.partitions = dict.fromkeys(TOPICS, 3)
        self.answers, self.errors = [], []
        self._site, self._checker, self._stopping = site, checker, threading.Event()
        self._producer = KafkaProducer(bootstrap_servers=kafka_address, acks="all", metadata_max_age_ms=1000)
        publishers = [
            Publisher("kafka", "kafka", self._produce, 0.6, _LARGEST_BATCH),
            Publisher("batch", "batch", partial(self._post_batch, self._new_session()), 0.15, _LARGEST_BATCH),
        ]
        # These have the same pace, so their requests reach the web server together.
        for number in range(_SINGLE_PUBLISHERS):
            name = f"single{number}"
            send = partial(self._post_each, self._new_session(), name)
            publishers.append(Publisher(name, "single", send, 0.25 / _SINGLE_PUBLISHERS, _MOST_SINGLES_IN_A_TICK))
        self._threads = [
            threading.Thread(target=self._keep_up, args=(publisher, rate * publisher.share, seed), daemon=True)
            for publisher in publishers
        ]

    def _new_session(self):
        session = requests.Session()
        session.trust_env = False
        session.headers.update(self._site.http.headers)
        return session

    def start(self):
        for thread in self._threads:
            thread.start()

    def stop(self):
        if not self._stopping.is_set():
            self._stopping.set()
            for thread in self._threads:
                if thread.is_alive():
                    thread.join(70)
            self._producer.close(timeout=10)

    def _keep_up(self, publisher, rate, seed):
        dice, started_at, sent = random.Random(f"{seed} {publisher.name}"), time.monotonic(), 0
        try:
            while not self._stopping.wait(_TICK_SECONDS):
                count = min(int((time.monotonic() - started_at) * rate) - sent, publisher.most_in_a_tick)
                if count:
                    publisher.send([self._invent(publisher, dice) for _ in range(count)])
                    sent += count
        except Exception as error:
            self.errors.append(f"The {publisher.name} publisher failed: {error!r}")

    def _invent(self, publisher, dice):
        topics = list(self.partitions) if publisher.source == "kafka" else TOPICS
        # Nobody subscribes to the east.
        franchise = dice.choice(("north", "north", "south", "south", "west", "east"))
        keys = 4 if publisher.source == "single" else 24
        store, key = f"s-{dice.randrange(3)}", f"{publisher.name}-{dice.randrange(keys)}"
        return self._checker.offer(publisher.source, dice.choice(topics), franchise, store, key)

    def _produce(self, events):
        for event in events:
            ids = {"event_id": f"e-{event.number}", "franchise_id": event.franchise, "store_id": event.store}
            value = json.dumps({**ids, "order_id": event.key, "number": event.number}).encode()
            try:
                # The producer learns of a new partition a moment after we do.
                partition = int(event.key.partition("-")[2]) % len(self._producer.partitions_for(event.type))
                future = self._producer.send(event.type, value, key=event.key.encode(), partition=partition)
            except KafkaError:
                self._checker.abandon(event)
                continue
            future.add_callback(
                lambda at, event=event: self._checker.accept(event, (at.topic, at.partition), at.offset)
            )
            future.add_errback(lambda _, event=event: self._checker.abandon(event))

    def _post_batch(self, session, events):
        body = {"events": [_as_json(event) for event in events]}
        self._post(session, "/internal/events/batch", body, events, "batch")

    def _post_each(self, session, stream, events):
        for event in events:
            self._post(session, "/internal/events", _as_json(event), [event], stream)

    def _post(self, session, path, body, events, stream):
        """As a careful publisher does: the same request until it is accepted, and never again after that."""
        while not self._stopping.is_set():
            if self._is_accepted(session, path, body):
                for event in events:
                    self._checker.accept(event, stream, event.number)
                return
            self._stopping.wait(0.25)
        for event in events:
            self._checker.abandon(event)

    def _is_accepted(self, session, path, body):
        asked_at = time.monotonic()
        try:
            status = session.post(self._site.url + path, json=body, timeout=60).status_code
        except requests.RequestException:
            status = None
        self.answers.append(Answer(asked_at, time.monotonic(), status))
        return status in (200, 202)


def _as_json(event):
    return {
        "type": event.type,
        "data": {"number": event.number},
        "source_event_id": f"e-{event.number}",
        "franchise_id": event.franchise,
        "store_id": event.store,
        "ordering_key": event.key,
    }
