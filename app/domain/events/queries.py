"""Reading events and rejected events."""

import base64
from collections.abc import Callable, Collection
from datetime import datetime
from functools import partial
from typing import Annotated, Any, TypeVar

import msgspec
from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Select, any_, case, func, literal, select, true, tuple_
from sqlalchemy.orm import InstrumentedAttribute

from app.domain.event_types.registry import find_event_type
from app.domain.events.digests import digest_of
from app.domain.events.models import Event, EventDigest, Reason, RejectedEvent, Source
from app.domain.events.ordering_keys import seal_ordering_key, seal_source_event_id, with_hashes
from app.domain.events.records import read_headers
from app.foundation.content import Content
from app.foundation.database import db
from app.foundation.fields import AnyCase, Name, ProducerId, ScopeId
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery, Period, read_page
from app.foundation.phrases import Phrase
from app.foundation.stored_phrases import as_fields, read_phrase

Value = TypeVar("Value")

LISTED_CONTENT_BYTES = 16_384
_MAX_EVENTS_READ_BY_ID = 200
_FRANCHISE_HASH = func.hashtext(func.coalesce(Event.franchise_id, ""))


class _PublishedEventView(BaseModel):
    id: str
    type: str
    source: Source
    source_position: str | None = Field(description="A Kafka record's topic:partition:offset:timestamp.")
    source_event_id: Content[str | None] = Field(description="If it repeats the ordering key, it is shown as that is.")
    franchise_id: str | None
    store_id: str | None
    ordering_key: Content[str | None] = Field(
        description="Null for a viewer who has not searched for it. A keyed hash once the event is erased."
    )
    target_subscription_id: str | None
    occurred_at: datetime | None
    created_at: datetime
    erased_at: datetime | None = Field(description="When its content was erased.")


class EventView(_PublishedEventView):
    pass


class EventDetail(EventView):
    data: Content[Any] = Field(description="Null if it was erased, or the caller may not read content.")


class RecordHeader(BaseModel):
    name: str
    value: str | None = Field(description="The bytes as text.")
    value_base64: str | None


class RejectedEventView(_PublishedEventView):
    reason: Reason
    detail: Phrase
    detail_code: str
    detail_params: dict[str, Any]
    reprocessed_at: datetime | None
    dismissed_at: datetime | None
    event_id: str | None = Field(description="The event that reprocessing made of it.")
    size: int
    content: Content[str] = Field(description="The bytes as text. A list gives the first 16 KiB.")
    content_base64: Content[str] = Field(description="The exact bytes. A list gives the first 16 KiB.")
    key: Content[str | None] = Field(description="A Kafka record's, as text. A list gives the first 16 KiB.")
    key_base64: Content[str | None]
    headers: Content[list[RecordHeader] | None] = Field(
        description="A Kafka record's. Null in a list if they are over 16 KiB."
    )


class EventQuery(PageQuery, Period):
    type: Name | None = None
    franchise_id: ScopeId | None = None
    store_id: ScopeId | None = None
    source_event_id: ProducerId | None = None
    ordering_key: ProducerId | None = None

    def searched_keys(self) -> list[str]:
        return [key for key in (self.ordering_key, self.source_event_id) if key]


class RejectedEventQuery(EventQuery):
    reason: Annotated[Reason, AnyCase] | None = None
    reprocessed: bool = Field(default=False, description="List those that reprocessing has since accepted.")
    dismissed: bool = Field(default=False, description="List those that were dismissed or erased.")


def _common(row: Event | RejectedEvent, kind: Kind, searched_for: Collection[str]) -> dict[str, Any]:
    target = row.target_subscription_id
    return {name: getattr(row, name) for name in _PublishedEventView.model_fields} | {
        "id": kind.show(row.id),
        "source_event_id": seal_source_event_id(row, searched_for),
        "ordering_key": seal_ordering_key(row, searched_for),
        "target_subscription_id": target and Kind.SUBSCRIPTION.show(target),
    }


