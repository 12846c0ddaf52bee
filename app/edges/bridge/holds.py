"""Partitions that cannot be read for now. Each is tried again every few seconds, and the others go on."""

import logging
import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kafka import TopicPartition
from kafka.errors import KafkaError, TopicAuthorizationFailedError

from app.foundation.logs import first_line
from app.workflows.monitoring.heartbeats import HeldTopic

log = logging.getLogger(__name__)

_RETRY_SECONDS = 2
_RECOVERED_SECONDS = 6
"""A partition that has not failed for this long has been tried again, with success."""


class _Hold(NamedTuple):
    cause: str
    since: float
    failed_at: float


def describe_error(error: Exception) -> str:
    """Kafka's errors begin with their own name."""
    return first_line(error) if isinstance(error, KafkaError) else f"{type(error).__name__}: {first_line(error)}"


def describe_fault(error: Exception) -> str:
    if isinstance(error, TopicAuthorizationFailedError):
        return "Kafka does not allow us to read it. Grant Read on it to the bridge's user."
    return f"{describe_error(error).rstrip('.')}."


class Holds:
    def __init__(self) -> None:
        self._holds: dict[TopicPartition, _Hold] = {}

    def __contains__(self, partition: TopicPartition) -> bool:
        return partition in self._holds

    def add(self, partitions: Iterable[TopicPartition], cause: str) -> None:
        now = time.monotonic()
        for partition in partitions:
            earlier = self._holds.get(partition)
            if earlier is None:
                log.warning("Partition %d of %s waits. %s", partition.partition, partition.topic, cause)
            self._holds[partition] = _Hold(cause, earlier.since if earlier else now, now)

    def backing_off(self) -> set[TopicPartition]:
        """Return the partitions whose next try is not yet due."""
        recently = time.monotonic() - _RETRY_SECONDS
        return {partition for partition, hold in self._holds.items() if hold.failed_at > recently}

    def forget_recovered(self) -> None:
        recently = time.monotonic() - _RECOVERED_SECONDS
        self._holds = {partition: hold for partition, hold in self._holds.items() if hold.failed_at > recently}

    def by_topic(self, lag: Mapping[TopicPartition, int]) -> list[HeldTopic]:
        """The heartbeat's thread calls this too."""
        topics: dict[str, HeldTopic] = {}
        for partition, hold in sorted(self._holds.copy().items(), key=lambda item: item[1].since):
            held = HeldTopic(topic=partition.topic, cause=hold.cause, seconds=time.monotonic() - hold.since, lag=0)
            held = topics.setdefault(partition.topic, held)
            held.lag = held.lag + lag[partition] if partition in lag and held.lag is not None else None
        return list(topics.values())
