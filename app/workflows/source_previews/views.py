"""The views of a preview, which show each record beside the event that it would become."""

from contextlib import suppress
from datetime import datetime
from typing import Any

import msgspec
from pydantic import BaseModel, Field

from app.domain.events.incoming import Incoming
from app.domain.events.models import Reason
from app.domain.sources.counts import RecordOutcome
from app.foundation import jsontext
from app.foundation.content import Content
from app.foundation.phrases import Phrase
from app.wire.records import Reader, Record, RegistryUnavailable
from app.wire.records.outcomes import Unusable

_MAX_VALUE_BYTES = 16_384
_MAX_HEADER_BYTES = 1024
_MAX_HEADERS = 100


class ShownHeader(BaseModel):
    name: str
    value: str | None


class ShownRecord(BaseModel):
    """A record as paths see it, so Avro and Protobuf are decoded. Long parts are truncated."""

    key: str | None
    headers: list[ShownHeader]
    value: str | None


class PreviewedEvent(BaseModel):
    type: str
    source_event_id: str | None
    franchise_id: str | None
    store_id: str | None
    ordering_key: str | None
    occurred_at: datetime
    data: Any

    def data_as_text(self) -> str:
        return bytes(self.data).decode()


class PreviewedRecord(BaseModel):
    topic: str
    partition: int
    offset: int
    record: ShownRecord
    outcome: RecordOutcome
    reason: Reason | None = Field(default=None, description="Why it would be rejected.")
    detail: Phrase | None = None
    event: PreviewedEvent | None = Field(default=None, description="Null unless it would be accepted.")
    is_erased: bool = Field(default=False, description="If so, its key, headers, value and event are withheld.")


class SourcePreview(BaseModel):
    data: Content[list[PreviewedRecord]] = Field(description="The newest first.")
    topics: list[str] = Field(description="All that the pattern matches.")
    notes: list[Phrase]


def _as_text(value: Any, max_bytes: int) -> str | None:
    if value is None:
        return None
    if isinstance(value, str):
        value = value.encode(errors="backslashreplace")
    raw = value if isinstance(value, bytes) else jsontext.dumps(value)
    return raw[:max_bytes].decode(errors="backslashreplace") + ("…" if len(raw) > max_bytes else "")


def show_record(reader: Reader, record: Record, max_value_bytes: int = _MAX_VALUE_BYTES) -> ShownRecord:
    """A part that cannot be decoded is shown as it arrived."""
    key, headers, value = record.key, dict(record.headers), record.value
    message = reader.open(record)
    with suppress(Unusable, RegistryUnavailable):
        key, headers = message.key, message.headers
        value = value and message.content.text
    return ShownRecord(
        key=_as_text(key, _MAX_HEADER_BYTES),
        headers=[
            ShownHeader(name=name[:_MAX_HEADER_BYTES], value=_as_text(headers[name], _MAX_HEADER_BYTES))
            for name in list(headers)[:_MAX_HEADERS]
        ],
        value=_as_text(value, max_value_bytes),
    )


def withhold(previewed: PreviewedRecord) -> PreviewedRecord:
    """Keep only the record's place and outcome, since its content was erased."""
    return PreviewedRecord(
        **previewed.model_dump(include={"topic", "partition", "offset", "outcome", "reason"}),
        record=ShownRecord(key=None, headers=[], value=None),
        detail=Phrase("preview_erased"),
        is_erased=True,
    )


def show_event(item: Incoming) -> PreviewedEvent:
    values = {name: getattr(item, name) for name in PreviewedEvent.model_fields}
    return PreviewedEvent(**values | {"data": msgspec.Raw(item.data)})
