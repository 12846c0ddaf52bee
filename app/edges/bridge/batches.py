"""Reading the next of the buffered records into a batch for intake, and counting what became of them."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence

from app.domain.events.incoming import Rejection
from app.domain.sources.counts import PendingCounts, RecordOutcome
from app.domain.sources.routing import SourceRules
from app.edges.bridge.buffers import Buffers, Waiting
from app.edges.bridge.holds import Holds
from app.wire.broker.consumers import GroupMember
from app.workflows.intake.preparing import MOST_BYTES, MOST_SECONDS, Candidate
from app.workflows.intake.records import NotReadableNow, Sources, read_record
from app.workflows.intake.writing import Outcome


class Batch:
    """A small record may decode to a large one, or slowly, so reading stops at as much as intake would take."""

    def __init__(self, consumer: GroupMember, buffers: Buffers, holds: Holds, sources: Sources) -> None:
        self._consumer, self._buffers, self._holds, self._sources = consumer, buffers, holds, sources
        self._records: list[tuple[Waiting, int]] = []
        """Each with its source's id."""
        self.candidates: list[Candidate] = []

    def fill(self) -> None:
        size, deadline = 0, time.monotonic() + MOST_SECONDS
        for share in self._buffers.next_shares():
            source = self._sources.of(share[0].partition.topic)
            assert source is not None, "A topic that no source reads is paused."
            for waiting in self._read(share, source):
                self._records.append((waiting, source.id))
                if isinstance(waiting.reading, Candidate):
                    self.candidates.append(waiting.reading)
                    size += len(waiting.reading.item.data)
                if size >= MOST_BYTES or time.monotonic() > deadline:
                    return

    def _read(self, share: list[Waiting], source: SourceRules) -> Iterator[Waiting]:
        """Up to the first that cannot be read for now."""
        waiting = first = share[0]
        try:
            reader = self._sources.reader(source)
            for waiting in share:
                if waiting.reading is None:
                    waiting.reading = read_record(reader, waiting.record)
                yield waiting
        except NotReadableNow as error:
            if waiting is first:  # Otherwise it is the first in the next batch.
                self._buffers.park(first)
                self._holds.add([first.partition], str(error))
                if first.partition in self._consumer.assignment():
                    self._consumer.seek(first.partition, first.record.offset + 1)

    def finish(self, outcomes: Sequence[Outcome], counts: PendingCounts) -> int:
        """Given the outcomes of its first candidates, which are in the database. Answers how many records are done."""
        done, keys, remaining = [], [], iter(outcomes)
        for waiting, source_id in self._records:
            if not isinstance(waiting.reading, Candidate):
                counted = RecordOutcome.SKIPPED
            elif (outcome := next(remaining, None)) is None:
                break
            else:
                counted = RecordOutcome.REJECTED if isinstance(outcome, Rejection) else RecordOutcome.ACCEPTED
            keys.append((source_id, waiting.partition.topic, counted))
            done.append(waiting)
        for key, count in Counter(keys).items():
            counts.add(*key, count)
        self._buffers.remove(done)
        return len(done)
