"""Reading deliveries, and the exchange of each attempt."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Select, false, select, true
from sqlalchemy.orm import selectinload

from app.domain.access.rights import Actor
from app.domain.deliveries.exchanges import Exchanges, batch_size_of
from app.domain.deliveries.models import Attempt, Delivery, DeliveryAction, State
from app.domain.events.models import Event
from app.domain.events.ordering_keys import seal_ordering_key
from app.domain.events.queries import registered_spelling
from app.domain.subscriptions.models import Subscription
from app.domain.sums.queries import days_with
from app.foundation.content import Content, TextOrUrl, UrlField
from app.foundation.database import db
from app.foundation.fields import AnyCase, Name
from app.foundation.ids import Kind, read_any_id
from app.foundation.paging import EventId, Page, PageQuery, PartnerId, Period, SubscriptionId, read_page, select_page
from app.foundation.phrases import Phrase
from app.foundation.stored_phrases import as_fields
from app.wire.outbound.failures import ErrorKind

_ORDER = Delivery.accepted_at, Delivery.id


class DeliveryView(BaseModel):
    id: str
    subscription_id: str
    subscriber_name: str = Field(description="As it was when the delivery was made.")
    current_subscriber_name: str
    event_id: str
    event_type: str
    ordering_key: Content[str | None] = Field(description="Null for a viewer.")
    destination_type: str
    address: TextOrUrl | None = Field(description="Where it goes: a URL, a topic, a queue or a bucket.")
    webhook_url: UrlField | None = Field(description="Null unless it is a webhook.")
    state: State
    exec_status: int
    attempt_number: int = Field(description="Sends so far.")
    next_attempt_at: datetime | None
    delivered_at: datetime | None
    retry_requested_at: datetime | None
    error: Phrase | None
    error_code: str | None
    error_params: dict[str, Any] | None
    error_kind: ErrorKind | None
    accepted_at: datetime
    created_at: datetime
    erased_at: datetime | None = Field(description="When its event's content was erased.")


class RequestView(BaseModel):
    method: str | None = Field(description="Null unless it is a webhook.")
    url: Content[str] = Field(description="The address, for a destination that is not a webhook.")
    headers: Content[dict[str, str]]
    body: Content[str] = Field(description="Of a batch, only this delivery's own `body`.")
    batch_size: int | None = Field(description="How many deliveries the batch had. Null for a single send.")


class ResponseView(BaseModel):
    status: int | None = Field(description="Null unless it is a webhook.")
    headers: Content[dict[str, str]] = Field(description="A queue or a bucket gives its receipt here.")
    body: Content[str] = Field(description="The first 4 KiB.")


class AttemptView(BaseModel):
    attempt_number: int
    created_at: datetime
    duration_ms: int
    request: RequestView | None = Field(description="Null if the transform failed, so that there was none.")
    response: ResponseView | None
    response_status: int | None
    error: Phrase | None
    error_code: str | None
    error_params: dict[str, Any] | None
    error_kind: ErrorKind | None
    next_attempt_at: datetime | None
    delivered_at: datetime | None


class ActionView(BaseModel):
    created_at: datetime
    actor: Actor
    actor_name: str | None
    action: str


class DeliveryDetail(DeliveryView):
    attempts: list[AttemptView]
    actions: list[ActionView] = Field(description="Who retried, ended or replayed it.")


class LaneDeliveryQuery(PageQuery, Period):
    state: Annotated[State, AnyCase] | None = None
    event_type: Name | None = None


class DeliveryQuery(LaneDeliveryQuery):
    subscription_id: SubscriptionId | None = None
    partner_id: PartnerId | None = None
    event_id: EventId | None = None
    subscriber: Name | None = Field(default=None, description="Part of the subscriber's name.")


def show_delivery(row: Delivery) -> DeliveryView:
    derived = {
        "id": Kind.DELIVERY.show(row.id),
        "subscription_id": Kind.SUBSCRIPTION.show(row.subscription_id),
        "event_id": Kind.EVENT.show(row.event_id),
        "ordering_key": seal_ordering_key(row.event),
        "erased_at": row.event.erased_at,
        **as_fields("error", row.error),
        "exec_status": list(State).index(State(row.state)),
    }
    stored = {name: getattr(row, name) for name in DeliveryView.model_fields if name not in derived}
    return DeliveryView(**stored, **derived)


def _show_request(attempt: Attempt, exchanges: Exchanges) -> RequestView | None:
    if attempt.request_headers is None and (attempt.error_phrase or attempt.request_url):
        return None
    headers, body = exchanges.request_headers(attempt), exchanges.request_body(attempt)
    return RequestView(
        method="POST" if attempt.request_url else None,
        url=exchanges.request_url(attempt),
        headers=headers,
        body=body,
        batch_size=batch_size_of(attempt),
    )


def _show_response(attempt: Attempt, exchanges: Exchanges) -> ResponseView | None:
    if attempt.response_status is None and not attempt.response_headers:
        return None
    headers, body = exchanges.response_headers(attempt), exchanges.response_body(attempt)
    return ResponseView(status=attempt.response_status, headers=headers, body=body)


def _show_attempt(attempt: Attempt, exchanges: Exchanges) -> AttemptView:
    stored = {name: getattr(attempt, name) for name in AttemptView.model_fields if hasattr(Attempt, name)}
    stored |= as_fields("error", attempt.error)
    return AttemptView(**stored, request=_show_request(attempt, exchanges), response=_show_response(attempt, exchanges))


def attempts_of(delivery: Delivery) -> list[Attempt]:
    statement = select(Attempt).where(Attempt.delivery_id == delivery.id, Attempt.accepted_at == delivery.accepted_at)
    return list(db.session.scalars(statement.order_by(Attempt.attempt_number)))


def is_of_event(event_id: int) -> ColumnElement[bool]:
    """The condition for an event's deliveries. It includes the event's time, which leads their index."""
    accepted_at = db.session.scalar(select(Event.created_at).where(Event.id == event_id))
    return (Delivery.accepted_at == accepted_at) & (Delivery.event_id == event_id)


def show_delivery_detail(row: Delivery) -> DeliveryDetail:
    actions = select(DeliveryAction).where(DeliveryAction.delivery_id == row.id).order_by(DeliveryAction.id)
    # A send may have been recorded since the delivery was read.
    attempts = [attempt for attempt in attempts_of(row) if attempt.attempt_number <= row.attempt_number]
    exchanges = Exchanges(row, attempts)
    return DeliveryDetail(
        **dict(show_delivery(row)),
        attempts=[_show_attempt(attempt, exchanges) for attempt in attempts],
        actions=[ActionView.model_validate(action, from_attributes=True) for action in db.session.scalars(actions)],
    )


def get_delivery(delivery_id: int, *, subscription_id: int | None = None) -> Delivery:
    """If `subscription_id` is given, a delivery of another subscription is reported as missing."""
    row = db.session.get(Delivery, delivery_id, populate_existing=True)
    if row is None or subscription_id not in (None, row.subscription_id):
        raise Kind.DELIVERY.missing()
    return row


def find_by_sent_id(text: str, subscription_ids: Collection[int]) -> Delivery:
    """Finds a delivery by a `webhook-id`, an event's id, or MDP's `eventTriggerId` or `callLogId`."""
    number = read_any_id(text) or 0
    is_named = select(Delivery).where(Delivery.subscription_id.in_(subscription_ids)).limit(1)
    row = db.session.scalar(is_named.where(Delivery.id == number))
    row = row or db.session.scalar(is_named.where(is_of_event(number)))
    if row is None:
        raise Kind.DELIVERY.missing()
    return row


def _whose(query: DeliveryQuery) -> list[ColumnElement[bool]]:
    """The conditions that the query puts on the deliveries' subscriptions."""
    conditions = [Subscription.subscriber_name.icontains(query.subscriber, autoescape=True)] if query.subscriber else []
    if query.partner_id is not None:
        conditions += [Subscription.partner_id == query.partner_id, Subscription.deleted_at.is_(None)]
    return conditions


