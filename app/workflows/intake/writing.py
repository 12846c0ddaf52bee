"""Storing a prepared batch. A write only confirms the catalog's version and inserts rows."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from psycopg2.errors import ProgramLimitExceeded, ProgrammingError

from app.domain.events.content import pack, unpack
from app.domain.events.incoming import Rejection
from app.domain.events.models import Reason
from app.domain.events.records import as_columns
from app.foundation import stored_phrases, tracing
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.statements import Runner, as_array, as_rows
from app.workflows.intake.preparing import Batch, Candidate, draw_ids
from app.workflows.intake.statements import SQL
from app.workflows.wake_ups import PULLERS

log = logging.getLogger(__name__)

_decode_ids = msgspec.json.Decoder(dict[int, int]).decode


class Accepted(NamedTuple):
    event_id: int
    is_repeat: bool = False


Outcome = Accepted | Rejection


@dataclass(slots=True)
class Written:
    outcomes: list[Outcome] = field(default_factory=list)
    """There is one outcome for each candidate."""
    lane_ids: set[int] = field(default_factory=set)
    """The lanes to wake after the commit."""
    accepted_at: datetime | None = None
    deliveries: int = 0

    def add(self, later: "Written") -> None:
        self.outcomes += later.outcomes
        self.lane_ids |= later.lane_ids
        self.accepted_at = self.accepted_at or later.accepted_at
        self.deliveries += later.deliveries


class StaleCatalog(Exception):
    """An event type, a subscription or a partner has changed since the batch was prepared."""

    def __init__(self, written: Written, outcomes: dict[int, Outcome]) -> None:
        self.written, self.outcomes = written, outcomes
        """What the write had done before that, with the outcomes by position. Usually it had stored nothing."""


def _as_row(position: int, candidate: Candidate, last_times: dict[tuple[str, str], datetime]) -> dict[str, Any]:
    item, subscribers = candidate.item, candidate.subscribers
    row = {name: value for name, value in item.as_row().items() if value is not None}
    row |= {
        "position": position,
        "format": candidate.format,
        "size": len(item.data),
        "content": pack(row.pop("data"), item),
    }
    if traceparent := (tracing.traceparent_of(candidate.span) if candidate.span else item.traceparent):
        row["traceparent"] = traceparent
    if candidate.note:
        row["note"] = candidate.note
    if (order_id := item.order_id()) not in (None, item.ordering_key):
        row["order_id"] = order_id
    if digest := candidate.digest():
        row["id_hash"], row["scope_hash"] = digest
    row["subscription_ids"] = as_array(subscriber.id for subscriber in subscribers)
    row["version_ids"] = as_array(subscriber.version_id for subscriber in subscribers)
    if item.ordering_key is not None and any(subscriber.ordered for subscriber in subscribers):
        # The statement cannot see its own rows, so a stream's order within the batch is kept here.
        queue = item.ordering_key, item.stream()
        last_times[queue] = max(row["occurred_at"], last_times.get(queue, row["occurred_at"]))
        row |= {"stream": item.stream(), "order_at": last_times[queue]}
        row["are_ordered"] = [subscriber.ordered for subscriber in subscribers]
    return row


def _known_outcomes(batch: Batch) -> dict[int, Outcome]:
    outcomes: dict[int, Outcome] = {}
    for position, candidate in enumerate(batch.candidates):
        if candidate.committed_id is not None:
            outcomes[position] = Accepted(candidate.committed_id)
        elif candidate.rejection:
            outcomes[position] = candidate.rejection
    return outcomes


def _store(run: Runner, batch: Batch, candidates: dict[int, Candidate]) -> tuple[Any, set[int]]:
    """Return the statement's row, and the lanes that it has nudged."""
    last_times: dict[tuple[str, str], datetime] = {}
    events = as_rows([_as_row(position, candidate, last_times) for position, candidate in candidates.items()])
    given = {"catalog": batch.catalog_version, "events": events}
    if batch.may_nudge:
        lanes = {subscriber.id for candidate in candidates.values() for subscriber in candidate.subscribers}
        # No fault of the nudge, such as a full queue of notifications, may keep an event out.
        with suppress(ProgramLimitExceeded, ProgrammingError):
            nudge = {"lanes": as_array(lanes), "since": None, "sender": "", "pullers": PULLERS}
            (stored,) = run(SQL["store_and_nudge"], **given, **nudge)
            return stored, lanes.difference(stored.unleased)
    (stored,) = run(SQL["store_events"], **given)
    return stored, set()


