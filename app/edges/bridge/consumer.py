"""The bridge's loop. Whatever fails, the offsets stay behind the database, so the worst is a repeat."""

import logging
import signal
import threading
import time
from contextlib import suppress
from typing import Any

from kafka import KafkaConsumer
from kafka.errors import KafkaError

from app.edges.bridge.buffers import Buffers
from app.edges.bridge.member import Member
from app.foundation.database import DATABASE_UNAVAILABLE
from app.foundation.kafka_options import kafka_options
from app.foundation.logs import first_line
from app.foundation.runtime import settle_memory
from app.foundation.settings import get_settings
from app.workflows.intake.batches import Intake
from app.workflows.intake.preparing import Candidate
from app.workflows.maintenance.watchdog import start_watchdog
from app.workflows.monitoring import heartbeats

log = logging.getLogger(__name__)

_COMMIT_SECONDS = 1
_STUCK_SECONDS = 30
"""The loop measures the lag far more often than this, unless it is stuck."""
_KAFKA_WAIT_MS = 5000
# Bytes and milliseconds. A lone record is fetched at once. When they come by the hundred each second, a fetch and a
# commit for every few would cost more than delivering them, so the broker gathers them for a moment.
_CALM_FETCH = (1, 500)
_BUSY_FETCH = (128 * 1024, 40)
_BUSY_RECORDS = 4


def _open_consumer() -> Member:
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
        # A poll takes all that was fetched: until it has, the library sends no fetch for the quiet partitions.
        max_poll_records=10_000,
        max_partition_fetch_bytes=256 * 1024,
        fetch_max_bytes=4 * 1_048_576,
        metrics_enabled=False,
    )
    # The library matches at the start of a name only.
    consumer.subscribe(pattern=rf"(?:{settings.kafka_topic_pattern.pattern})\Z")
    return consumer


class Bridge:
    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._intake, self._buffers = Intake(), Buffers()
        self._committed_at = self._measured_at = 0.0
        self._progress_at = time.monotonic()
        """When we last stored something, or knew that nothing waited."""
        self._lag: dict[str, int] = {}
        self._kafka_error: str | None = None
        self._storing_error: str | None = None

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self._stopping.set())
        kafka_options()  # A bad setting stops us here, where an outage would not.
        settle_memory()
        stop_beating = heartbeats.keep_beating("bridge", self._describe)
        start_watchdog()
        while not self._stopping.is_set():
            try:
                self._consume()
            except Exception as error:
                # A new consumer starts from the committed offsets, so nothing that was polled is skipped.
                self._kafka_error = f"{type(error).__name__}: {first_line(error)}"
                log.warning("Starting again: %s", self._kafka_error, exc_info=not isinstance(error, KafkaError))
                self._stopping.wait(1)
        stop_beating()

    def _describe(self) -> dict[str, object]:
        stalled_seconds = time.monotonic() - self._progress_at
        error = self._storing_error or self._kafka_error
        is_held_up = error or self._buffers or any(self._lag.values()) or stalled_seconds > _STUCK_SECONDS
        return {"lag": self._lag, "error": error, "stalled_seconds": stalled_seconds if is_held_up else 0}

    def _consume(self) -> None:
        consumer = _open_consumer()
        log.info("Reading topics that match %s", get_settings().kafka_topic_pattern.pattern)
        self._buffers = Buffers()
        try:
            while not self._stopping.is_set():
                polled = consumer.poll(timeout_ms=0 if self._buffers else 500)
                is_busy = bool(self._buffers) or sum(map(len, polled.values())) >= _BUSY_RECORDS
                consumer.set_fetch_wait(*(_BUSY_FETCH if is_busy else _CALM_FETCH))
                self.take(consumer, polled)
                if time.monotonic() - self._committed_at >= _COMMIT_SECONDS:
                    self._commit(consumer)
                if time.monotonic() - self._measured_at >= heartbeats.interval_seconds():
                    self._measure_lag(consumer)
            self._commit(consumer)
        finally:
            with suppress(KafkaError):
                consumer.close(autocommit=False, timeout_ms=_KAFKA_WAIT_MS)

    def take(self, consumer: KafkaConsumer, polled: dict[Any, list[Any]]) -> None:
        """Store one batch of what waits, and fetch no more from the partitions of which much is left."""
        self._buffers.add(polled)
        if batch := self._buffers.next_batch():
            self._buffers.remove(batch, self._store([record.candidate for record in batch if record.candidate]))
        full, paused = self._buffers.full_partitions(), consumer.paused()
        if full != paused:
            consumer.pause(*(full - paused) & consumer.assignment())
            consumer.resume(*paused - full)

    def _store(self, candidates: list[Candidate]) -> int:
        """How many are now in the database."""
        try:
            stored = len(self._intake.take_some(candidates)) if candidates else 0
        except DATABASE_UNAVAILABLE as error:
            log.warning("Waiting for PostgreSQL with %d records: %s", len(candidates), first_line(error))
            self._storing_error = f"PostgreSQL does not take its records: {first_line(error)}"
            self._stopping.wait(1)
            return 0
        if stored or not candidates:
            self._progress_at, self._storing_error = time.monotonic(), None
        return stored

    def _commit(self, consumer: KafkaConsumer) -> None:
        self._committed_at = time.monotonic()
        assigned = consumer.assignment()
        offsets = {partition: offset for partition, offset in self._buffers.stored.items() if partition in assigned}
        self._buffers.stored = {}
        if offsets:
            try:
                consumer.commit(offsets, timeout_ms=_KAFKA_WAIT_MS)
            except KafkaError as error:
                self._buffers.stored = offsets
                log.warning("Could not commit offsets yet: %s", first_line(error))

    def _measure_lag(self, consumer: KafkaConsumer) -> None:
        self._measured_at = time.monotonic()
        try:
            ends = consumer.end_offsets(list(consumer.assignment()), timeout_ms=2000)
            positions = {key: consumer.position(key, timeout_ms=200) for key in ends}
        except (KafkaError, KeyError, ValueError) as failure:
            self._kafka_error = f"Kafka does not answer ({type(failure).__name__})"
            return
        self._kafka_error = None
        self._lag = {
            f"{key.topic}:{key.partition}": max(0, ends[key] - at) + self._buffers.count(key)
            for key, at in positions.items()
            if at is not None
        }
        if not any(self._lag.values()):
            self._progress_at = time.monotonic()
