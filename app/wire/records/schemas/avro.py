"""Avro, decoded by fastavro.

The library has no limits of its own, but calls a function for each value of a logical type. So a schema is rewritten
with a logical type of ours wherever a value must be converted, or counted against the frame's budget.

`LOGICAL_READERS` is the library's documented way to add a type, and ours have names that no other schema uses. That it
also serves records and nulls, and passes on our members of a schema, is not documented. So `setup.cfg` caps the
library's version, and `tests/wire/records/test_avro.py` fails if that changes.
"""

import io
import json
import struct
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from typing import Any
from uuid import UUID

import fastavro
from fastavro.read import LOGICAL_READERS

from app.wire.records.schemas import logical_types, values
from app.wire.records.schemas.budget import Budget
from app.wire.records.schemas.registry import Schema
from app.wire.records.schemas.values import NamedRecord

Convert = Callable[[Any], Any]

_CONVERTED, _NESTED = "hooklane-converted", "hooklane-nested"
_ENTRY = "hooklane entry"
"""This field is put first in each record, and takes no bytes. No real field's name holds a space."""
_FREE_SLOTS = 10_000
_SLOTS_FOR_A_BYTE = 256
_SLOTS_OF_A_RECORD = 12
_BIG_DECIMAL = fastavro.parse_schema(
    {
        "type": "record",
        "name": "BigDecimal",
        "fields": [{"name": "unscaled", "type": "bytes"}, {"name": "scale", "type": "int"}],
    }
)
"""This is what the bytes of a `big-decimal` hold."""
_PLAIN: dict[str, Convert] = {
    "bytes": values.show_bytes,
    "fixed": values.show_bytes,
    "float": values.show_float,
    "double": values.show_double,
    "enum": str,
}

_budget: ContextVar[Budget] = ContextVar("budget")


def _convert(value: Any, schema: Any, _: Any) -> Any:
    shown = schema["convert"](value)
    budget = _budget.get()
    budget.spend(1 if shown is None or type(shown) is float else len(shown) + 1)
    if not value:  # Only an empty value can have taken no bytes.
        budget.reserve(1)
    return shown


def _enter_record(_: None, schema: Any, __: Any) -> None:
    _budget.get().enter(schema["cost"], _SLOTS_OF_A_RECORD)


def _leave_record(record: dict[str, Any], schema: Any, _: Any) -> Any:
    _budget.get().leave()
    del record[_ENTRY]
    if "convert" in schema:
        return _convert(record, schema, None)
    named = NamedRecord(record)
    named.name, named.defaults = schema["name"], schema["defaults"]
    return named


LOGICAL_READERS.update({f"{kind}-{_CONVERTED}": _convert for kind in (*_PLAIN, "null", "int", "long")})
LOGICAL_READERS.update({f"null-{_NESTED}": _enter_record, f"record-{_NESTED}": _leave_record})


def _show_duration(raw: bytes) -> str:
    months, days, milliseconds = struct.unpack("<III", raw)
    return f"P{months}M{days}DT{milliseconds // 1000}.{milliseconds % 1000:03}S"


def _show_big_decimal(raw: bytes) -> Any:
    number: Any = fastavro.schemaless_reader(io.BytesIO(raw), _BIG_DECIMAL)
    return values.show_decimal(number["unscaled"], number["scale"])


def _find_conversion(schema: dict[str, Any]) -> Convert | None:
    """A logical type that is unknown, or on the wrong type, is ignored, as the specification asks."""
    kind, logical = schema["type"], str(schema.get("logicalType"))
    if kind in ("int", "long"):
        return logical_types.CONNECT_TIMES.get(str(schema.get("connect.name"))) or logical_types.AVRO_TIMES.get(logical)
    if kind == "bytes" and logical == "big-decimal":
        return _show_big_decimal
    if kind in ("bytes", "fixed") and logical == "decimal":
        return partial(values.show_decimal, scale=int(schema.get("scale", 0)))
    if kind == "fixed" and (logical, schema["size"]) == ("uuid", 16):
        return lambda raw: str(UUID(bytes=raw))
    if kind == "fixed" and (logical, schema["size"]) == ("duration", 12):
        return _show_duration
    return _PLAIN.get(kind)