def write(run: Runner, batch: Batch) -> Written:
    """Store the events that are new, with their deliveries. Without repeats, that is one statement."""
    written, outcomes = Written(), _known_outcomes(batch)
    while True:
        waiting = {position: found for position, found in enumerate(batch.candidates) if position not in outcomes}
        stored, nudged = _store(run, batch, waiting)
        if not stored.is_current:
            raise StaleCatalog(written, outcomes)
        written.accepted_at = written.accepted_at or stored.accepted_at
        for position, event_id in _decode_ids(stored.event_ids or "{}").items():
            subscribers = waiting.pop(position).subscribers
            outcomes[position] = Accepted(event_id)
            written.lane_ids.update(subscriber.id for subscriber in subscribers if subscriber.id not in nudged)
            written.deliveries += len(subscribers)
        outcomes |= _judge_repeats(run, waiting)
        # If the cleanup has removed the original of a repeat, the repeat is stored as a new event.
        if len(outcomes) == len(batch.candidates):
            written.outcomes = [outcomes[position] for position in sorted(outcomes)]
            return written


def _is_repeat_of(event: Any, candidate: Candidate) -> bool:
    """A Kafka record stays the same event when a changed source or a new version decodes it to other bytes."""
    item = candidate.item
    if candidate.is_id_of_content or (candidate.record and item.source_position == event.source_position):
        return True
    return event.content is not None and unpack(event.content, event.size, event) == item.data


def _judge_repeats(run: Runner, repeats: dict[int, Candidate]) -> dict[int, Outcome]:
    digests = {position: digest for position, candidate in repeats.items() if (digest := candidate.digest())}
    if not digests:
        return {}
    wanted = [
        {"position": position, "size": len(repeats[position].item.data), **digest._asdict()}
        for position, digest in digests.items()
    ]
    outcomes: dict[int, Outcome] = {}
    removed = []
    for first in run(SQL["find_firsts"], repeats=as_rows(wanted)):
        if first.size is None:
            removed.append(digests[first.position].id_hash)
        elif first.erased_at or _is_repeat_of(first, repeats[first.position]):
            outcomes[first.position] = Accepted(first.event_id, is_repeat=True)
        else:
            detail = Phrase("id_used_by_event", event=Kind.EVENT.show(first.event_id))
            outcomes[first.position] = Rejection(Reason.ID_CONFLICT, detail)
    if removed:
        run(SQL["forget_digests"], id_hashes=as_array(removed))
    return outcomes


def write_all(run: Runner, batch: Batch) -> Written:
    """Store the accepted events, and keep the rejected ones."""
    written = write(run, batch)
    keep_rejected(run, batch, written.outcomes)
    return written


def _as_rejected_row(candidate: Candidate, rejection: Rejection) -> dict[str, Any]:
    row = candidate.item.as_row() | {
        "reason": rejection.reason,
        **stored_phrases.as_columns("detail", rejection.detail),
    }
    if candidate.record is None:
        return row
    is_in_record = candidate.item.data in (candidate.record.value or b"")
    return row | as_columns(candidate.record) | {"event_data": None if is_in_record else candidate.item.data}


def keep_rejected(run: Runner, batch: Batch, outcomes: Sequence[Outcome]) -> None:
    """Store the rejected events whole, and raise their alerts."""
    rejected: list[tuple[Candidate, Rejection]] = [
        (candidate, outcome)
        for candidate, outcome in zip(batch.candidates, outcomes, strict=True)
        if isinstance(outcome, Rejection)
    ]
    if not rejected:
        return
    draw_ids(run, [candidate.item for candidate, _ in rejected])
    rows = [_as_rejected_row(candidate, rejection) for candidate, rejection in rejected]
    kept = {row.id for row in run(SQL["keep_rejected"], rows=as_rows(rows))}
    for candidate, rejection in rejected:
        item = candidate.item
        if item.id in kept:
            rejection.rejected_event_id = item.id
            ids = {"rejected_event_id": Kind.REJECTED_EVENT.show(item.id or 0)}
            log.warning("Rejected an event of type %s as %s", item.type, rejection.reason, extra=ids)


def end_spans(candidates: Sequence[Candidate], outcomes: Sequence[Outcome]) -> None:
    """End the spans of the candidates whose outcomes are committed."""
    for candidate, outcome in zip(candidates, outcomes, strict=False):
        if candidate.span is None:
            return
        about: dict[str, str | int | None] = {"hooklane.source": str(candidate.item.source)}
        if isinstance(outcome, Rejection):
            tracing.end_span(candidate.span, about, outcome.reason)
            continue
        about |= {"hooklane.event.id": Kind.EVENT.show(outcome.event_id), "hooklane.event.type": candidate.item.type}
        about["hooklane.deliveries"] = 0 if outcome.is_repeat else len(candidate.subscribers)
        tracing.end_span(candidate.span, about | {"hooklane.is_repeat": outcome.is_repeat}, None)
