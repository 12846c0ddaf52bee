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
from app.foundation.phrases import Phrase
from app.wire.records.content import THE_RECORD, Content, parse
from app.wire.records.outcomes import Fault, Unusable
from app.wire.records.schemas.budget import Budget, OverBudget
from app.wire.records.schemas.decoded import Decoded
from app.wire.records.schemas.foreign_frames import name_foreign_frame
from app.wire.records.schemas.registry import Schema, SchemaId, Schemas, UnknownSchema
from app.wire.records.schemas.values import write_shown

KEY_SCHEMA_HEADER = "__key_schema_id"
VALUE_SCHEMA_HEADER = "__value_schema_id"

_BY_ID, _BY_GUID = b"\x00", b"\x01"
_ID_END, _GUID_END = 5, 17
_KINDS = {"AVRO": "Avro", "PROTOBUF": "Protobuf"}
"""Each kind has a module in this package, named as the kind in lower case."""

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
    """For a schema that cannot be used, the result is the reason, which is cached too."""
    if schema.kind not in _KINDS:
        return "Hooklane reads Avro, Protobuf and JSON Schema"
    # The import is late, so that a process which reads no frame does not load the libraries.
    module = importlib.import_module(f"{__package__}.{schema.kind.lower()}")
    try:
        decode: Decode = module.compile_schema(schema)
    except Exception as error:
        return f"{first_line(error)} ({type(error).__name__})"
    return decode


def _parse_unframed(raw: bytes, what: Phrase) -> Content:
    try:
        return parse(raw, what)
    except Unusable:
        if encoding := name_foreign_frame(raw):
            raise Unusable(Fault.UNDECODABLE, Phrase("frame_foreign", what=what, encoding=encoding)) from None
        raise


def _name_schema(schema: Schema, frame: _Frame) -> Phrase:
    return Phrase("frame_schema", kind=_KINDS.get(schema.kind, schema.kind), id=str(frame.schema_id))


class Decoder:
    def __init__(self, max_bytes: int, schemas: Schemas | None) -> None:
        self._max_bytes, self._schemas = max_bytes, schemas

    def check_size(self, raw: bytes, what: Phrase) -> None:
        if len(raw) > self._max_bytes:
            detail = Phrase("record_too_large", what=what, size=len(raw), max_bytes=self._max_bytes)
            raise Unusable(Fault.TOO_LARGE, detail)

    def read_value(
        self, raw: bytes, topic: str, schema_header: bytes | None = None, what: Phrase = THE_RECORD
    ) -> Content:
        self.check_size(raw, what)
        frame = _find_frame(raw, schema_header)
        if frame is None:
            return _parse_unframed(raw, what)
        try:
            schema = self._find_schema(frame, f"{topic}-value")
        except Unusable:
            if content := self._read_as_json(frame):
                return content
            raise
        if schema.encrypting_rule is not None:
            detail = Phrase("frame_encrypted", schema=_name_schema(schema, frame), rule=schema.encrypting_rule)
            raise Unusable(Fault.UNDECODABLE, detail)
        return self._decode(frame, schema)

    def read_text(self, raw: bytes, subject: str, schema_header: bytes | None = None) -> Content:
        """Read a key or a header. Any bytes may look like a frame, so what cannot be decoded is text too."""
        if (frame := _find_frame(raw, schema_header)) and len(raw) <= self._max_bytes:
            with suppress(Unusable):
                return self._read_as_json(frame) or self._decode(frame, self._find_schema(frame, subject))
        return Content(raw.decode(errors="backslashreplace"), raw)

    def _read_as_json(self, frame: _Frame) -> Content | None:
        # An Avro string's length may read as white space or a quote, so only a registry can tell those apart.
        if frame.body.startswith(b"{") or (self._schemas is None and frame.body.lstrip().startswith((b"{", b'"'))):
            with suppress(Unusable):
                return parse(frame.body)
        return None

    def _decode(self, frame: _Frame, schema: Schema) -> Content:
        if schema.kind == "JSON":
            return parse(frame.body, Phrase("frame_body", id=str(frame.schema_id)))
        decode = _compile(schema)
        if isinstance(decode, str):
            detail = Phrase("frame_schema_unusable", schema=_name_schema(schema, frame), cause=decode)
            raise Unusable(Fault.UNDECODABLE, detail)
        try:
            value = decode(frame.body, Budget(self._max_bytes))
        except OverBudget as error:
            detail = Phrase("frame_over_budget", schema=_name_schema(schema, frame), excess=error.phrase)
            raise Unusable(Fault.TOO_LARGE, detail) from None
        except Exception as error:
            # The libraries have no one error for damaged input.
            detail = Phrase("frame_unfit", schema=_name_schema(schema, frame), quote=first_line(error))
            raise Unusable(Fault.UNDECODABLE, detail) from None
        text = write_shown(value)
        if len(text) > self._max_bytes:
            self.check_size(text, Phrase("frame_decoded", schema=_name_schema(schema, frame)))
        return parse(text, origin=Decoded(value))

    def _find_schema(self, frame: _Frame, subject: str) -> Schema:
        try:
            if self._schemas is None:
                raise UnknownSchema(Phrase("registry_not_set"))
            return self._schemas(frame.schema_id, subject)
        except UnknownSchema as error:
            detail = Phrase("frame_schema_unknown", id=str(frame.schema_id), cause=error.phrase)
            raise Unusable(Fault.UNDECODABLE, detail) from None
