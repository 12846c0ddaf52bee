"""Writing records to a topic: finding each partition's leader, and asking it once."""

import random
import re
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import gevent
from kafka import errors
from kafka.partitioner import murmur2
from kafka.protocol.admin import DescribeConfigsRequest
from kafka.protocol.metadata import MetadataRequest
from kafka.protocol.producer import ProduceRequest
from kafka.record import MemoryRecordsBuilder

from app.foundation.phrases import Phrase
from app.wire.destinations.kafka.brokers import Brokers, Cluster
from app.wire.destinations.outcomes import Failed
from app.wire.outbound.client import EXPECTED_ERRORS, describe_error, describe_timeout
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.outbound.progress import Progress

_LAYOUT_SECONDS = 60
"""A topic's partitions and their leaders are asked for again after this long, or after any failure."""
_ALL_IN_SYNC_REPLICAS = -1
_TOPIC_RESOURCE = 2
_HOST = re.compile(r"[0-9a-f:]{2,39}|([a-z0-9_-]{1,63}\.){0,20}[a-z0-9_-]{1,63}\.?")
"""A broker's name comes from the cluster, and goes into a lookup, a proxy's request and the log."""
_PHRASES = {
    errors.UnknownTopicOrPartitionError.errno: "kafka_topic_missing",
    errors.TopicAuthorizationFailedError.errno: "kafka_topic_forbidden",
    errors.NotEnoughReplicasError.errno: "kafka_too_few_replicas",
    errors.NotEnoughReplicasAfterAppendError.errno: "kafka_too_few_replicas",
    errors.LeaderNotAvailableError.errno: "kafka_no_leader",
    errors.NotLeaderForPartitionError.errno: "kafka_no_leader",
    errors.InvalidRecordError.errno: "kafka_record_invalid",
    errors.MessageSizeTooLargeError.errno: "kafka_record_too_large",
    errors.RecordListTooLargeError.errno: "kafka_record_too_large",
}

_Address = tuple[str, int]
_Answer = TypeVar("_Answer")


class Topic(NamedTuple):
    cluster: Cluster
    name: str


class Record(NamedTuple):
    key: bytes | None
    value: bytes
    headers: list[tuple[str, bytes]]


class Written(NamedTuple):
    partition: int
    first_offset: int


class _Layout(NamedTuple):
    leaders: list[_Address | None]
    """The index is the partition's number."""
    expires_at: float


@dataclass(slots=True)
class Send:
    """All requests of one send share one deadline."""

    topic: Topic
    seconds: float
    deadline: float
    written_at: list[float]

    def run(self, step: Callable[[Progress], _Answer], share: float = 1) -> _Answer | Failure:
        """The step may take this share of the time that is left."""
        seconds = max(0, share * (self.deadline - time.monotonic()))
        progress = Progress(time.monotonic() + seconds, self.written_at)
        try:
            with gevent.Timeout(seconds):
                return step(progress)
        except gevent.Timeout:
            return describe_timeout(self.seconds, progress)
        except Failed as error:
            return error.failure
        except EXPECTED_ERRORS as error:
            return describe_error(error, progress)


def _describe_refusal(error_code: int, topic: str) -> Failure:
    if error_code in _PHRASES:
        is_forbidden = error_code == errors.TopicAuthorizationFailedError.errno
        return Failure(ErrorKind.AUTH if is_forbidden else ErrorKind.REFUSED, Phrase(_PHRASES[error_code], topic=topic))
    name = getattr(errors.for_code(error_code), "message", None) or str(error_code)
    return Failure(ErrorKind.REFUSED, Phrase("kafka_refused", topic=topic, error=name))


def _at_broker(failure: Failure, address: _Address) -> Failure:
    """A cluster names its own brokers, so the address that failed may be one that the user has never seen."""
    if failure.kind is ErrorKind.AUTH:
        return failure
    if failure.phrase.code == "https_required":
        return failure._replace(phrase=Phrase("kafka_needs_tls"))
    return failure._replace(
        phrase=Phrase("kafka_broker_failed", host=address[0], port=address[1], cause=failure.phrase)
    )


def _partition(records: Sequence[Record], layout: _Layout) -> dict[int, list[int]]:
    """Return the records' positions by partition. A key goes where Java's client would put it."""
    available = [partition for partition, leader in enumerate(layout.leaders) if leader]
    for_keyless = random.choice(available or [0])
    positions = defaultdict(list)
    for position, (key, _, _) in enumerate(records):
        partition = for_keyless if key is None else (murmur2(key) & 0x7FFFFFFF) % len(layout.leaders)
        positions[partition].append(position)
    return positions


def _encode(records: list[Record]) -> bytes:
    builder = MemoryRecordsBuilder(magic=2, compression_type=0, batch_size=2**31)
    now_ms = int(time.time() * 1000)
    for record in records:
        builder.append(now_ms, record.key, record.value, record.headers)
    builder.close()
    return bytes(builder.buffer())


