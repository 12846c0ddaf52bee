"""What kafka-python's consumer lacks. This is the one file of the bridge that uses its private names."""

from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

from kafka import KafkaConsumer, TopicPartition
from kafka.consumer.fetcher import Fetcher
from kafka.errors import LogTruncationError

_NO_TOPIC = "(?!)"


class _Fetcher(Fetcher):
    """Pauses a partition that fails, and notes why. The library would raise, and not say which one it was."""

    _subscriptions: Any

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.faults: dict[TopicPartition, Exception] = {}

    def set_aside(self, partition: TopicPartition, error: Exception) -> None:
        if self._subscriptions.is_assigned(partition):
            self._subscriptions.pause(partition)
            self.faults[partition] = error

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


class Member(KafkaConsumer):
    """A partition is read only once `place` has given it a position, by `seek`."""

    _client: Any
    _cluster: Any
    _coordinator: Any
    _fetcher: Any
    _subscription: Any

    def __init__(self, **options: Any) -> None:
        options["auto_offset_reset"] = "none"
        super().__init__(**options)
        self._fetcher = _Fetcher(self._client, self._subscription, metrics=None, **self.config)
        self.place: Callable[[set[TopicPartition]], None] = lambda partitions: None

    def follow(self, is_wanted: Callable[[str], object]) -> None:
        """Subscribe to the topics that `is_wanted`, now and later. It is called on the library's own thread."""
        self.subscribe(pattern=_NO_TOPIC)
        self._subscription.subscribed_pattern = SimpleNamespace(match=is_wanted)
        self.look_for_topics()

    def look_for_topics(self) -> None:
        self._cluster.request_update()

    def set_fetch_wait(self, least_bytes: int, most_ms: int) -> None:
        """From the next fetch on, the broker answers once it has so many bytes, or after so long."""
        self._fetcher.config.update(fetch_min_bytes=least_bytes, fetch_max_wait_ms=most_ms)

    def poll(self, *arguments: Any, **options: Any) -> Any:
        """kafka-python forgets a rebalance that new metadata caused, if the answer comes between two polls.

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
        """A poll calls this after any rebalance, and before it fetches."""
        if not self._subscription.has_all_fetch_positions():
            self.place(self._subscription.missing_fetch_positions())

    def take_faults(self) -> dict[TopicPartition, Exception]:
        """The partitions that have failed since the last call. They are paused."""
        faults: dict[TopicPartition, Exception] = self._fetcher.faults
        self._fetcher.faults = {}
        return faults

    def positions(self) -> dict[TopicPartition, int]:
        """The next offset to fetch, of each partition that has been placed."""
        return {partition: at.offset for partition, at in self._subscription.all_consumed_offsets().items()}

    def forget_position(self, partition: TopicPartition) -> None:
        if self._subscription.is_assigned(partition):
            self._subscription.request_offset_reset(partition)
            self._subscription.assignment[partition].reset_strategy = None
        self._fetcher._paused_completed_fetches.pop(partition, None)
        self._fetcher._paused_partition_records.pop(partition, None)

    def committed_offsets(self, partitions: Iterable[TopicPartition], timeout_ms: int) -> dict[TopicPartition, Any]:
        """In one request. Those that have none are left out."""
        return dict(self._coordinator.fetch_committed_offsets(list(partitions), timeout_ms=timeout_ms))

    def has_leader(self, partition: TopicPartition) -> bool:
        return self._cluster.leader_for_partition(partition) not in (None, -1)

    def topic_id(self, topic: str) -> str:
        """It changes when a topic is deleted and made again. Empty if the topic is gone, or Kafka is before 2.8."""
        return str(self._cluster.topic_id(topic) or "")
