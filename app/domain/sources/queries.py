"""Reading sources and their counts."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import select

from app.domain.sources.inputs import EARLIEST
from app.domain.sources.models import KafkaSource, TopicCount
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery, read_page


class SourceView(BaseModel):
    id: str
    name: str
    topic_pattern: str
    format: str
    type_path: str | None
    data_path: str | None
    id_path: str | None
    franchise_path: str | None
    store_path: str | None
    ordering_key_path: str | None
    time_path: str | None
    type_map: dict[str, str]
    filter: str | None
    require_franchise: bool
    start_at: datetime | Literal["earliest"]
    is_active: bool
    created_at: datetime
    updated_at: datetime


def show_source(row: KafkaSource) -> SourceView:
    values = {name: getattr(row, name) for name in SourceView.model_fields}
    return SourceView(**values | {"id": Kind.KAFKA_SOURCE.show(row.id), "start_at": row.start_at or EARLIEST})


def list_sources(query: PageQuery) -> Page[SourceView]:
    return read_page(select(KafkaSource), query, (KafkaSource.created_at, KafkaSource.id), show_source)


def get_source(source_id: int, *, for_update: bool = False) -> KafkaSource:
    row = db.session.get(KafkaSource, source_id, with_for_update=for_update, populate_existing=True)
    if row is None:
        raise Kind.KAFKA_SOURCE.missing()
    return row


def all_counts() -> Sequence[TopicCount]:
    return db.session.scalars(select(TopicCount)).all()
