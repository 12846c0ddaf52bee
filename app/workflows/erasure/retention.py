"""Erasing the content that is past WEBHOOK_PAYLOAD_RETENTION_DAYS, a batch at a time."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import literal, select, tuple_

from app.domain.erasures.erasing import (
    EventKey,
    erase_events,
    erase_quotes,
    erase_rejected,
    is_waiting,
    lock_deliveries,
)
from app.domain.events.models import Event, RejectedEvent
from app.foundation.database import db
from app.foundation.statements import run_in_session

_MAX_SCANNED = 5000
_MAX_ERASED = 250


def _erase_if_finished(events: list[EventKey], cutoff: datetime) -> int:
    deliveries = lock_deliveries(events)
    needed = {row.event_id for row in deliveries if is_waiting(row) or row.finished_at >= cutoff}
    old = [event for event in events if event.id not in needed]
    erased = erase_events(old, [row for row in deliveries if row.event_id not in needed])
    db.session.commit()
    return erased.events


def erase_old_content(cutoff: datetime) -> Iterator[Counter[str]]:
    """Yield how much each batch erased. An event keeps its content until all its deliveries are past the cutoff."""
    order = Event.created_at, Event.id
    following = first = (
        select(*order, Event.ordering_key, Event.order_id, Event.erased_at)
        .where(Event.created_at < cutoff)
        .order_by(*order)
        .limit(_MAX_SCANNED)
    )
    while rows := db.session.execute(following).all():
        events = [
            EventKey(row.created_at, row.id, row.ordering_key, row.order_id) for row in rows if row.erased_at is None
        ]
        for start in range(0, len(events), _MAX_ERASED):
            yield Counter(event_contents=_erase_if_finished(events[start : start + _MAX_ERASED], cutoff))
        db.session.commit()
        at, number = rows[-1].created_at, rows[-1].id
        following = first.where(Event.created_at >= at, tuple_(*order) > tuple_(literal(at), literal(number)))
    rejected = select(RejectedEvent.id).where(RejectedEvent.created_at < cutoff, RejectedEvent.erased_at.is_(None))
    after = 0
    first_rejected = rejected.order_by(RejectedEvent.id).limit(_MAX_ERASED)
    while ids := db.session.scalars(first_rejected.where(RejectedEvent.id > after)).all():
        after, erased = ids[-1], erase_rejected(run_in_session, ids).rejected_events
        db.session.commit()
        yield Counter(rejected_contents=erased)
    erase_quotes(run_in_session, None, cutoff)
    db.session.commit()
