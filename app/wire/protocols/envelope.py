"""An event as receivers see it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from functools import lru_cache
from typing import Any

import msgspec

from app.foundation import jsontext
from app.foundation.ids import Kind


class Format(StrEnum):
    """How an event's bytes are to be read."""

    JSON = "json"
    STRING = "string"
    """The bytes are a JSON string, whose value is the content."""
    TEXT = "text"


@lru_cache(maxsize=1024)
def _timestamp(utc_time: datetime) -> str:
    """The result is cached, because one event often goes to many subscriptions."""
    return utc_time.isoformat(timespec="milliseconds").removesuffix("+00:00") + "Z"


@dataclass(slots=True)
class Envelope:
    number: int
    type: str
    occurred_at: datetime
    franchise_id: str | None
    store_id: str | None
    ordering_key: str | None
    data: bytes
    format: str
    callback_version: str | None = None
    """Only a callback has a version."""

    def data_as_json(self) -> bytes:
        return jsontext.dumps(self.data.decode()) if self.format == Format.TEXT else self.data

    def data_as_text(self) -> str:
        return str(jsontext.loads(self.data)) if self.format == Format.STRING else self.data.decode()

    def _wrap(self, data: object) -> dict[str, Any]:
        return {
            "id": Kind.EVENT.show(self.number),
            "type": self.type,
            "timestamp": _timestamp(self.occurred_at.astimezone(UTC)),
            "franchise_id": self.franchise_id,
            "store_id": self.store_id,
            "ordering_key": self.ordering_key,
            "data": data,
        }

    def encode(self) -> bytes:
        return jsontext.dumps(self._wrap(msgspec.Raw(self.data_as_json())))

    def document(self) -> dict[str, Any]:
        """Return the document that a filter or a transform is applied to."""
        return self._wrap(jsontext.loads(self.data_as_json()))
