"""How what JSON has no type for is written, alike for Avro and Protobuf, and how much one frame may become."""

import base64
import math
import struct
from datetime import datetime, timedelta
from decimal import Decimal

import msgspec

from app.foundation.jsontext import MAX_DEPTH

NANOSECONDS = 10**9

_EPOCH = datetime(1970, 1, 1)  # noqa: DTZ001
_SECONDS_IN_A_DAY = 86_400
_MOST_DIGITS = 1000
_MOST_DECIMAL_BYTES = 416
_SLOTS_FOR_A_BYTE = 2
_LEAST_SLOTS = 1_000_000
_FLOAT_DIGITS = range(6, 10)
_float = struct.Struct("f")


class OverBudget(Exception):
    pass


class Budget:
    """Stops a decoder early: a few bytes can declare a billion empty items, or nest without end."""

    __slots__ = ("_depth", "_left", "_max_bytes", "slots_left")

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = self._left = max_bytes
        self._depth = 0
        self.slots_left = max(_LEAST_SLOTS, _SLOTS_FOR_A_BYTE * max_bytes)
        """Places in memory for a value, whether or not it shows in the JSON."""

    def spend(self, size: int) -> None:
        """`size` is no more than something will take as JSON."""
        self._left -= size
        if self._left < 0:
            raise OverBudget(f"more than the {self._max_bytes} bytes of WEBHOOK_MAX_EVENT_BYTES")

    def reserve(self, slots: int) -> None:
        self.slots_left -= slots
        if self.slots_left < 0:
            raise OverBudget("made of too many values that are empty, or nearly so")

    def enter(self, size: int) -> None:
        self.spend(size)
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise OverBudget(f"nested more than {MAX_DEPTH} deep")

    def leave(self) -> None:
        self._depth -= 1


def show_bytes(raw: bytes) -> str:
    return base64.b64encode(raw).decode()


def show_decimal(unscaled: bytes, scale: int) -> msgspec.Raw:
    """A number with every digit of its scale, and no exponent."""
    if len(unscaled) > _MOST_DECIMAL_BYTES or abs(scale) > _MOST_DIGITS:
        raise ValueError(f"a decimal has more than {_MOST_DIGITS} digits")
    number = Decimal(f"{int.from_bytes(unscaled, signed=True)}E{-scale}")
    return msgspec.Raw(f"{number:f}")


def show_double(number: float) -> float | str:
    if math.isfinite(number):
        return number
    return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"


def show_float(number: float) -> float | str:
    """The shortest that is the same in 32 bits: 0.1, not 0.10000000149011612."""
    for digits in _FLOAT_DIGITS:
        short = float(f"{number:.{digits}g}")
        if _float.pack(short) == _float.pack(number):
            return show_double(short)
    return show_double(number)


def show_date(days: int) -> str:
    return show_local_timestamp(days * _SECONDS_IN_A_DAY * NANOSECONDS).partition("T")[0]


def show_local_timestamp(nanoseconds: int) -> str:
    seconds, fraction = divmod(nanoseconds, NANOSECONDS)
    digits = f".{fraction:09}".removesuffix("000").removesuffix("000") if fraction else ""
    try:
        return (_EPOCH + timedelta(seconds=seconds)).isoformat() + digits
    except OverflowError:
        raise ValueError("a time is outside the years 1 to 9999") from None


def show_timestamp(nanoseconds: int) -> str:
    return show_local_timestamp(nanoseconds) + "Z"


def show_time_of_day(nanoseconds: int) -> str:
    return show_local_timestamp(nanoseconds).partition("T")[2]
