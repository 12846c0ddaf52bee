"""One small driver for each type of destination. A new type adds its own to `INBOXES`, and gets the whole suite.

What arrived is read back with clients that we did not write.
"""

import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from typing import NamedTuple

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaException, TopicPartition
from confluent_kafka.admin import NewTopic, OffsetSpec

from tests.destinations.gates import Gate
from tests.support.pullers import Puller
from tests.support.receivers import Receiver
from tests.support.site import SUBSCRIPTIONS, path_of, unique
from tests.support.waiting import wait_for

QUICK_BATCH = {"max_wait_seconds": 0.05}


class Arrival(NamedTuple):
    id: str
    body: bytes
    key: str | None = None
    headers: dict | None = None

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def data(self):
        return self.json["data"]


class Inbox(ExitStack):
    """A new, empty place that one test delivers to. `places` has the servers that all inboxes share."""

    name: str
    fields: dict
    """What a subscription needs in order to deliver here."""
    gate: Gate

    def __init__(self, places):
        super().__init__()
        self.places, self._arrivals = places, []

    def read_new(self):
        """Return what has arrived since the last call, in order."""
        raise NotImplementedError

    def hold(self):
        """From now on deliveries arrive, but Hooklane does not learn that they did."""
        self.gate.hold()

    def fail(self):
        """Whatever is held fails, and so does every further attempt."""
        self.gate.fail()

    def restore(self):
        """Whatever is still held succeeds, and so does every further attempt."""
        self.gate.restore()

    def subscribe(self, site, **fields):
        defaults = {"franchise_id": unique("f"), "subscriber_name": self.name, "events": ["order.*"]}
        return site.post(SUBSCRIPTIONS, defaults | self.fields | fields, expect=201)

    def take_over(self, site, subscription):
        """Make this inbox the subscription's destination."""
        site.change(subscription, **self.fields)

    def arrivals(self):
        self._arrivals += self.read_new()
        return list(self._arrivals)

    def wait(self, count=1):
        wait_for(lambda: len(self.arrivals()) >= count, 60, f"{count} arrivals")
        return list(self._arrivals)

    def _open_gate(self, port):
        self.gate = self.enter_context(closing(Gate(port)))
        return f"127.0.0.1:{self.gate.port}"


def read_members(members):
    return [Arrival(member["id"], json.dumps(member["body"]).encode()) for member in members]


class WebhookInbox(Inbox):
    name = "webhook"

    def __init__(self, places):
        super().__init__(places)
        self.receiver, self._read = self.enter_context(closing(Receiver())), 0
        self.fields = {"webhook_url": f"http://{self._open_gate(self.receiver.port)}/hooks"}

    def read_new(self):
        requests = self.receiver.requests[self._read :]
        self._read += len(requests)
        return [arrival for request in requests for arrival in self._unpack(request)]

    def _unpack(self, request):
        return [Arrival(request.headers["webhook-id"], request.body)]


class BatchInbox(WebhookInbox):
    name = "batch"

    def __init__(self, places):
        super().__init__(places)
        self.fields["batch"] = QUICK_BATCH

    def _unpack(self, request):
        return read_members(request.json["deliveries"])


class PullInbox(Inbox):
    """A partner's program, which pulls in a thread of its own."""

    name = "pull"

    def __init__(self, places):
        super().__init__(places)
        self.fields, self._pulled, self._unacknowledged = {"destination": {"type": "pull"}}, [], []
        self._puller, self._manner, self._lock = None, "acknowledge", threading.Lock()

    def subscribe(self, site, **fields):
        return self._start(site, super().subscribe(site, **fields))

    def take_over(self, site, subscription):
        for key in site.get(f"{path_of(subscription)}/keys")["data"]:
            site.call("DELETE", f"{path_of(subscription)}/keys/{key['id']}")
        self._start(site, subscription)

    def _start(self, site, subscription):
        self._puller, stopping = Puller(site, subscription), threading.Event()
        pulling = self.enter_context(ThreadPoolExecutor(1)).submit(self._pull_until, stopping)
        self.callback(pulling.result)
        self.callback(stopping.set)
        return subscription

    def _pull_until(self, stopping):
        while not stopping.is_set():
            reply = self._puller.client.request("POST", f"{self._puller.path}/pull", {"wait_seconds": 0.3})
            if reply.status_code == 401:  # Another inbox has taken over.
                return
            self._settle(pulled=reply.json()["deliveries"])

    def _settle(self, manner=None, pulled=()):
        with self._lock:
            self._manner = manner or self._manner
            self._pulled += pulled
            self._unacknowledged += pulled
            if self._unacknowledged and self._manner != "hold":
                (self._puller.ack if self._manner == "acknowledge" else self._puller.time_out)(self._unacknowledged)
                self._unacknowledged = []

    def read_new(self):
        with self._lock:
            return read_members(self._pulled[len(self._arrivals) :])

    def hold(self):
        self._settle("hold")

    def fail(self):
        self._settle("fail")

    def restore(self):
        self._settle("acknowledge")


