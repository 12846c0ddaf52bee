"""The file's `event_types`."""

from typing import Any

import msgspec

from app.domain.event_types.models import EventType
from app.domain.event_types.registry import all_event_types, assuming_codes
from app.foundation.fields import validate
from app.workflows.configuration.documents import as_text, from_json, to_json
from app.workflows.configuration.steps import Entry, MadeSecrets, Section, Step, compare
from app.workflows.management import event_types as workflows
from app.workflows.management.event_types import EventTypeChange, NewEventType

_DOCUMENTS = ("schema", "example")
_FIELDS = [field.alias or name for name, field in EventTypeChange.model_fields.items()]


def _describe(row: EventType) -> Entry:
    values = {name: getattr(row, name) for name in _FIELDS}
    return {"code": row.code} | values | {name: from_json(values[name]) for name in _DOCUMENTS}


def _comparable(row: EventType) -> Entry:
    """A document counts as the same however it is spaced, but 1 is not "1", nor 1.10 the same as 1.1."""
    values = _describe(row)
    return values | {name: msgspec.Raw(to_json(values[name])) for name in _DOCUMENTS if values[name] is not None}


class EventTypes(Section):
    name, noun, key = "event_types", "event type", "code"
    is_key_caseless = True

    def __init__(self) -> None:
        self._rows = {row.code.lower(): row for row in all_event_types()}
        self.codes = [row.code for row in self._rows.values()]
        """The codes that are registered, and the codes that the file will register."""

    def expect(self, entries: list[Any]) -> None:
        """Note the file's codes before any entry is checked. An entry may name one that is faulty, or comes later."""
        listed = (
            str(entry.get(self.key)).strip() for entry in entries if isinstance(entry, dict) and self.key in entry
        )
        self.codes += [code for code in listed if code.lower() not in self._rows]

    def plan(self, key: str, entry: Entry) -> Step:
        row = self._rows.get(key.lower())
        if row is not None:
            workflows.refuse_system_type(row)
        fields = validate(NewEventType, as_text(entry))
        old = _describe(row) if row else {}
        texts = {name: to_json(entry[name]) for name in _DOCUMENTS if name in entry}
        documents = {name: text.encode() for name, text in texts.items() if text != to_json(old.get(name))}
        draft = EventType(code=fields.code, **{name: getattr(row, name) for name in _FIELDS if row})
        workflows.revise_event_type(draft, fields, documents)

        def save() -> MadeSecrets:
            with assuming_codes(self.codes):
                if row:
                    workflows.change_event_type(key, fields, documents)
                else:
                    workflows.create_event_type(fields, documents)
            return {}

        return Step(row is None, compare(_comparable(row) if row else {}, _comparable(draft), _FIELDS), save)

    def export(self) -> list[Entry]:
        return [_describe(row) for row in self._rows.values() if not row.is_system]
