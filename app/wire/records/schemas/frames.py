"""Telling a frame from plain JSON or text, and decoding it.

A frame is a zero byte and a schema's id in four, or a one and its GUID in sixteen, before the encoded value. A
producer may put that prefix in a header instead.
"""

import importlib
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from app.foundation.logs import first_line
from app.wire.records.content import Content, parse, write
from app.wire.records.outcomes import Fault, Unusable
from app.wire.records.schemas.registry import Schema, SchemaId, Schemas, UnknownSchema
from app.wire.records.schemas.values import Budget, OverBudget

KEY_SCHEMA_HEADER = "__key_schema_id"
VALUE_SCHEMA_HEADER = "__value_schema_id"

_BY_ID, _BY_GUID = b"\x00", b"\x01"
_ID_END, _GUID_END = 5, 17
_KINDS = {"AVRO": "Avro", "PROTOBUF": "Protobuf"}
"""Each has a module here, of its name in lower case."""

Decode = Callable[[bytes, Budget], Any]


class _Frame(NamedTuple):
    schema_id: SchemaId
    body: bytes


def _split(raw: bytes) -> _Frame | None:
    # No schema has the id 0, and a small number written in eight bytes begins so.
    if raw.startswith(_BY_ID) and len(raw) >= _ID_END and any(raw[1:_ID_END]):
        return _Frame(int.from_bytes(raw[1:_ID_END]), raw[_ID_END:])
    return None


def _find_frame(raw: bytes, schema_header: bytes | None) -> _Frame | None:
    if not schema_header:
        return _split(raw)
    # For Protobuf, the header goes on to say which message it is.
    if schema_header.startswith(_BY_GUID) and len(schema_header) >= _GUID_END:
        return _Frame(UUID(bytes=schema_header[1:_GUID_END]), schema_header[_GUID_END:] + raw)
    return _split(schema_header + raw)


@lru_cache(maxsize=500)
def _compile(schema: Schema) -> Decode | str:
    """Or why it cannot be, which is as worth remembering."""
    if schema.kind not in _KINDS:
        return "Hooklane reads Avro, Protobuf and JSON Schema"
    # Imported now, so that a process which meets no frame does not hold the libraries.
    module = importlib.import_module(f"{__package__}.{schema.kind.lower()}")
    try:
        decode: Decode = module.compile_schema(schema)
    except Exception as error:
        return f"{first_line(error)} ({type(error).__name__})"
    return decode


class Decoder:
    def __init__(self, max_bytes: int, schemas: Schemas | None) -> None:
        self._max_bytes, self._schemas = max_bytes, schemas

    def check_size(self, raw: bytes, subject: str) -> None:
        if len(raw) > self._max_bytes:
            detail = f"{subject} is {len(raw)} bytes, and WEBHOOK_MAX_EVENT_BYTES is {self._max_bytes}."
            raise Unusable(Fault.TOO_LARGE, detail)

    def read_value(self, raw: bytes, schema_header: bytes | None = None, subject: str = "It") -> Content:
        self.check_size(raw, subject)
        frame = _find_frame(raw, schema_header)
        return parse(raw, subject) if frame is None else self._decode(frame)

    def read_text(self, raw: bytes, schema_header: bytes | None = None) -> Any:
        """A key or a header. Any bytes may look like a frame, so what cannot be decoded is text too."""
        if (frame := _find_frame(raw, schema_header)) and len(raw) <= self._max_bytes:
            with suppress(Unusable):
                return self._decode(frame).value
        return raw.decode(errors="backslashreplace")

    def _decode(self, frame: _Frame) -> Content:
        # An Avro string's length may read as white space or a quote, so only a registry can tell those apart.
        if frame.body.startswith(b"{") or (self._schemas is None and frame.body.lstrip().startswith((b"{", b'"'))):
            with suppress(Unusable):
                return parse(frame.body)
        schema = self._find_schema(frame.schema_id)
        if schema.kind == "JSON":
            return parse(frame.body, f"What follows its frame for JSON Schema {frame.schema_id}")
        name = f"{_KINDS.get(schema.kind, schema.kind)} schema {frame.schema_id}"
        decode = _compile(schema)
        if isinstance(decode, str):
            raise Unusable(Fault.UNDECODABLE, f"Its {name} cannot be used: {decode}.")
        try:
            value = decode(frame.body, Budget(self._max_bytes))
        except OverBudget as error:
            raise Unusable(Fault.TOO_LARGE, f"Decoded by {name}, it is {error}.") from None
        except Exception as error:
            # The libraries have no one error for damaged input.
            raise Unusable(Fault.UNDECODABLE, f"It does not fit its {name}: {first_line(error)}.") from None
        text = write(value)
        self.check_size(text, f"Decoded by {name}, it")
        return parse(text)

    def _find_schema(self, schema_id: SchemaId) -> Schema:
        preface = f"It is framed as Avro, Protobuf or JSON Schema, with the schema {schema_id}"
        if self._schemas is None:
            raise Unusable(Fault.UNDECODABLE, f"{preface}, and SCHEMA_REGISTRY_URL is not set.")
        try:
            return self._schemas(schema_id)
        except UnknownSchema as error:
            raise Unusable(Fault.UNDECODABLE, f"{preface}, and {error}.") from None
