"""A few of the events that a dry run matched, so that a person can see what an erasure would remove."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import select

from app.domain.erasures.models import Erasure
from app.domain.events.models import Event, RejectedEvent
from app.foundation.content import Content
from app.foundation.database import db
from app.foundation.ids import Kind

_MAX_EXCERPT_BYTES = 1000


class Match(BaseModel):
    id: str = Field(description="An event's id, or a rejected event's.")
    type: str
    franchise_id: str | None
    created_at: datetime
    excerpt: Content[str | None] = Field(
        description="The start of the content. Null if the caller may not read content."
    )


def _excerpt(content: bytes) -> str:
    ellipsis = "…" if len(content) > _MAX_EXCERPT_BYTES else ""
    return str(content[:_MAX_EXCERPT_BYTES], "utf-8", "replace") + ellipsis


def _show_match(row: Event | RejectedEvent, kind: Kind) -> Match:
    public_id = kind.show(row.id)
    excerpt = Content[str | None](lambda: _excerpt(row.data), blank=None, about=public_id)
    return Match(id=public_id, type=row.type, franchise_id=row.franchise_id, created_at=row.created_at, excerpt=excerpt)


def _show_matches(table: type[Event] | type[RejectedEvent], kind: Kind, ids: list[int]) -> list[Match]:
    statement = select(table).where(table.id.in_(ids), table.erased_at.is_(None)).order_by(table.id)
    return [_show_match(row, kind) for row in db.session.scalars(statement)] if ids else []  # type: ignore[arg-type]


def show_sample(erasure: Erasure) -> list[Match]:
    """The content is read from the events themselves, so a match that has since been erased is left out."""
    events = _show_matches(Event, Kind.EVENT, erasure.sample_event_ids)
    return events + _show_matches(RejectedEvent, Kind.REJECTED_EVENT, erasure.sample_rejected_ids)
