"""A consumer whose every wait ends by one deadline. It uses private names of kafka-python, which has no such limit."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kafka import KafkaConsumer
from kafka.errors import KafkaError

from app.errors import SetupError, Unavailable
from app.foundation.kafka_options import kafka_options
from app.foundation.settings import get_settings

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


class Onlooker(KafkaConsumer):
    _client: Any
    _cluster: Any
    _manager: Any
    _net: Any

    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        options = kafka_options() | _OPTIONS
        options["bootstrap_timeout_ms"] = self.ms_left()
        try:
            super().__init__(**options)
        except BaseException:
            if hasattr(self, "_client"):
                self._client.close()  # The library would leave its thread running.
            raise

    def ms_left(self) -> int:
        return max(0, int(1000 * (self._deadline - time.monotonic())))

    def _fetch_all_topic_metadata(self) -> None:
        self._cluster.need_all_topic_metadata = True
        self._net.run(self._manager.wait_for, self._cluster.request_update(), self.ms_left())


@contextmanager
def looking_at_kafka(seconds: float) -> Iterator[Onlooker]:
    """Raises Unavailable, with what to correct."""
    if not get_settings().kafka_bootstrap_servers:
        raise Unavailable("KAFKA_BOOTSTRAP_SERVERS is not set, so there is no Kafka to read.")
    try:
        with Onlooker(seconds) as onlooker:
            yield onlooker
    except SetupError as error:
        raise Unavailable(str(error)) from None
    except (KafkaError, OSError) as error:
        raise Unavailable(
            f"Kafka gave no usable answer within {seconds:g} s ({type(error).__name__}). "
            "Start it, or correct the KAFKA_ settings."
        ) from None
