"""Protobuf, decoded by Google's library.

Its own JSON has no limit on size, quotes 64-bit numbers and knows no decimals, so a message is written out here, to
give what the same event would in Avro.
"""

import io
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message_factory import GetMessageClass

from app.foundation.jsontext import MAX_DEPTH
from app.wire.records.schemas import values
from app.wire.records.schemas.budget import Budget
from app.wire.records.schemas.protobuf_files import load_file
from app.wire.records.schemas.protobuf_size import max_slots_for_a_byte, weigh
from app.wire.records.schemas.registry import Schema
from app.wire.records.schemas.values import NANOSECONDS, NamedRecord

_MAX_INDEX_BITS = 35
_SCALARS: dict[int, Callable[[Any], Any]] = {
    FieldDescriptor.TYPE_BYTES: values.show_bytes,
    FieldDescriptor.TYPE_FLOAT: values.show_float,
    FieldDescriptor.TYPE_DOUBLE: values.show_double,
}
_AS_ONE_VALUE: dict[str, Callable[[Any], Any]] = {
    "confluent.type.Decimal": lambda number: values.show_decimal(number.value, number.scale),
    "google.type.Decimal": lambda number: number.value,
    "google.type.Date": lambda day: f"{day.year:04}-{day.month:02}-{day.day:02}",
    "google.type.TimeOfDay": lambda time: values.show_time(
        (time.hours * 3600 + time.minutes * 60 + time.seconds) * NANOSECONDS + time.nanos
    ),
    "google.protobuf.Timestamp": lambda time: values.show_timestamp(time.seconds * NANOSECONDS + time.nanos),
    "google.protobuf.Duration": json_format.MessageToDict,
    "google.protobuf.FieldMask": json_format.MessageToDict,
}
_FILES_OF_WRAPPERS = ("google/protobuf/wrappers.proto", "google/protobuf/struct.proto")
"""Each message in these files stands for its one field."""


def _show_one(field: Any, value: Any, budget: Budget) -> Any:
    if field.message_type:
        return _show_message(value, budget)
    if field.enum_type and (known := field.enum_type.values_by_number.get(value)):
        budget.spend(len(known.name))
        return known.name
    show = _SCALARS.get(field.type)
    return show(value) if show else value


def _show_field(field: Any, value: Any, budget: Budget) -> Any:
    if not field.is_repeated:
        return _show_one(field, value, budget)
    budget.spend(len(value))
    if field.message_type and field.message_type.GetOptions().map_entry:
        item = field.message_type.fields_by_name["value"]
        # The keys are sorted, as the library's order differs between processes, and a repeat is known by its bytes.
        return {_show_key(key): _show_one(item, value[key], budget) for key in sorted(value)}
    return [_show_one(field, item, budget) for item in value]


def _show_key(key: object) -> str:
    return str(key).lower() if isinstance(key, bool) else str(key)


def _show_any(packed: Any, budget: Budget) -> Any:
    try:
        descriptor = packed.DESCRIPTOR.file.pool.FindMessageTypeByName(packed.TypeName())
    except KeyError:
        return {"@type": packed.type_url, "value": values.show_bytes(packed.value)}
    weigh(descriptor, packed.value, budget)
    shown = _show_message(GetMessageClass(descriptor).FromString(packed.value), budget)
    return {"@type": packed.type_url, **(shown if isinstance(shown, dict) else {"value": shown})}


def _show_wrapped(message: Any, budget: Budget) -> Any:
    for field in message.DESCRIPTOR.fields:
        if field.name != "null_value" and (not field.has_presence or message.HasField(field.name)):
            shown = _show_field(field, getattr(message, field.name), budget)
            # A Struct has only doubles, and an id in it must not become 7.0.
            return int(shown) if isinstance(shown, float) and shown.is_integer() and abs(shown) < 2**53 else shown
    return None


def _show_fields(message: Any, budget: Budget) -> NamedRecord:
    shown = NamedRecord()
    shown.name, shown.defaults = message.DESCRIPTOR.full_name, None
    for field in message.DESCRIPTOR.fields:
        name = field.name
        if not field.has_presence or message.HasField(name):
            budget.spend(len(name) + len('"":'))
            shown[name] = _show_field(field, getattr(message, name), budget)
    return shown


def _show_message(message: Any, budget: Budget) -> Any:
    descriptor = message.DESCRIPTOR
    budget.enter(1)
    if show := _AS_ONE_VALUE.get(descriptor.full_name):
        shown = show(message)
        budget.spend(len(shown))
    elif descriptor.full_name == "google.protobuf.Any":
        shown = _show_any(message, budget)
    elif descriptor.file.name in _FILES_OF_WRAPPERS:
        shown = _show_wrapped(message, budget)
    else:
        shown = _show_fields(message, budget)
    budget.leave()
    return shown


def _read_index(stream: io.BytesIO) -> int:
    """Read a zigzag varint that is not negative."""
    number = 0
    for shift in range(0, _MAX_INDEX_BITS, 7):
        if not (byte := stream.read(1)):
            break
        number |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80 and number % 2 == 0:
            return number // 2
    raise ValueError("its message indexes are damaged")


def _read_indexes(stream: io.BytesIO) -> tuple[int, ...]:
    """Read the index of a message in the file, then of one nested in it, and so on. No index means the first."""
    count = _read_index(stream)
    if count > MAX_DEPTH:
        raise ValueError("its message indexes are damaged")
    return tuple(_read_index(stream) for _ in range(count)) or (0,)


def compile_schema(schema: Schema) -> Callable[[bytes, Budget], Any]:
    file = load_file(schema)

    @lru_cache(maxsize=256)
    def find_class(indexes: tuple[int, ...]) -> tuple[Any, float]:
        choices = list(file.message_types_by_name.values())
        for index in indexes:
            if index >= len(choices):
                raise ValueError(f"the schema has no message at the indexes {list(indexes)}")
            descriptor = choices[index]
            choices = list(descriptor.nested_types)
        return GetMessageClass(descriptor), max_slots_for_a_byte(descriptor)

    def decode(body: bytes, budget: Budget) -> Any:
        stream = io.BytesIO(body)
        message_class, slots_for_a_byte = find_class(_read_indexes(stream))
        encoded = stream.read()
        if len(encoded) * slots_for_a_byte > budget.slots_left:
            weigh(message_class.DESCRIPTOR, encoded, budget)
        return _show_message(message_class.FromString(encoded), budget)

    return decode
