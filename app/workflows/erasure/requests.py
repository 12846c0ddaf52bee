"""Starting and following erasures."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator
from sqlalchemy import func, select

from app.domain.access.audit import audit
from app.domain.access.authors import current_author
from app.domain.access.rights import Actor
from app.domain.erasures.models import Erasure
from app.domain.events.expressions import Filter
from app.domain.events.models import Event
from app.domain.grants.grant import ALL_FRANCHISES
from app.errors import Invalid
from app.foundation.database import db
from app.foundation.fields import BlankIsNone, CommaSeparated, ProducerId, ScopeId
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery, Period, id_of, read_page
from app.foundation.phrases import Phrase
from app.workflows.erasure.batches import run_erasure
from app.workflows.erasure.samples import Match, show_sample
from app.workflows.erasure.sought import hash_sought_values

MAX_EVENT_IDS = 1000
_MAX_SECONDS_IN_REQUEST = 1

_EventIds = list[Annotated[int, *id_of(Kind.EVENT, Kind.REJECTED_EVENT)]]


class NewErasure(Period):
    event_ids: Annotated[_EventIds, Field(min_length=1, max_length=MAX_EVENT_IDS), CommaSeparated] | None = Field(
        default=None, description="The ids of events, or of rejected events."
    )
    ordering_key: Annotated[ProducerId | None, BlankIsNone] = Field(
        default=None,
        description="Finds events with exactly this key, or with this `order_id` at the top of their data, "
        "and rejected records with this Kafka key.",
    )
    filter: Annotated[Filter | None, BlankIsNone] = Field(default=None, description="JMESPath over the envelope.")
    franchise_id: Annotated[ScopeId | None, BlankIsNone] = None
    all: bool = Field(default=False, description="Erase every event and rejected event of `franchise_id`.")
    dry_run: bool = Field(default=False, description="Only count, and show a sample.")

    @model_validator(mode="after")
    def _chooses_in_one_way(self) -> Self:
        if sum(way is not None for way in (self.event_ids, self.ordering_key, self.filter)) + self.all != 1:
            raise Invalid(Phrase("erasure_needs_one_way"))
        if self.all and self.franchise_id in (None, ALL_FRANCHISES):
            raise Invalid(Phrase("erasure_of_all_needs_franchise"), "franchise_id")
        return self


class ErasureView(BaseModel):
    id: str
    state: Literal["running", "done"]
    dry_run: bool
    actor: Actor
    actor_name: str | None
    events_erased: int = Field(description="In a dry run, those that would be.")
    rejected_erased: int
    events_scanned: int
    progress: float = Field(description="From 0 to 1, by the time of acceptance that it has reached.")
    created_at: datetime
    finished_at: datetime | None
    sample: list[Match] = Field(description="In a dry run, the first five events and five rejected events that match.")


class StartedErasure(ErasureView):
    filter: str | None = Field(description="As it was sent. It may name a person, so no later reply repeats it.")


def _progress(row: Erasure) -> float:
    if row.finished_at or row.cursor_at is None:
        return float(bool(row.finished_at))
    first = db.session.scalar(select(func.min(Event.created_at))) or row.cursor_at
    start, end = max(first, row.since or first), min(row.created_at, row.until or row.created_at)
    return round(min(max((row.cursor_at - start) / (end - start), 0), 0.99), 2) if end > start else 0


def show_erasure(row: Erasure) -> ErasureView:
    state = "done" if row.finished_at else "running"
    derived = {"id": Kind.ERASURE.show(row.id), "state": state, "progress": _progress(row), "sample": show_sample(row)}
    stored = {name: getattr(row, name) for name in ErasureView.model_fields if name not in derived}
    return ErasureView(**stored, **derived)


def get_erasure(erasure_id: int) -> Erasure:
    row = db.session.get(Erasure, erasure_id, populate_existing=True)
    if row is None:
        raise Kind.ERASURE.missing()
    return row


def list_erasures(query: PageQuery) -> Page[ErasureView]:
    return read_page(select(Erasure).where(~Erasure.dry_run), query, (Erasure.created_at, Erasure.id), show_erasure)


def start_erasure(fields: NewErasure) -> Erasure:
    """A small erasure is finished on return. A worker continues a larger one."""
    row = Erasure(**fields.model_dump(exclude={"all"}), actor=current_author().actor)
    row.sought_hashes = hash_sought_values(row)
    db.session.add(row)
    db.session.flush()
    audit("erasure.counted" if fields.dry_run else "erasure.started", Kind.ERASURE.show(row.id))
    db.session.commit()
    run_erasure(row.id, _MAX_SECONDS_IN_REQUEST)
    return get_erasure(row.id)
