"""How values that JSON has no type for are written, alike for Avro, Protobuf and Kafka Connect."""

import base64
import math
import struct
from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from operator import attrgetter
from typing import Any

import msgspec

NANOSECONDS = 10**9
NANOSECONDS_IN_A_DAY = 86_400 * NANOSECONDS

_DAYS_BEFORE_1970 = date(1970, 1, 1).toordinal() - 1
_DAYS_IN_400_YEARS = 146_097
_TWO_DIGITS = [f"{number:02}" for number in range(60)]
_MAX_DIGITS = 1000
_MAX_DECIMAL_BYTES = 416
_FLOAT_DIGITS = range(6, 10)
_float = struct.Struct("f")


class NamedRecord(dict[str, Any]):
    """A decoded Avro record or Protobuf message."""

    __slots__ = ("defaults", "name")

    name: str
    defaults: Mapping[str, Any] | None
    """The default of each field that has one. None means that the schema does not tell."""


class TwoForms:
    """A time that receivers get as `text`, and that enters the id of a Debezium change as `in_ids`."""

    __slots__ = ("in_ids", "text")

    def __init__(self, text: str, in_ids: str) -> None:
        self.text, self.in_ids = text, in_ids

    def __len__(self) -> int:
        return len(self.text)


_encode_shown = msgspec.json.Encoder(enc_hook=attrgetter("text"), decimal_format="number").encode
_encode_for_ids = msgspec.json.Encoder(enc_hook=attrgetter("in_ids"), decimal_format="number").encode


def write_shown(value: Any) -> bytes:
    """Write a converted value as the JSON that receivers get."""
    return _encode_shown(value)


def write_for_ids(value: Any) -> bytes:
    return _encode_for_ids(value)


def show_bytes(raw: bytes) -> str:
    return base64.b64encode(raw).decode()


def show_decimal(unscaled: bytes, scale: int) -> msgspec.Raw:
    """A decimal is a number with every digit of its scale, and no exponent."""
    if len(unscaled) > _MAX_DECIMAL_BYTES or abs(scale) > _MAX_DIGITS:
        raise ValueError(f"a decimal has more than {_MAX_DIGITS} digits")
    number = int.from_bytes(unscaled, signed=True)
    if scale <= 0:
        return msgspec.Raw(str(number * 10**-scale))
    digits = str(abs(number)).zfill(scale + 1)
    return msgspec.Raw(f"{'-' if number < 0 else ''}{digits[:-scale]}.{digits[-scale:]}")


def show_double(number: float) -> float | str:
    if math.isfinite(number):
        return number
    return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"


def show_float(number: float) -> float | str:
    """A float is the shortest number that is the same in 32 bits: 0.1, not 0.10000000149011612."""
    for digits in _FLOAT_DIGITS:
        short = float(f"{number:.{digits}g}")
        if _float.pack(short) == _float.pack(number):
            return show_double(short)
    return show_double(number)


@lru_cache(maxsize=1024)
def show_date(days: int) -> str:
    """A year outside 0 to 9999 has a sign, as in ISO 8601. Python has no such years, but the calendar repeats."""
    cycles, days_into_cycle = divmod(days + _DAYS_BEFORE_1970, _DAYS_IN_400_YEARS)
    day = date.fromordinal(days_into_cycle + 1)
    year = day.year + 400 * cycles
    return (f"{year:04}" if 0 <= year <= date.max.year else f"{year:+05}") + day.isoformat()[4:]


def show_time(nanoseconds: int) -> str:
    """A time may be negative, or longer than a day."""
    if nanoseconds < 0:
        return "-" + show_time(-nanoseconds)
    seconds, fraction = divmod(nanoseconds, NANOSECONDS)
    text = f"{str(seconds // 3600).zfill(2)}:{_TWO_DIGITS[seconds // 60 % 60]}:{_TWO_DIGITS[seconds % 60]}"
    return f"{text}.{fraction:09}".removesuffix("000").removesuffix("000") if fraction else text


def show_local_timestamp(nanoseconds: int) -> str:
    days, into_day = divmod(nanoseconds, NANOSECONDS_IN_A_DAY)
    return f"{show_date(days)}T{show_time(into_day)}"


def show_timestamp(nanoseconds: int) -> str:
    return show_local_timestamp(nanoseconds) + "Z"
