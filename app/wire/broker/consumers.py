"""Consumers that add what kafka-python's lacks.

Only this module uses the library's private names, and each use says why no public one serves. `setup.cfg` caps the
library's version, and `tests/wire/broker/test_kafka_python.py` fails when one of these names changes.
"""

from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

from kafka import KafkaConsumer, TopicPartition
from kafka.cluster import ClusterMetadata
from kafka.consumer.fetcher import Fetcher
from kafka.errors import LogTruncationError
from kafka.net.compat import KafkaNetClient
from kafka.net.selector import NetworkSelector
from kafka.record.default_records import DefaultRecordBatch

from app.wire.broker.connections import Connections

_NO_TOPIC = "(?!)"


class _LenientBytes(bytearray):
    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return _LenientBytes(found) if isinstance(index, slice) else found

    def decode(self, encoding: str = "utf-8", errors: str = "backslashreplace") -> str:
        return super().decode(encoding, errors)


class _LenientBatch(DefaultRecordBatch):
    """Kafka accepts a header whose name is not UTF-8. The library raises on that record, and has no option not to."""

    __slots__ = ()
    _buffer: bytearray

    def _read_msg(self) -> Any:
        read = DefaultRecordBatch._read_msg  # type: ignore[attr-defined]
        try:
            return read(self)
        except UnicodeDecodeError:
            self._buffer = _LenientBytes(self._buffer)
            return read(self)


class _PartitionRecords(Fetcher.PartitionRecords):
    """The records that one fetch brought from one partition."""

    def _unpack_records(self, partition: TopicPartition, records: Any, *deserializers: Any) -> Any:
        def next_batch() -> Any:
            batch = records.next_batch()
            if type(batch) is DefaultRecordBatch:
                batch.__class__ = _LenientBatch
            return batch

        batches = SimpleNamespace(next_batch=next_batch)
        return super()._unpack_records(partition, batches, *deserializers)  # type: ignore[misc]

    def _contains_abort_marker(self, batch: Any) -> bool:
        """Compaction can leave a control batch without its marker. The library raises on such a batch."""
        return bool(batch.records_count and super()._contains_abort_marker(batch))  # type: ignore[misc]


class _LenientFetcher(Fetcher):
    PartitionRecords = _PartitionRecords


class _IsolatingFetcher(_LenientFetcher):
    """Pauses a partition that fails, and keeps the error. The library raises it without naming the partition."""

    def __init__(self, client: Any, subscription: Any, **options: Any) -> None:
        super().__init__(client, subscription, **options)
        self._own_subscription = subscription
        self.faults: dict[TopicPartition, Exception] = {}

    def set_aside(self, partition: TopicPartition, error: Exception) -> None:
        if self._own_subscription.is_assigned(partition):
            self._own_subscription.pause(partition)
            self.faults[partition] = error

    def discard_fetched(self, partition: TopicPartition) -> None:
        """The library keeps what it fetched for a paused partition, and fails on it once the position is gone."""
        self._paused_completed_fetches.pop(partition, None)  # type: ignore[attr-defined]
        self._paused_partition_records.pop(partition, None)  # type: ignore[attr-defined]

    def _parse_fetched_data(self, fetch: Any) -> Any:
        try:
            return super()._parse_fetched_data(fetch)  # type: ignore[misc]
        except Exception as error:
            self.set_aside(fetch.topic_partition, error)
            return None

    def _append(self, drained: Any, part: Any, max_records: int, update_offsets: bool) -> Any:
        try:
            return super()._append(drained, part, max_records, update_offsets)  # type: ignore[misc]
        except Exception as error:
            self.set_aside(part.topic_partition, error)
            part.drain()
            return 0


