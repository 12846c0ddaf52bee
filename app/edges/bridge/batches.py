"""Reading the next of the buffered records into a batch for intake, and counting what became of them."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence

from app.domain.erasures.records import find_erased_positions
from app.domain.events.incoming import Rejection
from app.domain.sources.counts import PendingCounts, RecordOutcome
from app.domain.sources.routing import SourceRules
from app.edges.bridge.buffers import BufferedRecord, Buffers
from app.edges.bridge.holds import Holds
from app.foundation.statements import run_alone
from app.wire.broker.consumers import GroupMember
from app.wire.records import position_of
from app.workflows.intake.preparing import MAX_BATCH_BYTES, MAX_PREPARING_SECONDS, Candidate
from app.workflows.intake.records import NotReadableNow, Sources, read_record
from app.workflows.intake.writing import Outcome


class Batch:
    """A small record may decode to a large one, or slowly, so reading stops at intake's limits on size and time."""

    def __init__(self, consumer: GroupMember, buffers: Buffers, holds: Holds, sources: Sources) -> None:
        self._consumer, self._buffers, self._holds, self._sources = consumer, buffers, holds, sources
        self._records: list[tuple[BufferedRecord, int]] = []
        """Each record is paired with the id of its source."""
        self.candidates: list[Candidate] = []

    def fill(self) -> None:
        size, deadline = 0, time.monotonic() + MAX_PREPARING_SECONDS
        for share in self._buffers.next_shares():
            source = self._sources.of(share[0].partition.topic)
            assert source is not None, "A topic that no source reads is paused."
            for buffered in self._read(share, source):
                self._records.append((buffered, source.id))
                if isinstance(buffered.reading, Candidate):
                    self.candidates.append(buffered.reading)
                    size += len(buffered.reading.item.data)
                if size >= MAX_BATCH_BYTES or time.monotonic() > deadline:
                    return

    def _read(self, share: list[BufferedRecord], source: SourceRules) -> Iterator[BufferedRecord]:
        """Yield the records of `share` up to the first that cannot be read for now."""
        buffered = first = share[0]
        try:
            reader = self._sources.reader(source)
            for buffered in share:
                if buffered.reading is None:
                    buffered.reading = read_record(reader, buffered.record)
                yield buffered
        except NotReadableNow as error:
            if buffered is first:  # A later record is tried again as the first of the next batch.
                self._buffers.park(first)
                self._holds.add([first.partition], str(error))
                if first.partition in self._consumer.assignment():
                    self._consumer.seek(first.partition, first.record.offset + 1)

    def skip_erased(self) -> None:
        """Leave out the erased records, which are read again when the consumer group is set back."""
        # A record without a timestamp cannot be told from a new one in a topic that was created again.
        timed = [buffered for buffered, _ in self._records if (buffered.record.timestamp or 0) > 0]
        erased = find_erased_positions(run_alone, (buffered.record for buffered in timed))
        if not erased:
            return
        for buffered in timed:
            if position_of(buffered.record) in erased:
                buffered.reading = None  # `finish` counts whatever is no candidate as skipped.
        readings = (buffered.reading for buffered, _ in self._records)
        self.candidates = [reading for reading in readings if isinstance(reading, Candidate)]

    def finish(self, outcomes: Sequence[Outcome], counts: PendingCounts) -> int:
        """Count and release the records that `outcomes` shows to be stored, and return their number."""
        done, keys, remaining = [], [], iter(outcomes)
        for buffered, source_id in self._records:
            if not isinstance(buffered.reading, Candidate):
                counted = RecordOutcome.SKIPPED
            elif (outcome := next(remaining, None)) is None:
                break
            else:
                counted = RecordOutcome.REJECTED if isinstance(outcome, Rejection) else RecordOutcome.ACCEPTED
            keys.append((source_id, buffered.partition.topic, counted))
            done.append(buffered)
        for key, count in Counter(keys).items():
            counts.add(*key, count)
        self._buffers.remove(done)
        return len(done)
