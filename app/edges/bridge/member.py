"""What kafka-python's consumer lacks. Both use its private names."""

from typing import Any

from kafka import KafkaConsumer


class Member(KafkaConsumer):
    _coordinator: Any
    _fetcher: Any

    def set_fetch_wait(self, least_bytes: int, most_ms: int) -> None:
        """From the next fetch on, the broker answers once it has so many bytes, or after so long."""
        self._fetcher.config.update(fetch_min_bytes=least_bytes, fetch_max_wait_ms=most_ms)

    def poll(self, *arguments: Any, **options: Any) -> Any:
        """kafka-python forgets a rebalance that new metadata caused, if the answer comes between two polls.

        It then sends no heartbeat, commits nothing and never reads the new partitions, all without an error.
        """
        if self._coordinator.rejoining:
            self._coordinator.request_rejoin()
        return super().poll(*arguments, **options)
