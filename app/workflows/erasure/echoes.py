"""Erasing what alerts have copied from errors: in their own rows, in emails, and in the events that announce them."""

from collections.abc import Collection

from sqlalchemy import delete, select
from sqlalchemy.orm import undefer

from app.domain.erasures.erasing import EventKey, erase_events, erase_quotes, lock_deliveries
from app.domain.event_types.codes import DELIVERY_DEAD, EVENT_REJECTED, SUBSCRIPTION_DISABLED
from app.domain.events.models import Event, OutboxEntry
from app.foundation import jsontext
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.statements import run_in_session

_QUOTING_CODES = (DELIVERY_DEAD, SUBSCRIPTION_DISABLED, EVENT_REJECTED)
_MAX_BATCH = 250


def _may_quote(announcement: bytes, subjects: Collection[str]) -> bool:
    alert = jsontext.loads(announcement)
    if not isinstance(alert, dict):
        return False
    subject = str(Kind.SUBSCRIPTION.read(alert.get("subscription_id") or "") or alert.get("reason"))
    return subject in subjects and bool(alert.get("has_quote", True))  # An announcement that does not say may quote.


def erase_echoes(subjects: Collection[str]) -> None:
    """Visit the tables in the order in which an alert passes them, so that none is missed. This is safe to repeat."""
    erase_quotes(run_in_session, subjects, None)
    db.session.commit()
    waiting = db.session.execute(select(OutboxEntry.id, OutboxEntry.data).where(OutboxEntry.type.in_(_QUOTING_CODES)))
    quoting = [row.id for row in waiting.all() if _may_quote(row.data, subjects)]
    db.session.execute(delete(OutboxEntry).where(OutboxEntry.id.in_(quoting)))
    db.session.commit()
    announced = select(Event).where(Event.type.in_(_QUOTING_CODES), Event.erased_at.is_(None))
    after = 0
    first = announced.options(undefer(Event.content)).order_by(Event.id).limit(_MAX_BATCH)
    while events := db.session.scalars(first.where(Event.id > after)).all():
        after = events[-1].id
        keys = [EventKey(event.created_at, event.id) for event in events if _may_quote(event.data, subjects)]
        erase_events(keys, lock_deliveries(keys))
        db.session.commit()
