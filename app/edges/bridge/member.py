"""A consumer that finishes every rebalance it begins."""

from typing import Any

from kafka import KafkaConsumer


class Member(KafkaConsumer):
    """kafka-python forgets a rebalance that new metadata caused, if the answer comes between two polls.

    It then sends no heartbeat, commits nothing and never reads the new partitions, all without an error.
    """

    _coordinator: Any

    def poll(self, *arguments: Any, **options: Any) -> Any:
        if self._coordinator.rejoining:
            self._coordinator.request_rejoin()
        return super().poll(*arguments, **options)