def _page_of_each(statement: Select[Any], query: DeliveryQuery) -> Select[Any]:
    """Reads a page from each subscription's own index. Otherwise a quiet partner would need a full scan."""
    own = statement.with_only_columns(Delivery.id, Delivery.accepted_at).where(
        Delivery.subscription_id == Subscription.id
    )
    newest = select_page(own.correlate(Subscription), query, _ORDER).lateral()
    merged = select(newest.c.id).select_from(Subscription).join(newest, true()).where(*_whose(query))
    ids = db.session.scalars(merged.order_by(newest.c.accepted_at.desc(), newest.c.id.desc()).limit(query.limit + 1))
    return statement.where(Delivery.id.in_(ids.all()))


def list_deliveries(query: LaneDeliveryQuery, subscription_id: int | None = None) -> Page[DeliveryView]:
    statement = select(Delivery)
    if subscription_id is not None:
        statement = statement.where(Delivery.subscription_id == subscription_id)
    if isinstance(query, DeliveryQuery):
        statement = query.match(statement, subscription_id=Delivery.subscription_id)
        if query.event_id is not None:
            statement = statement.where(is_of_event(query.event_id))
        subscription_id = subscription_id or query.subscription_id
    query = query.model_copy(update={"event_type": registered_spelling(query.event_type)})
    if subscription_id and query.event_type:
        # No index has both columns, so the sums say which days to search. Otherwise a rare type would need a full scan.
        days = days_with(subscription_id, query.event_type, query.state)
        in_days = Delivery.accepted_at.between(days[0], days[-1] + timedelta(days=1)) if days else false()
        statement = statement.where(in_days)
    statement = query.match(
        query.narrow(statement, Delivery.accepted_at), state=Delivery.state, event_type=Delivery.event_type
    )
    statement, shortcut = statement.options(selectinload(Delivery.event), selectinload(Delivery.version)), None
    if isinstance(query, DeliveryQuery) and (conditions := _whose(query)):
        shortcut = _page_of_each(statement, query)
        statement = statement.where(Delivery.subscription_id.in_(select(Subscription.id).where(*conditions)))
    return read_page(statement, query, _ORDER, show_delivery, shortcut)
