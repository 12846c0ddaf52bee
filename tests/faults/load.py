"""Steady publishing, three events by Kafka for each one by HTTP, which goes on through every fault."""

import json
import random
import threading
import time
from typing import NamedTuple

import requests
from kafka import KafkaProducer
from kafka.errors import KafkaError

TOPICS = ("order.created", "order.paid")
_TICK_SECONDS = 0.1
_LARGEST_BATCH = 200


class Answer(NamedTuple):
    asked_at: float
    at: float
    status: int | None


class Load:
    def __init__(self, site, kafka_address, checker, rate, seed):
        self.partitions = dict.fromkeys(TOPICS, 3)
        self.answers, self.errors = [], []
        self._site, self._checker, self._stopping = site, checker, threading.Event()
        self._producer = KafkaProducer(bootstrap_servers=kafka_address, acks="all", metadata_max_age_ms=1000)
        self._http = requests.Session()
        self._http.trust_env = False
        self._http.headers.update(site.http.headers)
        self._threads = [
            threading.Thread(target=self._keep_up, args=(source, send, rate * share, seed), daemon=True)
            for source, send, share in (("kafka", self._produce, 0.75), ("http", self._post, 0.25))
        ]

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

    def _keep_up(self, source, send, rate, seed):
        dice, started_at, sent = random.Random(f"{seed} {source}"), time.monotonic(), 0
        try:
            while not self._stopping.wait(_TICK_SECONDS):
                count = min(int((time.monotonic() - started_at) * rate) - sent, _LARGEST_BATCH)
                if count:
                    send([self._invent(source, dice) for _ in range(count)])
                    sent += count
        except Exception as error:
            self.errors.append(f"The {source} publisher failed: {error!r}")

    def _invent(self, source, dice):
        topics = list(self.partitions) if source == "kafka" else TOPICS
        # Nobody subscribes to the east.
        franchise = dice.choice(("north", "north", "south", "south", "west", "east"))
        store, key = f"s-{dice.randrange(3)}", f"{source}-{dice.randrange(24)}"
        return self._checker.offer(source, dice.choice(topics), franchise, store, key)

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

    def _post(self, events):
        """As a careful publisher does: the same batch until it is accepted, and never again after that."""
        batch = [
            {
                "type": event.type,
                "data": {"number": event.number},
                "source_event_id": f"e-{event.number}",
                "franchise_id": event.franchise,
                "store_id": event.store,
                "ordering_key": event.key,
            }
            for event in events
        ]
        while not self._ask(batch):
            if self._stopping.wait(0.25):
                for event in events:
                    self._checker.abandon(event)
                return
        for event in events:
            self._checker.accept(event, "http", event.number)

    def _ask(self, batch):
        asked_at, url = time.monotonic(), f"{self._site.url}/internal/events/batch"
        try:
            status = self._http.post(url, json={"events": batch}, timeout=60).status_code
        except requests.RequestException:
            status = None
        self.answers.append(Answer(asked_at, time.monotonic(), status))
        return status in (200, 202)
