"""How many records of each topic a source has accepted, skipped and rejected."""

from collections import Counter, defaultdict
from enum import StrEnum

from app.domain.sources.models import BUILT_IN_ID
from app.domain.sources.statements import SQL
from app.foundation.statements import Runner, as_rows


class RecordOutcome(StrEnum):
    ACCEPTED = "accepted"
    SKIPPED = "skipped"
    REJECTED = "rejected"


class PendingCounts:
    """Counts that a bridge has not yet stored. The bridge stores them about once a second, not with every batch."""

    def __init__(self) -> None:
        self._counts: defaultdict[tuple[int, str], Counter[RecordOutcome]] = defaultdict(Counter)

    def add(self, source_id: int, topic: str, outcome: RecordOutcome, count: int = 1) -> None:
        self._counts[source_id, topic][outcome] += count

    def store(self, run: Runner) -> None:
        """Add the pending counts to the stored ones. If that raises, they stay pending."""
        rows = [
            {"source_id": source_id, "topic": topic} | {outcome.value: counts[outcome] for outcome in RecordOutcome}
            for (source_id, topic), counts in self._counts.items()
        ]
        if rows:
            run(SQL["add_counts"], rows=as_rows(rows), built_in_id=BUILT_IN_ID)
        self._counts.clear()
