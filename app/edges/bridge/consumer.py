"""The bridge's loop. Whatever fails, the offsets stay behind the database, so the worst is a repeat."""

import gc
import logging
import signal
import threading
import time
from contextlib import suppress
from typing import Any

from kafka import KafkaConsumer
from kafka.errors import KafkaError
from kafka.structs import OffsetAndMetadata

from app.edges.bridge.member import Member
from app.edges.bridge.records import as_incoming
from app.foundation.database import DATABASE_UNAVAILABLE, background_app
from app.foundation.kafka_options import kafka_options
from app.foundation.logs import first_line
from app.foundation.settings import get_settings
from app.workflows import intake
from app.workflows.monitoring import heartbeats

log = logging.getLogger(__name__)

_BATCH = 1000
_COMMIT_SECONDS = 1
_KAFKA_WAIT_MS = 5000


def _open_consumer() -> KafkaConsumer:
    settings = get_settings()
    consumer = Member(
        **kafka_options(),
        group_id=settings.kafka_group_id,
        enable_auto_commit=False,
        auto_offset_reset=settings.kafka_auto_offset_reset,
        isolation_level="read_committed",
        allow_auto_create_topics=False,
        metadata_max_age_ms=3000,
        session_timeout_ms=10_000,
        heartbeat_interval_ms=1000,
        max_poll_interval_ms=30_000,
        max_poll_records=_BATCH,
        fetch_max_bytes=8 * 1_048_576,
        metrics_enabled=False,
    )
    # The library matches at the start of a name only.
    consumer.subscribe(pattern=rf"(?:{settings.kafka_topic_pattern.pattern})\Z")
    return consumer


class Bridge:
    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._stored: dict[Any, OffsetAndMetadata] = {}
        """Offsets that the database has committed, and Kafka not yet."""
        self._committed_at = self._reported_at = 0.0
        self._lag: dict[str, int] = {}

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self._stopping.set())
        kafka_options()  # A bad setting stops us here, where an outage would not.
        gc.freeze()  # A full collection would otherwise walk every imported module, and stall intake.
        while not self._stopping.is_set():
            try:
                self._consume()
            except Exception as error:
                # A new consumer starts from the committed offsets, so nothing that was polled is skipped.
                message = f"{type(error).__name__}: {first_line(error)}"
                log.warning("Starting again: %s", message, exc_info=not isinstance(error, KafkaError))
                heartbeats.beat("bridge", {"lag": self._lag, "error": message})
                self._stopping.wait(1)
        heartbeats.beat("bridge", {"lag": self._lag}, is_stopping=True)

    def _consume(self) -> None:
        consumer = _open_consumer()
        log.info("Reading topics that match %s", get_settings().kafka_topic_pattern.pattern)
        self._stored.clear()
        try:
            while not self._stopping.is_set():
                self.take(consumer, consumer.poll(timeout_ms=500))
                if time.monotonic() - self._committed_at >= _COMMIT_SECONDS:
                    self._commit(consumer)
                if time.monotonic() - self._reported_at >= heartbeats.INTERVAL_SECONDS:
                    self._report(consumer)
            self._commit(consumer)
        finally:
            with suppress(KafkaError):
                consumer.close(autocommit=False, timeout_ms=_KAFKA_WAIT_MS)

    def take(self, consumer: KafkaConsumer, polled: dict[Any, list[Any]]) -> None:
        """Store a polled batch, waiting for PostgreSQL for as long as it takes."""
        records = [record for batch in polled.values() for record in batch if record.value is not None]
        while records:
            try:
                with background_app().app_context():
                    intake.accept([as_incoming(record) for record in records])
                break
            except DATABASE_UNAVAILABLE as error:
                log.warning("Waiting for PostgreSQL with %d records: %s", len(records), first_line(error))
                if self._stopping.wait(1):
                    return
        for partition, batch in polled.items():
            self._stored[partition] = OffsetAndMetadata(batch[-1].offset + 1, "", batch[-1].leader_epoch)

    def _commit(self, consumer: KafkaConsumer) -> None:
        self._committed_at = time.monotonic()
        assigned = consumer.assignment()
        offsets, self._stored = {key: value for key, value in self._stored.items() if key in assigned}, {}
        if offsets:
            try:
                consumer.commit(offsets, timeout_ms=_KAFKA_WAIT_MS)
            except KafkaError as error:
                self._stored = offsets
                log.warning("Could not commit offsets yet: %s", first_line(error))

    def _report(self, consumer: KafkaConsumer) -> None:
        self._reported_at, error = time.monotonic(), None
        try:
            ends = consumer.end_offsets(list(consumer.assignment()), timeout_ms=2000)
            positions = {key: consumer.position(key, timeout_ms=200) for key in ends}
            self._lag = {
                f"{key.topic}:{key.partition}": max(0, ends[key] - at)
                for key, at in positions.items()
                if at is not None
            }
        except (KafkaError, KeyError, ValueError) as failure:
            error = f"Kafka does not answer ({type(failure).__name__})"
        heartbeats.beat("bridge", {"lag": self._lag, "error": error})
