"""Choosing the events and the rejected events for an erasure's next batch. No filter runs in a transaction."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, Select, case, func, literal, null, select, tuple_

from app.domain.erasures.erasing import find_rejected_copies
from app.domain.erasures.models import Erasure
from app.domain.events.content import unpack
from app.domain.events.models import Event, RejectedEvent
from app.domain.events.queries import is_of_franchise, is_of_order
from app.domain.sources.routing import read_sources
from app.domain.subscriptions.matching import Filters
from app.foundation.database import db
from app.foundation.runtime import in_slices
from app.foundation.statements import run_alone, run_in_session
from app.wire.protocols.envelope import Envelope
from app.workflows.erasure.holdings import read_holdings
from app.workflows.erasure.rejected import covers
from app.workflows.intake.records import Sources

_MAX_SCANNED = 1000
_MAX_ERASED = 250
_MAX_BYTES_READ_AHEAD = 8192
_MAX_CHOOSING_SECONDS = 0.5
_ENVELOPE_COLUMNS = ("id", "type", "occurred_at", "franchise_id", "store_id", "ordering_key")


class Chosen(NamedTuple):
    rows: list[Row[Any]]
    scanned: Sequence[Row[Any]]
    """The rows that were examined. There are none once the erasure has reached the end."""


def _choose(rows: Sequence[Row[Any]], is_wanted: Callable[[Row[Any]], bool]) -> Chosen:
    """Examine the rows in order, until the batch is full or its time is up. Other greenlets run meanwhile."""
    db.session.commit()
    chosen, started_at = [], time.monotonic()
    for count, row in enumerate(in_slices(rows), 1):
        if is_wanted(row):
            chosen.append(row)
        if len(chosen) == _MAX_ERASED or time.monotonic() - started_at > _MAX_CHOOSING_SECONDS:
            return Chosen(chosen, rows[:count])
    return Chosen(chosen, rows)


def _within(erasure: Erasure, table: type[Event] | type[RejectedEvent]) -> list[ColumnElement[bool]]:
    conditions = [table.id < erasure.id, table.erased_at.is_(None)]
    conditions += [table.created_at >= erasure.since] if erasure.since else []
    return conditions + ([table.created_at < erasure.until] if erasure.until else [])


def _read_envelope(row: Row[Any]) -> Envelope:
    content = row.content
    if content is None:
        is_the_event = (Event.id == row.id) & (Event.created_at == row.created_at) & Event.erased_at.is_(None)
        content = db.session.scalar(select(Event.content).where(is_the_event))
        db.session.commit()
    data = b"null" if content is None else unpack(content, row.size, row)
    about = row.id, row.type, row.occurred_at, row.franchise_id, row.store_id, row.ordering_key
    return Envelope(*about, data, row.format)


def _rows_to_read(erasure: Erasure) -> int:
    """Estimate how many events fill one batch. Those that are read beyond a full batch would be read again."""
    if not erasure.events_erased:
        return _MAX_SCANNED
    return min(_MAX_SCANNED, _MAX_ERASED * erasure.events_scanned // erasure.events_erased)


def next_events(erasure: Erasure) -> Chosen:
    names = (*_ENVELOPE_COLUMNS, "created_at", "order_id", "source_event_id", "size", "format")
    content = (
        case((func.octet_length(Event.content) <= _MAX_BYTES_READ_AHEAD, Event.content)) if erasure.filter else null()
    )
    statement = select(*(getattr(Event, name) for name in names), content.label("content"))
    statement = statement.where(*_within(erasure, Event))
    if erasure.event_ids:
        statement = statement.where(Event.id.in_(erasure.event_ids))
    if erasure.ordering_key:
        statement = statement.where(is_of_order(erasure.ordering_key))
    if erasure.franchise_id:
        statement = statement.where(is_of_franchise(erasure.franchise_id))
    if at := erasure.cursor_at:
        is_later = tuple_(Event.created_at, Event.id) > tuple_(literal(at), literal(erasure.cursor_id))
        statement = statement.where(Event.created_at >= at, is_later)
    statement = statement.order_by(Event.created_at, Event.id).limit(_rows_to_read(erasure))
    # The connection decodes each row as it is asked for, where the session would decode them all at once.
    rows: Sequence[Any] = list(in_slices(db.session.connection().execute(statement)))
    condition = erasure.filter
    return _choose(rows, lambda row: not condition or Filters(lambda: _read_envelope(row)).run(condition).passes)


def _covers(erasure: Erasure, rejected_id: int, sources: Sources) -> bool:
    if erasure.event_ids:
        return True  # The query has already chosen by id.
    row = db.session.execute(select(RejectedEvent.__table__).where(RejectedEvent.id == rejected_id)).first()
    db.session.commit()
    return row is not None and covers(erasure, read_holdings(row, sources))


def _rejected_in_scope(erasure: Erasure) -> Select[int]:
    table = RejectedEvent
    statement = select(table.id).where(*_within(erasure, table))
    if erasure.franchise_id:  # The franchise of a broken record is not known.
        statement = statement.where(func.coalesce(table.franchise_id, erasure.franchise_id) == erasure.franchise_id)
    if ids := erasure.event_ids:
        is_same = (Event.source_event_id == table.source_event_id) & (Event.type == table.type)
        is_same &= Event.franchise_id.is_not_distinct_from(table.franchise_id)
        is_in_conflict = select(Event.id).where(Event.id.in_(ids), is_same).exists()
        statement = statement.where(table.id.in_(ids) | table.event_id.in_(ids) | is_in_conflict)
    return statement


def next_rejected(erasure: Erasure) -> Chosen:
    statement = _rejected_in_scope(erasure).where(RejectedEvent.id > erasure.rejected_cursor)
    rows = db.session.execute(statement.order_by(RejectedEvent.id).limit(_MAX_SCANNED)).all()
    sources = Sources(read_sources(run_alone))
    return _choose(rows, lambda row: _covers(erasure, row.id, sources))


def copies_not_yet_counted(erasure: Erasure, event_ids: Sequence[int]) -> list[int]:
    """Return the events' rejected copies that a dry run did not already match by their own content."""
    copies = find_rejected_copies(run_in_session, event_ids)
    if not copies:
        return []
    in_scope = db.session.scalars(_rejected_in_scope(erasure).where(RejectedEvent.id.in_(copies))).all()
    sources = Sources(read_sources(run_alone))
    return [number for number in copies if number not in in_scope or not _covers(erasure, number, sources)]
