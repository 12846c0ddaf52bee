"""A record as paths and formats see it. Each part is decoded when it is first asked for."""

from collections.abc import Callable
from typing import Any

from app.wire.records import connect
from app.wire.records.content import Content
from app.wire.records.record import Record
from app.wire.records.schemas.frames import KEY_SCHEMA_HEADER, VALUE_SCHEMA_HEADER, Decoder

PARTS = ("topic", "key", "headers", "value")

_UNREAD: Any = object()


class Message:
    __slots__ = ("_content", "_headers", "_is_from_connect", "_key", "_open", "decoder", "record", "topic")

    def __init__(
        self, record: Record, decoder: Decoder, is_from_connect: bool, open: Callable[[Content], Content] | None
    ) -> None:
        self.record, self.topic, self.decoder = record, record.topic, decoder
        self._is_from_connect, self._open = is_from_connect, open
        self._content: Content | None = None
        self._headers: dict[str, Any] | None = None
        self._key = _UNREAD

    @property
    def content(self) -> Content:
        if self._content is None:
            content = self.decoder.read_value(self.record.value or b"", self._raw_header(VALUE_SCHEMA_HEADER))
            if self._is_from_connect:
                content = connect.unwrap(content)
            self._content = self._open(content) if self._open else content
        return self._content

    @property
    def value(self) -> Any:
        return self.content.value

    @property
    def key(self) -> Any:
        if self._key is _UNREAD:
            self._key = self._read_text(self.record.key, self._raw_header(KEY_SCHEMA_HEADER))
        return self._key

    @property
    def headers(self) -> dict[str, Any]:
        """Of several with one name the last counts, as in Kafka's own client."""
        if self._headers is None:
            self._headers = {name: self._read_text(raw) for name, raw in self.record.headers}
        return self._headers

    def header(self, *names: str) -> Any:
        """The first of `names`, given in lower case, that the record has in any case."""
        for wanted in names:
            if raw := self._raw_header(wanted):
                return self._read_text(raw)
        return None

    def _raw_header(self, wanted: str) -> bytes | None:
        for name, raw in reversed(self.record.headers):
            if name.lower() == wanted:
                return raw
        return None

    def _read_text(self, raw: bytes | None, schema_header: bytes | None = None) -> Any:
        if raw is None:
            return None
        text = self.decoder.read_text(raw, schema_header)
        return connect.unwrap_text(text) if self._is_from_connect else text