def _show_default(default: Any, schema: Any) -> Any:
    schema = schema[0] if isinstance(schema, list) else schema  # A union's default is of its first branch.
    schema = {"type": schema} if isinstance(schema, str) else schema
    if schema["type"] in ("bytes", "fixed"):
        default = default.encode("latin-1")
    convert = _find_conversion(schema)
    return convert(default) if convert else default


def _find_defaults(fields: list[dict[str, Any]]) -> dict[str, Any]:
    defaults = {}
    for field in fields:
        if field.get("default") is not None:
            with suppress(Exception):  # Java allows a default that does not fit its type.
                defaults[field["name"]] = _show_default(field["default"], field["type"])
    return defaults


def _rewrite_record(schema: dict[str, Any]) -> dict[str, Any]:
    record: dict[str, Any] = {name: schema[name] for name in ("name", "namespace") if name in schema}
    if schema.get("connect.name") == logical_types.VARIABLE_SCALE_DECIMAL:
        fields, cost = [{"name": field["name"], "type": field["type"]} for field in schema["fields"]], 0
        record["convert"] = lambda number: values.show_decimal(number["value"], number["scale"])
    else:
        # Defaults are left out: only a reader's schema needs them, and the library refuses many that Java allows.
        fields = [{"name": field["name"], "type": _rewrite(field["type"])} for field in schema["fields"]]
        cost = len("{}") + sum(len(field["name"]) + len('"":') for field in fields)
        record["defaults"] = _find_defaults(schema["fields"])
    entry = {"name": _ENTRY, "type": {"type": "null", "logicalType": _NESTED, "cost": cost}}
    return record | {"type": "record", "logicalType": _NESTED, "fields": [entry, *fields]}


def _rewrite(schema: Any) -> Any:
    if isinstance(schema, list):
        return [branch if branch == "null" else _rewrite(branch) for branch in schema]
    if isinstance(schema, str):
        schema = {"type": schema}
    kind = schema["type"]
    if not isinstance(kind, str):
        return _rewrite(kind)
    if kind in ("record", "error"):
        return _rewrite_record(schema)
    if kind == "array":
        return {"type": kind, "items": _rewrite(schema["items"])}
    if kind == "map":
        return {"type": kind, "values": _rewrite(schema["values"])}
    convert = (lambda _: None) if kind == "null" else _find_conversion(schema)
    return schema | {"logicalType": _CONVERTED, "convert": convert} if convert else kind


def compile_schema(schema: Schema) -> Callable[[bytes, Budget], Any]:
    named: dict[str, Any] = {}
    for text in schema.references.values():
        fastavro.parse_schema(_rewrite(json.loads(text)), named)
    # Only a record remembers that it was parsed, and the types that it imports.
    field = {"name": "value", "type": _rewrite(json.loads(schema.text))}
    holder = fastavro.parse_schema({"type": "record", "name": "HooklaneHolder", "fields": [field]}, named)

    def decode(body: bytes, budget: Budget) -> Any:
        # Some values take no bytes, and a tiny frame of them must not cost as much as the largest event.
        budget.slots_left = min(budget.slots_left, _FREE_SLOTS + _SLOTS_FOR_A_BYTE * len(body))
        _budget.set(budget)
        stream = io.BytesIO(body)
        try:
            held: Any = fastavro.schemaless_reader(stream, holder)
        except EOFError:
            raise ValueError("it ends too soon") from None
        if stream.tell() < len(body):
            raise ValueError(f"{len(body) - stream.tell()} bytes are left over")
        return held["value"]

    return decode
