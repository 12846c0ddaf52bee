"""Dismissing rejected events that nobody means to reprocess."""

from sqlalchemy import ColumnElement, func, select, update

from app.domain.access.audit import audit_each
from app.domain.events.models import RejectedEvent
from app.domain.events.queries import RejectedEventQuery, get_rejected_event, select_rejected_events
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.statements import run_in_session

MAX_DISMISSED = 10_000
"""The most rejected events that one request dismisses."""


def _dismiss(*conditions: ColumnElement[bool]) -> int:
    table = RejectedEvent
    still_open = select(table.id).where(table.reprocessed_at.is_(None), table.dismissed_at.is_(None), *conditions)
    change = update(table).where(table.id.in_(still_open.limit(MAX_DISMISSED))).values(dismissed_at=func.now())
    ids = db.session.scalars(change.returning(table.id), execution_options={"synchronize_session": False}).all()
    audit_each(run_in_session, "rejected_event.dismissed", [Kind.REJECTED_EVENT.show(number) for number in ids])
    db.session.commit()
    return len(ids)


def dismiss(rejected_event_id: int) -> RejectedEvent:
    _dismiss(RejectedEvent.id == rejected_event_id)
    return get_rejected_event(rejected_event_id)


def dismiss_all(query: RejectedEventQuery) -> int:
    """Dismiss the rejected events that this query lists, on all of its pages."""
    return _dismiss(RejectedEvent.id.in_(select_rejected_events(query).with_only_columns(RejectedEvent.id)))
