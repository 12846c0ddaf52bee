"""Looking up event types."""

import difflib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from typing import Any

import msgspec
from pydantic import BaseModel
from sqlalchemy import func, select

from app.domain.event_types.codes import MAX_CODE_LENGTH, covers, is_pattern, subscribes_to
from app.domain.event_types.models import EventType
from app.errors import Invalid, NotFound
from app.foundation.database import db
from app.foundation.fields import storable
from app.foundation.paging import Page, PageQuery
from app.foundation.phrases import Phrase

_assumed_codes: ContextVar[Sequence[str]] = ContextVar("assumed_codes", default=())


class EventTypeView(BaseModel):
    code: str
    description: str
    schema_: Any
    example: Any
    max_content_length: int | None
    is_active: bool
    is_opt_in: bool
    is_deprecated: bool
    replaced_by: str | None
    is_system: bool
    created_at: datetime
    updated_at: datetime

    model_config = {"alias_generator": lambda name: name.rstrip("_"), "serialize_by_alias": True}


def show_event_type(row: EventType) -> EventTypeView:
    values = {name: getattr(row, name) for name in EventType.__table__.columns.keys()}  # noqa: SIM118
    values |= {name: values[name] and msgspec.Raw(values[name]) for name in ("schema", "example")}
    return EventTypeView.model_validate(values)


def all_event_types() -> Sequence[EventType]:
    return db.session.scalars(select(EventType).order_by(EventType.code)).all()


def all_codes() -> Sequence[str]:
    return _assumed_codes.get() or db.session.scalars(select(EventType.code).order_by(EventType.code)).all()


@contextmanager
def assuming_codes(codes: Sequence[str]) -> Iterator[None]:
    """Treat these codes as the registered ones, so that a reference to a type can be checked before it is saved."""
    token = _assumed_codes.set(codes)
    try:
        yield
    finally:
        _assumed_codes.reset(token)


def event_types_in(entries: Sequence[str]) -> list[EventType]:
    return [row for row in all_event_types() if covers(entries, row.code)]


def subscribed_types(events: Sequence[str]) -> list[EventType]:
    """Return the types that a subscription with these `events` takes."""
    return [row for row in all_event_types() if subscribes_to(events, row.code, is_opt_in=row.is_opt_in)]


def opt_in_codes() -> frozenset[str]:
    return frozenset(db.session.scalars(select(EventType.code).where(EventType.is_opt_in)))


def list_event_types(query: PageQuery) -> Page[EventTypeView]:
    rows = sorted(all_event_types(), key=lambda row: row.created_at, reverse=True)
    if query.cursor:
        codes = [row.code for row in rows]
        if query.cursor not in codes:
            raise Invalid(Phrase("bad_cursor"), "cursor")
        rows = rows[codes.index(query.cursor) + 1 :]
    cursor = rows[query.limit - 1].code if len(rows) > query.limit else None
    return Page(data=[show_event_type(row) for row in rows[: query.limit]], next_cursor=cursor)


def find_event_type(code: str) -> EventType | None:
    wanted = storable(code).strip().lower()
    return db.session.scalar(select(EventType).where(func.lower(EventType.code) == wanted))


def get_event_type(code: str) -> EventType:
    row = find_event_type(code)
    if row is None:
        raise NotFound(describe_unregistered(code, all_codes()))
    return row


def _with_dots(code: str) -> str:
    return code.lower().replace(":", ".").replace("/", ".")


def describe_unregistered(code: str, codes: Sequence[str]) -> Phrase:
    code = storable(code[:MAX_CODE_LENGTH])
    by_spelling = {_with_dots(known): known for known in codes}
    nearest = difflib.get_close_matches(_with_dots(code), by_spelling, n=1, cutoff=0)
    if nearest:
        return Phrase("type_misspelt", type=code, nearest=by_spelling[nearest[0]])
    return Phrase("type_unregistered", type=code)


def resolve_code(code: str, field: str) -> str:
    """Return the code as it is registered."""
    codes = {known.lower(): known for known in all_codes()}
    if code.lower() not in codes:
        raise Invalid(describe_unregistered(code, list(codes.values())), field)
    return codes[code.lower()]


def resolve_entries(entries: Sequence[str], field: str) -> list[str]:
    """Return a subscription's codes and patterns without repeats, with each code spelt as it is registered."""
    codes = {code.lower(): code for code in all_codes()}
    resolved = []
    for entry in entries:
        if is_pattern(entry):
            resolved.append(entry.lower())
        elif "*" in entry:
            raise Invalid(Phrase("bad_event_pattern", entry=entry), field)
        elif entry.lower() in codes:
            resolved.append(codes[entry.lower()])
        else:
            raise Invalid(describe_unregistered(entry, list(codes.values())), field)
    return list(dict.fromkeys(resolved))