def show_event(event: Event, searched_for: Collection[str] = ()) -> EventView:
    """`searched_for` holds the ordering keys that the caller has typed."""
    return EventView(**_common(event, Kind.EVENT, searched_for))


def _seal(row: Event | RejectedEvent, read: Callable[[], Value], blank: Value) -> Content[Value]:
    kind = Kind.EVENT if isinstance(row, Event) else Kind.REJECTED_EVENT
    return Content(read, blank=blank, about=kind.show(row.id), is_audited=row.erased_at is None)


def show_event_detail(event: Event) -> EventDetail:
    data = _seal(event, lambda: msgspec.Raw(event.envelope().data_as_json()), None)
    return EventDetail(**_common(event, Kind.EVENT, ()), data=data)


def show_event_text(event: Event) -> Content[str | None]:
    """The event's content as its producer wrote it, or None if it was erased."""
    return _seal(event, lambda: None if event.erased_at else _as_text(event.data), None)


def _as_text(raw: bytes | None) -> str | None:
    return None if raw is None else str(raw, "utf-8", "replace")


def _as_base64(raw: bytes | None) -> str | None:
    return None if raw is None else base64.b64encode(raw).decode()


def _show_headers(stored: str) -> list[RecordHeader]:
    return [
        RecordHeader(name=name, value=_as_text(raw), value_base64=_as_base64(raw)) for name, raw in read_headers(stored)
    ]


def show_rejected_event(
    row: RejectedEvent, max_bytes: int | None = LISTED_CONTENT_BYTES, searched_for: Collection[str] = ()
) -> RejectedEventView:
    table = RejectedEvent
    parts: tuple[Any, Any, Any] = table.data, table.record_key, table.record_headers
    if max_bytes is not None:
        few_headers = case((func.octet_length(table.record_headers) <= max_bytes, table.record_headers))
        parts = func.substr(table.data, 1, max_bytes), func.substr(table.record_key, 1, max_bytes), few_headers
    statement = select(func.octet_length(table.data), *parts).where(table.id == row.id)
    size, content, key, headers = db.session.execute(statement).one()
    return RejectedEventView(
        **_common(row, Kind.REJECTED_EVENT, searched_for),
        reason=Reason(row.reason),
        **as_fields(
            "detail", Phrase("rejection_erased") if row.erased_at else read_phrase(row.detail, row.detail_quote)
        ),
        reprocessed_at=row.reprocessed_at,
        dismissed_at=row.dismissed_at,
        event_id=Kind.EVENT.show(row.event_id) if row.event_id else None,
        size=size,
        content=_seal(row, lambda: _as_text(content) or "", ""),
        content_base64=_seal(row, lambda: _as_base64(content) or "", ""),
        key=_seal(row, lambda: _as_text(key), None),
        key_base64=_seal(row, lambda: _as_base64(key), None),
        headers=_seal(row, lambda: None if headers is None else _show_headers(headers), None),
    )


def registered_spelling(code: str | None) -> str | None:
    known = find_event_type(code) if code else None
    return known.code if known else code


def is_of_franchise(franchise_id: str | None) -> ColumnElement[bool]:
    return (func.hashtext(franchise_id or "") == _FRANCHISE_HASH) & (Event.franchise_id == franchise_id)


def _is_in_any_case(column: InstrumentedAttribute[str | None], keys: Collection[str]) -> ColumnElement[bool]:
    stored, wanted = func.lower(column), [func.lower(key) for key in keys]
    return func.hashtext(stored).in_(map(func.hashtext, wanted)) & stored.in_(wanted) & column.is_not(None)


def is_cased_form_of(column: InstrumentedAttribute[str | None], ids: Collection[str]) -> ColumnElement[bool]:
    """Match the values that have a capital letter, and are one of these ids in any letter case."""
    return _is_in_any_case(column, ids) & (column != func.lower(column))


