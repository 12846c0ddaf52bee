"""Publishing from Python, inside the caller's own transaction on Hooklane's database.

These functions need neither Hooklane's settings nor its Flask app, only a SQLAlchemy session or connection.
"""

from datetime import UTC, datetime
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Connection, func, insert, select
from sqlalchemy.orm import Session, scoped_session

from app.domain.event_types.models import EventType
from app.domain.event_types.registry import describe_unregistered
from app.domain.events.incoming import Incoming, Rejection, TypeRules, as_problem, check_against, parse
from app.domain.events.inputs import CallbackInput, EventInput
from app.domain.events.models import OutboxEntry, Source
from app.domain.subscriptions.models import Subscription
from app.errors import Conflict, Invalid, NotFound
from app.foundation import jsontext
from app.foundation.fields import describe_errors
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase

Transaction = Session | scoped_session[Any] | Connection


def _incoming(model: type[EventInput] | type[CallbackInput], data: Any, **fields: Any) -> Incoming:
    try:
        checked = model(data=None, **fields)
    except ValidationError as error:
        field, message = describe_errors(error)[0]
        raise Invalid(Phrase("bad_argument", field=field, cause=message), field) from None
    content = data if isinstance(data, bytes) else data.encode() if isinstance(data, str) else jsontext.dumps(data)
    return checked.incoming(content, Source.PYTHON)


def _post(session: Transaction, item: Incoming) -> str:
    row = item.as_row()
    del row["id"]
    row["occurred_at"] = item.occurred_at or func.statement_timestamp()
    number = session.execute(insert(OutboxEntry).values(row).returning(OutboxEntry.id)).scalar_one()
    return Kind.EVENT.show(number)


def publish(
    session: Transaction,
    type: str,
    data: Any,
    franchise_id: str | int | None = None,
    store_id: str | int | None = None,
    source_event_id: str | int | None = None,
    ordering_key: str | int | None = None,
    occurred_at: datetime | None = None,
) -> str:
    """Send an event once `session` commits, and never if it rolls back. Returns the event's id.

    Text and bytes are the content as it is; anything else is written as JSON. `occurred_at` without a zone
    is UTC. Raises `app.errors.Problem`, leaving the transaction usable, if the event cannot be used.
    """
    ids = {"franchise_id": franchise_id, "store_id": store_id, "source_event_id": source_event_id}
    item = _incoming(EventInput, data, type=type, ordering_key=ordering_key, **ids)
    item.occurred_at = occurred_at and occurred_at.replace(tzinfo=occurred_at.tzinfo or UTC)
    publishable = select(EventType.code).where(~EventType.is_system)
    found = session.execute(
        publishable.add_columns(EventType.schema, EventType.max_content_length, EventType.is_system).where(
            func.lower(EventType.code) == item.type.lower()
        )
    ).first()
    if found is None:
        raise Invalid(describe_unregistered(item.type, session.execute(publishable).scalars().all()), "type")
    try:
        # The size limit is a setting of Hooklane's own processes, so intake applies that one.
        check_against(TypeRules(*found), item.data, parse(item, len(item.data)))
    except Rejection as rejection:
        raise as_problem(rejection) from None
    return _post(session, item)


def callback(
    session: Transaction,
    subscription_id: str,
    method: str,
    data: Any,
    version: str = "1.0",
    notify_url: str | None = None,
    source_event_id: str | int | None = None,
) -> str:
    """Send a callback to one subscription once `session` commits. In other respects it works like `publish`."""
    fields = {"version": version, "notify_url": notify_url, "source_event_id": source_event_id}
    item = _incoming(CallbackInput, data, subscription_id=subscription_id, method=method, **fields)
    is_on = session.execute(
        select(Subscription.is_on).where(
            Subscription.id == item.target_subscription_id, Subscription.deleted_at.is_(None)
        )
    ).scalar()
    if is_on is None:
        raise NotFound(Phrase("no_such_subscription"), "subscription_id")
    if not is_on:
        raise Conflict(Phrase("subscription_off"), "subscription_id")
    return _post(session, item)
