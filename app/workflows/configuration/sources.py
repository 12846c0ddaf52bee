"""The file's `kafka_sources`."""

from sqlalchemy import select

from app.domain.sources.inputs import EXPRESSION_CHECKS, NewSource, SourceChange
from app.domain.sources.models import KafkaSource
from app.domain.sources.queries import show_source
from app.domain.sources.type_map import resolve_type_map
from app.foundation.database import db
from app.foundation.fields import validate
from app.workflows.configuration.documents import as_text
from app.workflows.configuration.steps import Entry, MadeSecrets, Section, Step, compare
from app.workflows.management.sources import change_source, create_source

_FIELDS = {*NewSource.model_fields}


def _without_unchanged_expressions(entry: Entry, row: KafkaSource) -> Entry:
    """A stored expression that fails today's checks must not block a change of another field."""
    return {
        name: value for name, value in entry.items() if name not in EXPRESSION_CHECKS or value != getattr(row, name)
    }


class Sources(Section):
    name, noun, key = "kafka_sources", "Kafka source", "name"
    is_key_caseless = True

    def __init__(self) -> None:
        # The oldest source that matches a topic reads it, so an export keeps the sources in order.
        rows = db.session.scalars(select(KafkaSource).order_by(KafkaSource.created_at, KafkaSource.id))
        self._rows = {row.name.lower(): row for row in rows}

    def plan(self, key: str, entry: Entry) -> Step:
        row = self._rows.get(key.lower())
        entry = _without_unchanged_expressions(entry, row) if row else entry
        fields = validate(SourceChange, as_text(entry)) if row else validate(NewSource, as_text(entry))
        new = fields.model_dump(exclude_unset=True)
        if "type_map" in new:
            new["type_map"] = resolve_type_map(new["type_map"])
        if row and "start_at" in new:
            new["start_at"] = new["start_at"] or row.created_at

        def save() -> MadeSecrets:
            if isinstance(fields, NewSource):
                create_source(fields)
            elif row:
                change_source(row.id, fields)
            return {}

        return Step(row is None, compare(show_source(row).model_dump() if row else {}, new, new), save)

    def export(self) -> list[Entry]:
        return [show_source(row).model_dump(mode="json", include=_FIELDS) for row in self._rows.values()]