def has_ordering_key(key: str) -> ColumnElement[bool]:
    """Match the events with exactly this key, erased or not."""
    keys = with_hashes([key])
    return _is_in_any_case(Event.ordering_key, keys) & Event.ordering_key.in_(keys)


def may_be_of_order(keys: Collection[str]) -> ColumnElement[bool]:
    """Match the events whose ordering key or order's id is one of these, in any letter case."""
    return _is_in_any_case(Event.ordering_key, keys) | _is_in_any_case(Event.order_id, keys)


def is_of_order(key: str) -> ColumnElement[bool]:
    return may_be_of_order([key]) & ((Event.ordering_key == key) | (Event.order_id == key))


def has_source_event_id(*ids: str) -> ColumnElement[bool]:
    digests = select(EventDigest.event_id).where(EventDigest.id_hash.in_(digest_of(text).id_hash for text in ids))
    return (Event.id == any_(func.array(digests.scalar_subquery()))) & Event.source_event_id.in_(with_hashes(ids))


def _narrow_to_ids_if_few(event_type: str | None, franchise_id: str) -> ColumnElement[bool]:
    """The planner takes a common type to be common in every franchise, and would search them all by time."""
    indexed, wanted = tuple_(Event.type, _FRANCHISE_HASH), tuple_(literal(event_type), func.hashtext(franchise_id))
    some = select(Event.id).where(indexed.between(wanted, wanted)).order_by(Event.type, _FRANCHISE_HASH)
    ids = db.session.scalars(some.limit(_MAX_EVENTS_READ_BY_ID)).all()
    return Event.id.in_(ids) if len(ids) < _MAX_EVENTS_READ_BY_ID else true()


def list_events(query: EventQuery) -> Page[EventView]:
    statement = query.match(query.narrow(select(Event), Event.created_at), store_id=Event.store_id)
    if query.type:
        statement = statement.where(Event.type == registered_spelling(query.type))
    if query.franchise_id:
        statement = statement.where(is_of_franchise(query.franchise_id))
    if query.type and query.franchise_id:
        statement = statement.where(_narrow_to_ids_if_few(registered_spelling(query.type), query.franchise_id))
    if query.source_event_id:
        statement = statement.where(has_source_event_id(query.source_event_id))
    if query.ordering_key:
        statement = statement.where(has_ordering_key(query.ordering_key))
    show = partial(show_event, searched_for=query.searched_keys())
    return read_page(statement, query, (Event.created_at, Event.id), show)


def select_rejected_events(query: RejectedEventQuery) -> Select[RejectedEvent]:
    query, table = query.model_copy(update={"type": registered_spelling(query.type)}), RejectedEvent
    statement = query.match(
        query.narrow(select(table), table.created_at),
        type=table.type,
        franchise_id=table.franchise_id,
        store_id=table.store_id,
        reason=table.reason,
    ).where(table.reprocessed_at.is_not(None) if query.reprocessed else table.reprocessed_at.is_(None))
    for column, wanted in ((table.source_event_id, query.source_event_id), (table.ordering_key, query.ordering_key)):
        if wanted:
            statement = statement.where(column.in_(with_hashes([wanted])))
    if not query.reprocessed:
        statement = statement.where(table.dismissed_at.is_not(None) == query.dismissed)
    return statement


def list_rejected_events(query: RejectedEventQuery) -> Page[RejectedEventView]:
    show = partial(show_rejected_event, searched_for=query.searched_keys())
    return read_page(select_rejected_events(query), query, (RejectedEvent.created_at, RejectedEvent.id), show)


def get_event(event_id: int) -> Event:
    event = db.session.get(Event, event_id)
    if event is None:
        raise Kind.EVENT.missing()
    return event


def get_rejected_event(rejected_event_id: int) -> RejectedEvent:
    row = db.session.get(RejectedEvent, rejected_event_id, populate_existing=True)
    if row is None:
        raise Kind.REJECTED_EVENT.missing()
    return row