class KafkaInbox(Inbox):
    name = "kafka"

    def __init__(self, places, partitions=3, **config):
        super().__init__(places)
        self.topic = unique("partner")
        (created,) = places.kafka_admin.create_topics([NewTopic(self.topic, partitions, 1, config=config)]).values()
        created.result(60)
        self._partitions = range(partitions)
        wait_for(self._has_leaders)
        settings = {"bootstrap.servers": places.kafka.url, "group.id": self.topic, "enable.auto.commit": False}
        self._consumer = self.enter_context(closing(Consumer(settings | {"fetch.wait.max.ms": 50})))
        self._consumer.assign([TopicPartition(self.topic, number, OFFSET_BEGINNING) for number in self._partitions])
        self.destination = {
            "type": "kafka",
            "bootstrap_servers": self._open_gate(places.kafka.port),
            "topic": self.topic,
        }
        self.fields, self.records = {"destination": self.destination}, []

    def _has_leaders(self):
        topic = self.places.kafka_admin.list_topics(timeout=30).topics.get(self.topic)
        return topic and len(topic.partitions) == len(self._partitions) and self._stored() is not None

    def _stored(self):
        """How many records the topic has, or None until each partition's leader answers."""
        wanted = {TopicPartition(self.topic, number): OffsetSpec.latest() for number in self._partitions}
        with suppress(KafkaException):
            return sum(end.result().offset for end in self.places.kafka_admin.list_offsets(wanted).values())

    def read_new(self):
        missing = self._stored() - len(self.records)
        records = self._consumer.consume(missing, timeout=30) if missing > 0 else []
        self.records += records
        return [self._unpack(record) for record in records]

    def _unpack(self, record):
        headers = {name: value.decode() for name, value in record.headers()}
        return Arrival(headers["webhook-id"], record.value(), record.key() and record.key().decode(), headers)


class SqsInbox(Inbox):
    name = "sqs"

    def __init__(self, places, is_fifo=False, **attributes):
        super().__init__(places)
        self._client, self.deduplication_ids = places.moto.client, []
        self._address = self._open_gate(places.moto.port)
        self._create_queue(is_fifo, attributes)

    def subscribe(self, site, **fields):
        if fields.get("ordered") and not self._is_fifo:  # Only a FIFO queue can be ordered.
            self._create_queue(True, {})
        return super().subscribe(site, **fields)

    def _create_queue(self, is_fifo, attributes):
        moto, self._is_fifo = self.places.moto, is_fifo
        name = unique("partner") + (".fifo" if is_fifo else "")
        attributes |= {"FifoQueue": "true"} if is_fifo else {}
        self._url = self._client.create_queue(QueueName=name, Attributes=attributes)["QueueUrl"]
        queue_url = self._url.replace(moto.url, f"http://{self._address}")
        self.destination = {"type": "sqs", "queue_url": queue_url, **moto.keys}
        self.fields = {"destination": self.destination}

    def read_new(self):
        arrivals, everything = [], {"MessageAttributeNames": ["All"], "AttributeNames": ["All"]}
        while messages := self._client.receive_message(QueueUrl=self._url, MaxNumberOfMessages=10, **everything).get(
            "Messages"
        ):
            arrivals += map(self._unpack, messages)
            handles = [{"Id": str(n), "ReceiptHandle": message["ReceiptHandle"]} for n, message in enumerate(messages)]
            self._client.delete_message_batch(QueueUrl=self._url, Entries=handles)
        return arrivals

    def _unpack(self, message):
        headers = {name: value["StringValue"] for name, value in message["MessageAttributes"].items()}
        self.deduplication_ids.append(message["Attributes"].get("MessageDeduplicationId"))
        return Arrival(
            headers["webhook-id"], message["Body"].encode(), message["Attributes"].get("MessageGroupId"), headers
        )


class S3Inbox(Inbox):
    name = "s3"

    def __init__(self, places):
        super().__init__(places)
        self._client, self.bucket, self.objects = places.minio.client, unique("partner"), {}
        self._client.create_bucket(Bucket=self.bucket)
        endpoint_url = f"http://{self._open_gate(places.minio.port)}"
        place = {"bucket": self.bucket, "prefix": "orders", "endpoint_url": endpoint_url}
        self.destination = {"type": "s3", **place, **places.minio.keys}
        self.fields = {"destination": self.destination, "batch": QUICK_BATCH}

    def read_new(self):
        listed = self._client.list_objects_v2(Bucket=self.bucket).get("Contents", [])
        keys = [found["Key"] for found in listed if found["Key"] not in self.objects]
        for key in keys:
            self.objects[key] = gzip.decompress(self._client.get_object(Bucket=self.bucket, Key=key)["Body"].read())
        return read_members(json.loads(line) for key in keys for line in self.objects[key].splitlines())


INBOXES = [WebhookInbox, BatchInbox, PullInbox, KafkaInbox, SqsInbox, S3Inbox]
