"""Putting rejected events through intake again."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from app.domain.access.audit import audit_each
from app.domain.erasures.erasing import erase_late_copies
from app.domain.events.incoming import Incoming, Rejection, as_problem
from app.domain.events.models import Reason, Source
from app.domain.events.queries import get_rejected_event
from app.domain.events.records import from_columns
from app.domain.sources.routing import read_sources
from app.errors import Conflict, Unavailable, phrase_of
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.statements import as_array, as_rows, run_alone
from app.foundation.stored_phrases import as_columns
from app.wire.records import Skipped
from app.workflows.intake.batches import AlreadyTaken, Intake, claiming
from app.workflows.intake.preparing import MAX_BATCH_BYTES, MAX_PREPARING_SECONDS, Batch, Candidate
from app.workflows.intake.records import NotReadableNow, Sources, read_record
from app.workflows.intake.statements import SQL
from app.workflows.intake.writing import Accepted, Outcome, Written, write

_SECONDS = 10
_MAX_ID = 2**63 - 1


def _commit(batch: Batch) -> Written:
    """Store the batch, and update each rejected event's ids, and its reason if it is rejected again."""
    with claiming(SQL["claim_rejected"], batch) as run:
        written, rows = write(run, batch), list[dict[str, Any]]()
        for candidate, outcome in zip(batch.candidates, written.outcomes, strict=True):
            row = candidate.item.as_row() | {"data": None}
            if isinstance(outcome, Rejection):
                outcome.rejected_event_id = candidate.item.id
                rows.append(row | {"reason": outcome.reason, **as_columns("detail", outcome.detail)})
            else:
                rows.append(row | {"event_id": outcome.event_id})
        run(SQL["note_reprocessed"], rows=as_rows(rows), ids=as_array(batch.ids()))
        accepted = [outcome for outcome in written.outcomes if isinstance(outcome, Accepted)]
        erase_late_copies(run, [outcome.event_id for outcome in accepted if outcome.is_repeat])
        audit_each(run, "rejected_event.reprocessed", [Kind.REJECTED_EVENT.show(number) for number in batch.ids()])
    return written


def read_again(row: Any, sources: Sources) -> Candidate:
    """Read the record with its topic's source, whether that is on or off, or else with the built-in source."""
    record = from_columns(row)
    reading = read_record(sources.reader(sources.of(record.topic) or sources.rules[-1]), record)
    if isinstance(reading, Skipped):  # The record is kept, since the source's filter may be at fault.
        rejection = Rejection(Reason(row.reason), Phrase("now_skipped", cause=reading.detail))
        return Candidate(Incoming.from_row(row), rejection=rejection)
    reading.item.id = row.id
    reading.item.occurred_at = reading.item.occurred_at or row.occurred_at
    return reading


def _first_candidates(rows: Sequence[Any]) -> Iterator[Candidate]:
    """Yield at least one candidate. Stop at a size or time limit, since decoding a record may be costly."""
    sources = Sources(read_sources(run_alone))
    size, deadline = 0, time.monotonic() + MAX_PREPARING_SECONDS
    for row in rows:
        try:
            candidate = read_again(row, sources) if row.source == Source.KAFKA else Candidate(Incoming.from_row(row))
        except NotReadableNow as error:
            raise Unavailable(phrase_of(error)) from None
        candidate.despite_conflict = row.reason == Reason.ID_CONFLICT
        yield candidate
        size += len(candidate.item.data)
        if size >= MAX_BATCH_BYTES or time.monotonic() > deadline:
            return


def _reprocess(reason: str, event_type: str | None, after: int, last: int) -> Iterator[tuple[int, Sequence[Outcome]]]:
    """After each commit, yield the last id that is done, and the outcomes."""
    intake = Intake(_commit)
    while rows := run_alone(SQL["read_rejected"], reason=reason, type=event_type, after=after, last=last):
        candidates = list(_first_candidates(rows))
        with suppress(AlreadyTaken):
            while candidates:
                if outcomes := intake.take_some(candidates):
                    after = candidates[len(outcomes) - 1].item.id or after
                    del candidates[: len(outcomes)]
                    yield after, outcomes


def reprocess(rejected_event_id: int) -> Accepted:
    while True:
        db.session.expire_all()
        row = get_rejected_event(rejected_event_id)
        db.session.commit()
        if row.event_id is not None:
            return Accepted(row.event_id, is_repeat=True)
        if row.erased_at:
            raise Conflict(Phrase("rejection_erased"))
        for _, (outcome,) in _reprocess(row.reason, None, row.id - 1, row.id):
            if isinstance(outcome, Rejection):
                raise as_problem(outcome)
            return outcome


class Reprocessed(NamedTuple):
    accepted: int
    still_rejected: int
    next_after: int | None
    """The id to continue after, if time ran out first."""


def reprocess_all(reason: Reason, event_type: str | None = None, after: int = 0) -> Reprocessed:
    """Reprocess the rejected events of one reason, oldest first, a batch at a time, for up to ten seconds."""
    db.session.commit()
    accepted = rejected = 0
    deadline = time.monotonic() + _SECONDS
    for last_done, outcomes in _reprocess(reason, event_type or None, after, _MAX_ID):
        done = sum(isinstance(outcome, Accepted) for outcome in outcomes)
        accepted, rejected = accepted + done, rejected + len(outcomes) - done
        if time.monotonic() > deadline:
            return Reprocessed(accepted, rejected, last_done)
    return Reprocessed(accepted, rejected, None)
