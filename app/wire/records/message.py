"""A record as paths and formats see it. Each part is decoded when it is first asked for."""

import copy
from typing import Any, NamedTuple, TypeGuard

from app.wire.records import connect
from app.wire.records.content import EMPTY, NULL, THE_RECORD, Content, parse, write
from app.wire.records.record import Record
from app.wire.records.schemas.frames import KEY_SCHEMA_HEADER, VALUE_SCHEMA_HEADER, Decoder

PARTS = ("topic", "key", "headers", "value", "schema")

_STARTS_OF_MORE_THAN_TEXT = (b"\x00", b"{", b'"')
"""A frame begins with the first of these, and what Kafka Connect writes as JSON with one of the others."""


def _is_plain_text(raw: bytes | None) -> TypeGuard[bytes]:
    return raw is not None and not raw.startswith(_STARTS_OF_MORE_THAN_TEXT)


class Packing(NamedTuple):
    """How a format's producers wrap a record. The wrapping is removed before any path sees the record."""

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
        if self._key is None and KEY_SCHEMA_HEADER not in self._raw_headers and _is_plain_text(self.record.key):
            return self.record.key.decode(errors="backslashreplace")
        return self.key_content.value

    @property
    def headers(self) -> dict[str, Any]:
        """Of several headers with one name the last counts, as in Kafka's own client."""
        if self._headers is None:
            self._headers = {name: self._read_header(raw) for name, raw in self.record.headers}
        return self._headers

    def header(self, *names: str) -> Any:
        """Return the first of these headers that the record has, in any letter case. `names` are in lower case."""
        for wanted in names:
            if raw := self._raw_headers.get(wanted):
                return self._read_header(raw)
        return None

    def with_value(self, value: Any) -> "Message":
        """Return a copy of this message with another value."""
        other = copy.copy(self)
        other._content = Content(value, write(value))
        return other

    def _read_content(self) -> Content:
        raw, schema_header = self.record.value, self._raw_headers.get(VALUE_SCHEMA_HEADER)
        if raw is None or (self._packing.may_be_empty and not raw and not schema_header):
            return EMPTY
        if self._packing.is_from_connect:
            content = self._read_from_connect(raw, schema_header)
        else:
            content = self.decoder.read_value(raw, self.topic, schema_header)
        return content.opened() if self._packing.may_be_string else content

    def _read_from_connect(self, raw: bytes, schema_header: bytes | None) -> Content:
        if not raw.startswith(connect.USUAL_START):
            return connect.unwrap(self.decoder.read_value(raw, self.topic, schema_header))
        self.decoder.check_size(raw, THE_RECORD)
        content = connect.unwrap_usual(raw) or parse(raw)
        self.decoder.check_size(content.text, THE_RECORD)  # A converted value may be longer.
        return content

    def _read_header(self, raw: bytes | None) -> Any:
        if _is_plain_text(raw):
            return raw.decode(errors="backslashreplace")
        # A header's schema is registered under the subject of the topic's values.
        return self._read_text(raw, "value").value

    def _read_text(self, raw: bytes | None, part: str, schema_header: bytes | None = None) -> Content:
        if raw is None:
            return NULL
        text = self.decoder.read_text(raw, f"{self.topic}-{part}", schema_header)
        return connect.unwrap_text(text) if self._packing.is_from_connect else text