class Consumer(KafkaConsumer):
    """Reads every batch that a broker can hold, and leaves no thread behind when it cannot connect."""

    cluster: ClusterMetadata
    _fetcher: Any
    _fetcher_class: type[Fetcher] = _LenientFetcher
    _subscription: Any

    def __init__(self, **options: Any) -> None:
        clients: list[Any] = []

        def new_client(**config: Any) -> Any:
            network = NetworkSelector(**config)
            clients.append(KafkaNetClient(network, Connections(network, **config), **config))
            return clients[0]

        try:
            super().__init__(**options, kafka_client=new_client)
        except BaseException:
            for client in clients:
                client.close()
            raise
        self.cluster = clients[0].cluster
        # The library has an option for the client's class, but none for the fetcher's.
        self._fetcher = self._fetcher_class(clients[0], self._subscription, metrics=None, **self.config)


class GroupMember(Consumer):
    """The bridge's consumer. It reads a partition only after `place` has given that partition a position."""

    _coordinator: Any
    _fetcher_class = _IsolatingFetcher

    def __init__(self, **options: Any) -> None:
        super().__init__(**options | {"auto_offset_reset": "none"})
        self.place: Callable[[set[TopicPartition]], None] = lambda partitions: None

    def follow(self, is_wanted: Callable[[str], object]) -> None:
        """Subscribe to the topics that `is_wanted`, now and later. The library calls it on its own thread.

        `subscribe` takes one pattern for `re`, which cannot express several sources, each with its own flags.
        """
        self.subscribe(pattern=_NO_TOPIC)
        self._subscription.subscribed_pattern = SimpleNamespace(match=is_wanted)
        self.look_for_topics()

    def look_for_topics(self) -> None:
        self.cluster.request_update()

    def set_fetch_wait(self, min_bytes: int, max_ms: int) -> None:
        """From the next fetch on, the broker answers once it has `min_bytes`, or after `max_ms`.

        The library takes these options only when a consumer is made.
        """
        self._fetcher.config.update(fetch_min_bytes=min_bytes, fetch_max_wait_ms=max_ms)

    def poll(self, *arguments: Any, **options: Any) -> Any:
        """The library forgets a rebalance that new metadata caused, if the answer comes between two polls.

        It then sends no heartbeat, commits nothing and never reads the new partitions, all without an error.
        """
        if self._coordinator.rejoining:
            self._coordinator.request_rejoin()
        try:
            return super().poll(*arguments, **options)
        except LogTruncationError as error:
            for partition in error.divergent_offsets:
                self._fetcher.set_aside(partition, error)
            return {}

    def _refresh_committed_offsets(self, timeout_ms: int | None = None) -> None:
        """Each poll calls this before it fetches.

        A rebalance listener is called only once, so it could not try again for a partition that had no leader.
        """
        if not self._subscription.has_all_fetch_positions():
            self.place(self._subscription.missing_fetch_positions())

    def take_faults(self) -> dict[TopicPartition, Exception]:
        """The errors of the partitions that have failed since the last call. Those partitions are paused."""
        faults: dict[TopicPartition, Exception] = self._fetcher.faults
        self._fetcher.faults = {}
        return faults

    def positions(self) -> dict[TopicPartition, int]:
        """The next offset to fetch from each partition that has one. `position` would try to place the others."""
        return {partition: at.offset for partition, at in self._subscription.all_consumed_offsets().items()}

    def forget_position(self, partition: TopicPartition) -> None:
        """Have the partition placed again. `seek` can change a position, but cannot remove one."""
        if self._subscription.is_assigned(partition):
            self._subscription.request_offset_reset(partition)
            self._subscription.assignment[partition].reset_strategy = None
        self._fetcher.discard_fetched(partition)

    def committed_offsets(self, partitions: Iterable[TopicPartition], timeout_ms: int) -> dict[TopicPartition, Any]:
        """The offsets of those partitions that have one. `committed` would make a request for each partition."""
        return dict(self._coordinator.fetch_committed_offsets(list(partitions), timeout_ms=timeout_ms))

    def has_leader(self, partition: TopicPartition) -> bool:
        return self.cluster.leader_for_partition(partition) not in (None, -1)

    def topic_id(self, topic: str) -> str:
        """The id changes when a topic is deleted and made again. It is empty for a missing topic, or before 2.8."""
        return str(self.cluster.topic_id(topic) or "")
