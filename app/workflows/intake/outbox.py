"""Taking in what publishers have committed in their own transactions."""

from collections.abc import Iterator
from contextlib import suppress

from app.domain.events.incoming import Incoming
from app.foundation.statements import as_array, run_alone, transaction
from app.workflows.intake.batches import Intake
from app.workflows.intake.preparing import Batch, Candidate
from app.workflows.intake.statements import SQL
from app.workflows.intake.writing import Written, write_all

OUTBOX_CHANNEL = "webhook_outbox"
"""Its notifications give the id to read from."""


class _AlreadyTaken(Exception):
    """Another worker was quicker."""


def _commit(batch: Batch) -> Written:
    ids = [candidate.item.id or 0 for candidate in batch.candidates]
    with transaction() as run:
        if len(run(SQL["claim_outbox"], ids=as_array(ids))) < len(ids):
            raise _AlreadyTaken
        return write_all(run, batch)


_intake = Intake(_commit)


def drain_outbox(first_id: int = 0) -> Iterator[int]:
    """Accept the entries from `first_id` on, and yield how many after each commit."""
    while entries := run_alone(SQL["read_outbox"], first_id=first_id):
        candidates = [Candidate(Incoming.from_row(entry)) for entry in entries]
        with suppress(_AlreadyTaken):
            while candidates:
                taken = len(_intake.take_some(candidates))
                del candidates[:taken]
                if taken:
                    yield taken
