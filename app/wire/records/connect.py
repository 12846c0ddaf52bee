"""The wrapper that Kafka Connect's JSON converter puts around a value, a key or a header.

The wrapper's schema says which numbers are times and which strings are decimals. These are converted as in Avro.
"""

import base64
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from app.foundation.logs import first_line
from app.foundation.phrases import Phrase
from app.wire.records.content import Content, parse, split_members, text_of_members
from app.wire.records.outcomes import Fault, Unusable
from app.wire.records.schemas import logical_types, values

Convert = Callable[[Any], Any]

USUAL_START = b'{"schema":{'

_WRAPPER = {"schema", "payload"}
_DECIMAL = "org.apache.kafka.connect.data.Decimal"


def _fields_of(schema: Any) -> dict[str, dict[str, Any]]:
    fields = schema.get("fields") if isinstance(schema, dict) else None
    if not isinstance(fields, list):
        return {}
    return {field["field"]: field for field in fields if isinstance(field, dict) and type(field.get("field")) is str}


def _only_for(kind: type, convert: Convert) -> Convert:
    """Anything else passes unchanged: null, or a decimal that `decimal.format=NUMERIC` has made a number."""
    return lambda value: convert(value) if type(value) is kind else value


def _read_decimal(encoded: str, scale: Any) -> Any:
    return values.show_decimal(base64.b64decode(encoded, validate=True), int(scale))


def _struct_conversion(schema: dict[str, Any]) -> Convert | None:
    conversions = {name: convert for name, field in _fields_of(schema).items() if (convert := _conversion(field))}

    def convert_struct(struct: dict[str, Any]) -> dict[str, Any]:
        return struct | {name: convert(struct[name]) for name, convert in conversions.items() if name in struct}

    return _only_for(dict, convert_struct) if conversions else None


def _map_conversion(schema: dict[str, Any]) -> Convert | None:
    conversions = _conversion(schema.get("keys")), _conversion(schema.get("values"))
    convert_key, convert_value = (convert or (lambda value: value) for convert in conversions)

    def convert_map(entries: Any) -> Any:
        if isinstance(entries, list):  # A map whose keys are not strings is written as pairs.
            return [[convert_key(key), convert_value(value)] for key, value in entries]
        return entries and {key: convert_value(value) for key, value in entries.items()}

    return convert_map if any(conversions) else None


def _conversion(schema: Any) -> Convert | None:
    """None means that the schema has no logical type in it."""
    if not isinstance(schema, dict):
        return None
    kind, name = schema.get("type"), str(schema.get("name"))
    if name == _DECIMAL:
        return _only_for(str, lambda encoded: _read_decimal(encoded, schema["parameters"]["scale"]))
    if name == logical_types.VARIABLE_SCALE_DECIMAL:
        return _only_for(dict, lambda number: _read_decimal(number["value"], number["scale"]))
    if show_time := logical_types.CONNECT_TIMES.get(name):
        return _only_for(int, show_time)
    if kind == "array" and (convert_item := _conversion(schema.get("items"))):
        return _only_for(list, lambda items: [convert_item(item) for item in items])
    return _map_conversion(schema) if kind == "map" else _struct_conversion(schema)


class _Schema(NamedTuple):
    parsed: dict[str, Any]
    convert: Convert | None


@lru_cache(maxsize=256)
def _compile(text: bytes) -> _Schema:
    """Every record repeats its schema, which is many times the size of its payload."""
    parsed = parse(text).value
    return _Schema(parsed, _conversion(parsed))


class _Wrapped(NamedTuple):
    schema: dict[str, Any]
    payload: Any
    """The payload as the converter wrote it."""

    def names(self) -> dict[str, Any]:
        return {"name": self.schema.get("name"), "fields": {}}

    def identity(self, shown: Content) -> Any:
        return self.payload

    def fields_at_default(self, member: str) -> set[str]:
        fields, struct = _fields_of(_fields_of(self.schema).get(member)), self.payload[member]
        return {name for name, field in fields.items() if "default" in field and field["default"] == struct.get(name)}


def _read_payload(schema_text: bytes, payload_text: bytes) -> Content:
    payload = parse(payload_text)
    if schema_text == b"null":
        return payload
    schema = _compile(schema_text)
    origin = _Wrapped(schema.parsed, payload.value)
    if schema.convert is None:
        return Content(payload.value, payload.text, origin)
    try:
        converted = values.write_shown(schema.convert(payload.value))
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise Unusable(Fault.UNDECODABLE, Phrase("record_unfit_for_connect_schema", quote=first_line(error))) from None
    return parse(converted, origin=origin)


def unwrap_usual(raw: bytes) -> Content | None:
    """The payload, if the wrapper is spelt as Connect spells it. This is quick, as a known schema is not parsed."""
    if not raw.startswith(USUAL_START):
        return None
    try:
        members = split_members(raw)
    except (ValueError, RecursionError):
        return None
    return _read_payload(bytes(members["schema"]), bytes(members["payload"])) if members.keys() == _WRAPPER else None


def unwrap(content: Content) -> Content:
    """Content without a wrapper stays as it is."""
    value = content.value
    if not (isinstance(value, dict) and value.keys() == _WRAPPER and isinstance(value["schema"], dict | None)):
        return content
    members = text_of_members(content.text)
    return _read_payload(members["schema"], members["payload"])


def unwrap_text(content: Content) -> Content:
    """Read a key or a header, which another converter may have written as plain text."""
    if isinstance(content.value, str) and content.value.startswith(("{", '"')):
        raw = content.value.encode(errors="surrogatepass")
        try:
            return unwrap_usual(raw) or unwrap(parse(raw))
        except Unusable:
            return content
    return content
