"""The bridge's loop. Whatever fails, the offsets stay behind the database, so at worst a record is read twice."""

import logging
import signal
import threading
import time
from contextlib import suppress
from typing import Any

from kafka import TopicPartition
from kafka.errors import KafkaError

from app.domain.sources.counts import PendingCounts
from app.domain.sources.routing import read_sources
from app.edges.bridge.batches import Batch
from app.edges.bridge.buffers import Buffers
from app.edges.bridge.holds import Holds, describe_error
from app.edges.bridge.offsets import Offsets
from app.edges.bridge.starts import KAFKA_WAIT_MS
from app.foundation.database import DATABASE_UNAVAILABLE
from app.foundation.logs import first_line
from app.foundation.runtime import settle_memory
from app.foundation.settings import get_settings
from app.foundation.statements import run_alone
from app.wire.broker.consumers import GroupMember
from app.wire.broker.options import kafka_options
from app.workflows.intake.batches import Intake
from app.workflows.intake.records import Sources
from app.workflows.intake.writing import Outcome
from app.workflows.maintenance.watchdog import start_watchdog
from app.workflows.monitoring import heartbeats
from app.workflows.monitoring.probes import pulse

log = logging.getLogger(__name__)

_COMMIT_SECONDS = 1
_STUCK_SECONDS = 30
"""The loop measures the lag far more often than this, unless it is stuck."""
# Each pair is the minimum bytes and maximum ms of a fetch. A lone record is fetched at once. At hundreds a second,
# a fetch and a commit for every few records would cost more than delivering them, so the broker batches them.
_IDLE_FETCH = (1, 500)
_BUSY_FETCH = (128 * 1024, 40)
_BUSY_RECORDS = 4
_OUTAGES = (KafkaError, *DATABASE_UNAVAILABLE)


def _open_consumer() -> GroupMember:
    return GroupMember(
        **kafka_options(),
        group_id=get_settings().kafka_group_id,
        enable_auto_commit=False,
        isolation_level="read_committed",
        allow_auto_create_topics=False,
        metadata_max_age_ms=3000,
        session_timeout_ms=10_000,
        heartbeat_interval_ms=1000,
        max_poll_interval_ms=30_000,
        # A poll takes everything that was fetched, because until then the library fetches from no other partition.
        max_poll_records=10_000,
        max_partition_fetch_bytes=256 * 1024,
        fetch_max_bytes=4 * 1_048_576,
        metrics_enabled=False,
    )


