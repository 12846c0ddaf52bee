"""Creating, changing and deleting Kafka sources. Each bridge finds a change by itself."""

from typing import Any

from sqlalchemy import delete, func
from sqlalchemy.exc import IntegrityError

from app.domain.access.audit import audit
from app.domain.sources.inputs import EARLIEST, NewSource, SourceChange
from app.domain.sources.models import KafkaSource, TopicCount
from app.domain.sources.queries import get_source
from app.domain.sources.type_map import resolve_type_map
from app.errors import Conflict
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase


def _save(row: KafkaSource, values: dict[str, Any], action: str) -> KafkaSource:
    if "type_map" in values:
        values["type_map"] = resolve_type_map(values["type_map"])
    if "start_at" in values:
        start = values["start_at"]
        values["start_at"] = None if start == EARLIEST else start or row.created_at or func.statement_timestamp()
    before = {name: getattr(row, name) for name in values}
    for name, value in values.items():
        setattr(row, name, value)
    row.updated_at = func.statement_timestamp()
    db.session.add(row)
    try:
        db.session.flush()
    except IntegrityError:
        db.session.rollback()
        raise Conflict(Phrase("source_name_taken", name=values["name"]), "name") from None
    changed = [name for name, value in before.items() if getattr(row, name) != value]
    audit(f"kafka_source.{action}", Kind.KAFKA_SOURCE.show(row.id), dict.fromkeys(changed))
    db.session.commit()
    return row


def create_source(fields: NewSource) -> KafkaSource:
    return _save(KafkaSource(), fields.model_dump(), "created")


def change_source(source_id: int, fields: SourceChange) -> KafkaSource:
    return _save(get_source(source_id, for_update=True), fields.model_dump(exclude_unset=True), "changed")


def delete_source(source_id: int) -> None:
    """Delete the source. Its events, its rejected records and the group's offsets stay."""
    db.session.delete(get_source(source_id, for_update=True))
    audit("kafka_source.deleted", Kind.KAFKA_SOURCE.show(source_id))
    db.session.execute(delete(TopicCount).where(TopicCount.source_id == source_id))
    db.session.commit()