class Producer:
    def __init__(self, brokers: Brokers) -> None:
        self._brokers = brokers
        self._layouts: dict[Topic, _Layout] = {}

    def forget_idle(self) -> None:
        now = time.monotonic()
        self._layouts = {topic: layout for topic, layout in self._layouts.items() if layout.expires_at > now}
        self._brokers.pool.close_idle()

    def produce(self, send: Send, records: Sequence[Record]) -> list[tuple[list[int], Written | Failure]]:
        """Return the positions of each partition's records, and the answer that Kafka gave for all of them."""
        layout = self._find_layout(send)
        if isinstance(layout, Failure):
            return [(list(range(len(records))), layout)]
        positions = _partition(records, layout)
        by_leader: dict[_Address | None, dict[int, bytes]] = defaultdict(dict)
        for partition, members in positions.items():
            by_leader[layout.leaders[partition]][partition] = _encode([records[member] for member in members])
        # The leaders are asked side by side, so one that hangs fails only its own partitions.
        first, *others = by_leader.items()
        writers = [gevent.spawn(self._write, send, *batches) for batches in others]
        answers = self._write(send, *first)
        for writer in writers:
            answers |= writer.get()
        if any(isinstance(answer, Failure) for answer in answers.values()):
            self._layouts.pop(send.topic, None)
        return [(members, answers[partition]) for partition, members in positions.items()]

    def read_size_limit(self, send: Send) -> int | None:
        """Return the topic's `max.message.bytes`, or None if the cluster does not tell."""
        resource = DescribeConfigsRequest.DescribeConfigsResource(
            resource_type=_TOPIC_RESOURCE, resource_name=send.topic.name, configuration_keys=["max.message.bytes"]
        )
        reply = self._ask_any(send, lambda: DescribeConfigsRequest(resources=[resource]))
        with suppress(IndexError, TypeError, ValueError):
            return None if isinstance(reply, Failure) else int(reply.results[0].configs[0].value)
        return None

    def _find_layout(self, send: Send) -> _Layout | Failure:
        layout = self._layouts.get(send.topic)
        if layout and layout.expires_at > time.monotonic():
            return layout
        wanted = [MetadataRequest.MetadataRequestTopic(name=send.topic.name)]
        # Before version 4, asking for a topic could create it.
        options: dict[str, Any] = {"allow_auto_topic_creation": False, "min_version": 4, "max_version": 9}
        reply = self._ask_any(send, lambda: MetadataRequest(topics=wanted, **options))
        if isinstance(reply, Failure):
            return reply
        (topic,) = reply.topics
        if topic.error_code or not topic.partitions:
            return _describe_refusal(topic.error_code or errors.LeaderNotAvailableError.errno, send.topic.name)
        addresses = {broker.node_id: (broker.host.lower(), broker.port) for broker in reply.brokers}
        if not all(_HOST.fullmatch(host) and 0 < port < 2**16 for host, port in addresses.values()):
            return Failure(ErrorKind.BAD_REPLY, Phrase("reply_not_kafka"))
        partitions = sorted(topic.partitions, key=lambda partition: partition.partition_index)
        leaders = [addresses.get(partition.leader_id) for partition in partitions]
        self._layouts[send.topic] = layout = _Layout(leaders, time.monotonic() + _LAYOUT_SECONDS)
        return layout

    def _ask_any(self, send: Send, new_request: Callable[[], Any]) -> Any:
        """Return the reply of the first bootstrap server that gives one, or else the last failure."""
        servers = send.topic.cluster.bootstrap_servers
        for tried, address in enumerate(servers):
            # A server that drops packets must leave time for the others, and for the records.
            share = 1 if len(servers) == 1 else 1 / (len(servers) - tried + 1)
            reply = self._ask(send, address, new_request(), share)
            if not isinstance(reply, Failure) or reply.kind is ErrorKind.AUTH:
                break
        return reply

    def _ask(self, send: Send, address: _Address, request: Any, share: float = 1) -> Any:
        def exchange(progress: Progress) -> Any:
            with self._brokers.borrow(send.topic.cluster, address, progress) as broker:
                return broker.ask(request, progress, carries_records=isinstance(request, ProduceRequest))

        reply = send.run(exchange, share)
        return _at_broker(reply, address) if isinstance(reply, Failure) else reply

    def _write(self, send: Send, leader: _Address | None, batches: dict[int, bytes]) -> dict[int, Written | Failure]:
        """Return the answer for each partition."""
        name = send.topic.name
        no_leader = _describe_refusal(errors.LeaderNotAvailableError.errno, name)
        if leader is None:
            return dict.fromkeys(batches, no_leader)
        data = ProduceRequest.TopicProduceData
        partitions = [data.PartitionProduceData(index=index, records=batch) for index, batch in batches.items()]
        request = ProduceRequest(
            transactional_id=None,
            acks=_ALL_IN_SYNC_REPLICAS,
            timeout_ms=max(1, int(900 * (send.deadline - time.monotonic()))),
            topic_data=[data(name=name, partition_data=partitions)],
            min_version=3,
            max_version=9,
        )
        reply = self._ask(send, leader, request)
        if isinstance(reply, Failure):
            return dict.fromkeys(batches, reply)
        # A partition that the reply leaves out has not confirmed anything.
        answers: dict[int, Written | Failure] = dict.fromkeys(batches, no_leader)
        for answer in (answer for topic in reply.responses for answer in topic.partition_responses):
            written = Written(answer.index, answer.base_offset)
            answers[answer.index] = _describe_refusal(answer.error_code, name) if answer.error_code else written
        return answers