class Bridge:
    _offsets: Offsets
    _sources: Sources

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._intake, self._buffers, self._holds = Intake(), Buffers(), Holds()
        self._counts = PendingCounts()
        self._switched_off: set[TopicPartition] = set()
        self._committed_at = self._measured_at = 0.0
        self._progress_at = time.monotonic()
        """This is when the bridge last stored a record, or knew that no record waited."""
        self._lag: dict[TopicPartition, int] = {}
        self._kafka_error: str | None = None
        self._storing_error: str | None = None

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self._stopping.set())
        kafka_options()  # A bad setting ends the process here. In the loop it would be retried like an outage.
        settle_memory()
        stop_beating = heartbeats.keep_beating("bridge", self._describe)
        start_watchdog()
        pulse.find_obstacle = self._find_obstacle
        while not self._stopping.is_set():
            pulse.note_turn()
            try:
                self._consume()
            except Exception as error:
                # A new consumer starts from the committed offsets, so nothing that was polled is skipped.
                self._kafka_error = describe_error(error)
                log.warning("Starting again: %s", self._kafka_error, exc_info=not isinstance(error, _OUTAGES))
                self._stopping.wait(1)
        stop_beating()

    def _find_obstacle(self) -> str | None:
        if self._kafka_error:
            return "Kafka is not available."
        return None if self._measured_at else "It has not reached Kafka yet."

    def _has_lag(self) -> bool:
        """Held partitions are reported separately, and those of a source that is off are meant to wait."""
        return any(lag and key not in self._holds and key not in self._switched_off for key, lag in self._lag.items())

    def _describe(self) -> dict[str, object]:
        stalled_seconds = time.monotonic() - self._progress_at
        error = self._storing_error or self._kafka_error
        is_held_up = error or self._buffers or self._has_lag() or stalled_seconds > _STUCK_SECONDS
        return {
            "lag": {f"{key.topic}:{key.partition}": lag for key, lag in self._lag.items()},
            "error": error,
            "stalled_seconds": stalled_seconds if is_held_up else 0,
            "held_topics": [held.model_dump() for held in self._holds.by_topic(self._lag)],
        }

    def _consume(self) -> None:
        self._sources = Sources(read_sources(run_alone))
        consumer = _open_consumer()
        try:
            self._buffers = Buffers()
            self._offsets = Offsets(consumer, self._buffers, self._holds, self._sources)
            consumer.place = self._offsets.place
            consumer.follow(lambda topic: self._sources.of(topic))
            self._log_sources()
            while not self._stopping.is_set():
                self._step(consumer)
            self._offsets.commit()
            self._exchange_with_database(consumer)
        finally:
            with suppress(KafkaError):
                consumer.close(autocommit=False, timeout_ms=KAFKA_WAIT_MS)

    def _step(self, consumer: GroupMember) -> None:
        pulse.note_turn()
        polled = consumer.poll(timeout_ms=0 if self._buffers else 500)
        is_busy = bool(self._buffers) or sum(map(len, polled.values())) >= _BUSY_RECORDS
        consumer.set_fetch_wait(*(_BUSY_FETCH if is_busy else _IDLE_FETCH))
        self.take(consumer, polled)
        if faults := consumer.take_faults():
            self._offsets.recover(faults)
        if time.monotonic() - self._committed_at >= _COMMIT_SECONDS:
            self._committed_at = time.monotonic()
            self._offsets.commit()
            self._exchange_with_database(consumer)
            self._holds.forget_recovered()
        if time.monotonic() - self._measured_at >= heartbeats.interval_seconds():
            self._measure_lag(consumer)
        self._pause_and_resume(consumer)

    def take(self, consumer: GroupMember, polled: dict[Any, list[Any]]) -> None:
        """Buffer the polled records, and store one batch from the buffers."""
        self._buffers.add(polled)
        if self._buffers.parked:
            self._buffers.unpark(except_for=self._holds.backing_off())
        if not self._buffers:
            return
        batch = Batch(consumer, self._buffers, self._holds, self._sources)
        batch.fill()
        if batch.finish(self._store(batch), self._counts):
            self._progress_at = time.monotonic()

    def _exchange_with_database(self, consumer: GroupMember) -> None:
        """Store the counts, and follow a change of the sources."""
        if self._storing_error and self._buffers:
            return  # Another wait for the database could exceed the group's limit between two polls.
        try:
            rules = read_sources(run_alone)
            if rules != self._sources.rules:
                self._sources = Sources(rules)
                self._offsets.use(self._sources)
                consumer.look_for_topics()
                self._log_sources()
            self._counts.store(run_alone)
            self._storing_error = None
        except DATABASE_UNAVAILABLE as error:
            log.warning("Could not read the sources or store their counts: %s", first_line(error))

    def _log_sources(self) -> None:
        patterns = (source.layout.topic_pattern for source in self._sources.rules if source.is_active)
        log.info("Reading topics that match %s", " or ".join(patterns))

    def _pause_and_resume(self, consumer: GroupMember) -> None:
        """Pause the partitions that are held or switched off, or whose buffers are full."""
        waiting = self._buffers.full_partitions() | self._holds.backing_off() | self._offsets.switched_off
        waiting |= self._buffers.parked.keys()
        if waiting != (paused := consumer.paused()):
            consumer.pause(*(waiting - paused) & consumer.assignment())
            consumer.resume(*paused - waiting)

    def _store(self, batch: Batch) -> list[Outcome]:
        """Store as many of the first candidates as intake takes at once, and return their outcomes."""
        try:
            batch.skip_erased()
            outcomes = self._intake.take_some(batch.candidates) if batch.candidates else []
        except DATABASE_UNAVAILABLE as error:
            log.warning("Waiting for PostgreSQL with %d records: %s", len(batch.candidates), first_line(error))
            self._storing_error = f"PostgreSQL does not take its records: {first_line(error)}"
            self._stopping.wait(1)
            return []
        if outcomes:
            self._storing_error = None
        return outcomes

    def _measure_lag(self, consumer: GroupMember) -> None:
        self._measured_at = time.monotonic()
        try:
            ends = consumer.end_offsets(list(consumer.assignment()), timeout_ms=2000)
        except (KafkaError, KeyError, ValueError) as failure:
            self._kafka_error = f"Kafka does not answer ({type(failure).__name__})"
            return
        self._kafka_error, self._switched_off = None, set(self._offsets.switched_off)
        self._lag = {key: max(0, ends[key] - at) + self._buffers.count(key) for key, at in consumer.positions().items()}
        if not self._has_lag():
            self._progress_at = time.monotonic()
