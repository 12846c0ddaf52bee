"""A client for a caller who waits for the answer. It joins no group, commits nothing, and stops at one deadline."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kafka.errors import KafkaError, KafkaTimeoutError

from app.errors import SetupError, Unavailable, phrase_of
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.wire.broker.connections import Refused
from app.wire.broker.consumers import Consumer
from app.wire.broker.options import kafka_options

_OPTIONS: dict[str, Any] = {
    "enable_auto_commit": False,
    "allow_auto_create_topics": False,
    "auto_offset_reset": "earliest",
    "isolation_level": "read_committed",
    "fetch_max_wait_ms": 20,
    "retry_backoff_ms": 20,
    "max_partition_fetch_bytes": 64 * 1024,
    "fetch_max_bytes": 1_048_576,
    "max_poll_records": 50,
    "metrics_enabled": False,
}


class ReadOnlyClient(Consumer):
    def __init__(self, seconds: float) -> None:
        options = kafka_options() | _OPTIONS
        self._deadline = time.monotonic() + seconds
        super().__init__(**options | {"bootstrap_timeout_ms": self.ms_left()})

    def ms_left(self) -> int:
        return max(0, int(1000 * (self._deadline - time.monotonic())))

    def topics(self) -> set[str]:
        """The library's own method waits for the broker without a limit."""
        self.cluster.need_all_topic_metadata = True
        update, is_answered = self.cluster.request_update(), threading.Event()
        update.add_both(lambda _: is_answered.set())
        if not is_answered.wait(self.ms_left() / 1000):
            raise KafkaTimeoutError
        if update.exception:
            raise update.exception
        return set(self.cluster.topics())

    def partitions_for_topic(self, topic: str) -> set[int]:
        """The partitions that the topic had when `topics` last asked."""
        return self.cluster.partitions_for_topic(topic) or set()


@contextmanager
def read_only_client(seconds: float) -> Iterator[ReadOnlyClient]:
    """Raises Unavailable, whose message says what to correct."""
    if not get_settings().kafka_bootstrap_servers:
        raise Unavailable(Phrase("kafka_not_set"))
    try:
        with ReadOnlyClient(seconds) as client:
            yield client
    except (SetupError, Refused) as error:
        raise Unavailable(phrase_of(error)) from None
    except (KafkaError, OSError) as error:
        raise Unavailable(Phrase("kafka_gave_no_answer", seconds=seconds, error=type(error).__name__)) from None
