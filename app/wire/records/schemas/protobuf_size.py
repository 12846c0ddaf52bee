"""Weighing a Protobuf value before it is parsed.

The library reserves room for every field of each message that it meets, and an empty message takes two bytes. So a
megabyte of them could take gigabytes.
"""

from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from app.wire.records.schemas.budget import Budget

_SLOTS_OF_A_MESSAGE = 4
"""A message takes these slots, and one more for each field."""
_MIN_MESSAGE_BYTES = 2


def _slots(descriptor: Any) -> int:
    return _SLOTS_OF_A_MESSAGE + len(descriptor.fields)


def max_slots_for_a_byte(descriptor: Any) -> float:
    """Return the ratio for the widest message that can occur within this one."""
    seen, waiting = {descriptor}, [descriptor]
    while waiting:
        inner = {field.message_type for field in waiting.pop().fields if field.message_type} - seen
        seen |= inner
        waiting += inner
    return max(map(_slots, seen)) / _MIN_MESSAGE_BYTES


def _weigh_fields(descriptor: Any, fields: Any, budget: Budget) -> None:
    budget.enter(0, _slots(descriptor))
    for found in fields:
        field = descriptor.fields_by_number.get(found.field_number)
        if field is None or field.message_type is None:
            continue
        if isinstance(found.data, bytes):
            weigh(field.message_type, found.data, budget)
        elif isinstance(found.data, UnknownFieldSet):  # The field is a group.
            _weigh_fields(field.message_type, found.data, budget)
    budget.leave()


def weigh(descriptor: Any, body: bytes, budget: Budget) -> None:
    """Raises OverBudget. The body is parsed as a message without fields, so only one level is split at a time."""
    _weigh_fields(descriptor, UnknownFieldSet(Empty.FromString(body)) if body else (), budget)
