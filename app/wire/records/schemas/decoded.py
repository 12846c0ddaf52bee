"""What an Avro or Protobuf schema knows about a value that it has decoded."""

from typing import Any, NamedTuple

from app.foundation import jsontext
from app.wire.records.content import Content
from app.wire.records.schemas.values import NamedRecord, write_for_ids, write_shown


def _names_of(record: NamedRecord) -> dict[str, Any]:
    inner = {field: _names_of(value) for field, value in record.items() if isinstance(value, NamedRecord)}
    return {"name": record.name, "fields": inner}


class Decoded(NamedTuple):
    """This is the `Origin` of a frame's content."""

    value: Any

    def names(self) -> dict[str, Any] | None:
        return _names_of(self.value) if isinstance(self.value, NamedRecord) else None

    def identity(self, shown: Content) -> Any:
        text = write_for_ids(self.value)
        return shown.value if text == shown.text else jsontext.loads(text)

    def fields_at_default(self, member: str) -> set[str] | None:
        record = self.value[member]
        if not isinstance(record, NamedRecord) or record.defaults is None:
            return None
        return {name for name, default in record.defaults.items() if write_shown(default) == write_shown(record[name])}
