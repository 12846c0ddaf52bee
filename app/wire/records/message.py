"""A record as paths and formats see it. Each part is decoded when it is first asked for."""

import copy
from typing import Any, NamedTuple

from app.wire.records import connect
from app.wire.records.content import EMPTY, NULL, THE_RECORD, Content, write
from app.wire.records.record import Record
from app.wire.records.schemas.frames import KEY_SCHEMA_HEADER, VALUE_SCHEMA_HEADER, Decoder

PARTS = ("topic", "key", "headers", "value", "schema")


class Packing(NamedTuple):
    """What a format's producers do to a record, and is undone before any path sees it."""

    is_from_connect: bool = False
    """The value, the key and the headers may be in Kafka Connect's wrapper."""
    may_be_string: bool = False
    """The value may be JSON inside a string."""
    may_be_empty: bool = False
    """A value of no bytes stands for `{}`."""


class Message:
    __slots__ = ("_content", "_headers", "_key", "_packing", "_raw_headers", "decoder", "record", "topic")

    def __init__(self, record: Record, decoder: Decoder, packing: Packing) -> None:
        self.record, self.topic, self.decoder = record, record.topic, decoder
        self._packing = packing
        self._raw_headers = {name.lower(): raw for name, raw in record.headers} if record.headers else {}
        self._content: Content | None = None
        self._headers: dict[str, Any] | None = None
        self._key: Content | None = None

    @property
    def content(self) -> Content:
        if self._content is None:
            self._content = self._read_content()
        return self._content

    @property
    def value(self) -> Any:
        return self.content.value

    @property
    def schema(self) -> dict[str, Any] | None:
        """The name of the value's record or message, and under `fields` the same for those inside it."""
        origin = self.content.origin
        return origin.names() if origin else None

    @property
    def key_content(self) -> Content:
        if self._key is None:
            self._key = self._read_text(self.record.key, "key", self._raw_headers.get(KEY_SCHEMA_HEADER))
        return self._key

    @property
    def key(self) -> Any:
        return self.key_content.value

    @property
    def headers(self) -> dict[str, Any]:
        """Of several with one name the last counts, as in Kafka's own client."""
        if self._headers is None:
            self._headers = {name: self._read_text(raw).value for name, raw in self.record.headers}
        return self._headers

    def header(self, *names: str) -> Any:
        """The first of `names`, given in lower case, that the record has in any case."""
        for wanted in names:
            if raw := self._raw_headers.get(wanted):
                return self._read_text(raw).value
        return None

    def with_value(self, value: Any) -> "Message":
        """The same record with another value."""
        other = copy.copy(self)
        other._content = Content(value, write(value))
        return other

    def _read_content(self) -> Content:
        raw, schema_header = self.record.value, self._raw_headers.get(VALUE_SCHEMA_HEADER)
        if raw is None or (self._packing.may_be_empty and not raw and not schema_header):
            return EMPTY
        if self._packing.is_from_connect:
            self.decoder.check_size(raw, THE_RECORD)
            content = connect.unwrap_usual(raw) or connect.unwrap(
                self.decoder.read_value(raw, self.topic, schema_header)
            )
            self.decoder.check_size(content.text, THE_RECORD)
        else:
            content = self.decoder.read_value(raw, self.topic, schema_header)
        return content.opened() if self._packing.may_be_string else content

    def _read_text(self, raw: bytes | None, part: str = "value", schema_header: bytes | None = None) -> Content:
        """A header's schema is registered under the subject of the topic's values."""
        if raw is None:
            return NULL
        text = self.decoder.read_text(raw, f"{self.topic}-{part}", schema_header)
        return connect.unwrap_text(text) if self._packing.is_from_connect else text
