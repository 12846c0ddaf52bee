"""Avro, decoded by fastavro.

The library has no limits of its own, but calls a function for each value of a logical type. So a schema is rewritten
with a logical type of ours wherever a value must be converted, or counted against the frame's budget.
"""

import io
import json
import struct
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from typing import Any
from uuid import UUID

import fastavro
from fastavro.read import LOGICAL_READERS

from app.wire.records.schemas import values
from app.wire.records.schemas.registry import Schema
from app.wire.records.schemas.values import Budget

Convert = Callable[[Any], Any]

_OURS = "hooklane"
_ENTRY = "hooklane entry"
"""A first field of each record, which takes no bytes. No real field's name holds a space."""
_FREE_VALUES, _VALUES_FOR_A_BYTE = 2000, 64
_NANOSECONDS_IN = {"millis": 10**6, "micros": 10**3, "nanos": 1}
_TIMES = {
    "timestamp": values.show_timestamp,
    "local-timestamp": values.show_local_timestamp,
    "time": values.show_time_of_day,
}
_DEBEZIUM_TYPES = {
    "io.debezium.time.Date": "date",
    "io.debezium.time.Time": "time-millis",
    "io.debezium.time.MicroTime": "time-micros",
    "io.debezium.time.NanoTime": "time-nanos",
    "io.debezium.time.Timestamp": "timestamp-millis",
    "io.debezium.time.MicroTimestamp": "timestamp-micros",
    "io.debezium.time.NanoTimestamp": "timestamp-nanos",
}
_DEBEZIUM_DECIMAL = "io.debezium.data.VariableScaleDecimal"
_PLAIN: dict[str, Convert] = {
    "bytes": values.show_bytes,
    "fixed": values.show_bytes,
    "float": values.show_float,
    "double": values.show_double,
    "enum": str,
}

_budget: ContextVar[Budget] = ContextVar("budget")


def _convert(value: Any, schema: Any, _: Any) -> Any:
    return schema["convert"](value)


LOGICAL_READERS.update({f"{kind}-{_OURS}": _convert for kind in (*_PLAIN, "null", "int", "long", "record")})


def _with(convert: Convert, schema: dict[str, Any]) -> dict[str, Any]:
    return {**schema, "logicalType": _OURS, "convert": convert}


def _count(convert: Convert, value: Any) -> Any:
    shown = convert(value)
    _budget.get().spend(1 if shown is None or isinstance(shown, float) else len(shown) + 1)
    return shown


def _enter_record(size: int, _: None) -> None:
    _budget.get().enter(size)


def _leave_record(record: dict[str, Any]) -> Any:
    _budget.get().leave()
    del record[_ENTRY]
    return record


def _leave_decimal(record: dict[str, Any]) -> Any:
    _budget.get().leave()
    return _count(lambda unscaled: values.show_decimal(unscaled, record["scale"]), record["value"])


def _show_duration(raw: bytes) -> str:
    months, days, milliseconds = struct.unpack("<III", raw)
    return f"P{months}M{days}DT{milliseconds // 1000}.{milliseconds % 1000:03}S"


def _find_conversion(schema: dict[str, Any]) -> Convert | None:
    """A logical type that is unknown, or on the wrong type, is ignored, as the specification asks."""
    kind = schema["type"]
    logical = str(schema.get("logicalType") or _DEBEZIUM_TYPES.get(schema.get("connect.name", "")))
    time, _, unit = logical.rpartition("-")
    if kind in ("int", "long") and time in _TIMES and unit in _NANOSECONDS_IN:
        return lambda count: _TIMES[time](count * _NANOSECONDS_IN[unit])
    if kind == "int" and logical == "date":
        return values.show_date
    if kind in ("bytes", "fixed") and logical == "decimal":
        return partial(values.show_decimal, scale=int(schema.get("scale", 0)))
    if kind == "fixed" and (logical, schema["size"]) == ("uuid", 16):
        return lambda raw: str(UUID(bytes=raw))
    if kind == "fixed" and (logical, schema["size"]) == ("duration", 12):
        return _show_duration
    return _PLAIN.get(kind)


def _rewrite_record(schema: dict[str, Any]) -> dict[str, Any]:
    is_decimal = schema.get("connect.name") == _DEBEZIUM_DECIMAL
    # Without defaults: only a reader's schema needs them, and the library refuses many that Java allows.
    fields = [
        {"name": field["name"], "type": field["type"] if is_decimal else _rewrite(field["type"])}
        for field in schema["fields"]
    ]
    size = 0 if is_decimal else len("{}") + sum(len(field["name"]) + len('"":') for field in fields)
    entry = {"name": _ENTRY, "type": _with(partial(_enter_record, size), {"type": "null"})}
    record = {**schema, "type": "record", "fields": [entry, *fields]}
    return _with(_leave_decimal if is_decimal else _leave_record, record)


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
    return _with(partial(_count, convert), schema) if convert else kind


def compile_schema(schema: Schema) -> Callable[[bytes, Budget], Any]:
    named: dict[str, Any] = {}
    for text in schema.references.values():
        fastavro.parse_schema(_rewrite(json.loads(text)), named)
    # Only a record remembers that it was parsed, and the types that it imports.
    field = {"name": "value", "type": _rewrite(json.loads(schema.text))}
    holder = fastavro.parse_schema({"type": "record", "name": "HooklaneHolder", "fields": [field]}, named)

    def decode(body: bytes, budget: Budget) -> Any:
        # Some values take no bytes, and a tiny frame of them is not to cost as much as the largest event.
        budget.values_left = _FREE_VALUES + _VALUES_FOR_A_BYTE * len(body)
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
