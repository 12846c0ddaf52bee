"""The logical types for dates and times, by their names in Avro and in Kafka Connect."""

from collections.abc import Callable
from typing import Any

from app.wire.records.schemas import values
from app.wire.records.schemas.values import NANOSECONDS_IN_A_DAY, TwoForms

ShowTime = Callable[[int], Any]

VARIABLE_SCALE_DECIMAL = "io.debezium.data.VariableScaleDecimal"

_MILLIS, _MICROS, _NANOS = 10**6, 10**3, 1
"""Each is the number of nanoseconds in its unit."""

# Debezium writes PostgreSQL's `infinity` and `-infinity` as numbers that no real value has. They vary by version.
_LAST_DAY = 2_145_042_905
_OVERFLOWED_INFINITE_DAY = -2_147_472_692
_INFINITE_COUNT = {_MILLIS: 9_223_372_036_825_200, _MICROS: 9_223_372_036_825_200_000, _NANOS: 2**63 - 1}


def _infinity(count: int) -> str:
    return "infinity" if count > 0 else "-infinity"


def _connect_date(days: int) -> str:
    if days == _OVERFLOWED_INFINITE_DAY:
        return "infinity"
    return _infinity(days) if abs(days) > _LAST_DAY else values.show_date(days)


def _connect_timestamp(count: int) -> str:
    return _infinity(count) if abs(count) >= _INFINITE_COUNT[_MILLIS] else values.show_timestamp(count * _MILLIS)


def _debezium_timestamp(unit: int) -> ShowTime:
    """Debezium uses these types for columns without a time zone."""

    def show(count: int) -> Any:
        if abs(count) >= _INFINITE_COUNT[unit]:
            return _infinity(count)
        text = values.show_local_timestamp(count * unit)
        return TwoForms(text, in_ids=text + "Z")

    return show


def _time(unit: int) -> ShowTime:
    """PostgreSQL's times reach 24:00:00, and MySQL's go from -838:59:59 to 838:59:59."""

    def show(count: int) -> Any:
        nanoseconds = count * unit
        text, within_a_day = values.show_time(nanoseconds), nanoseconds % NANOSECONDS_IN_A_DAY
        return text if within_a_day == nanoseconds else TwoForms(text, in_ids=values.show_time(within_a_day))

    return show


def _scaled(show: ShowTime, unit: int) -> ShowTime:
    return lambda count: show(count * unit)


_UNITS = {"millis": _MILLIS, "micros": _MICROS, "nanos": _NANOS}
AVRO_TIMES: dict[str, ShowTime] = {
    "date": values.show_date,
    **{f"time-{name}": _time(unit) for name, unit in _UNITS.items()},
    **{f"timestamp-{name}": _scaled(values.show_timestamp, unit) for name, unit in _UNITS.items()},
    **{f"local-timestamp-{name}": _scaled(values.show_local_timestamp, unit) for name, unit in _UNITS.items()},
}
CONNECT_TIMES: dict[str, ShowTime] = {
    "org.apache.kafka.connect.data.Date": _connect_date,
    "org.apache.kafka.connect.data.Time": _time(_MILLIS),
    "org.apache.kafka.connect.data.Timestamp": _connect_timestamp,
    "io.debezium.time.Date": _connect_date,
    "io.debezium.time.Time": _time(_MILLIS),
    "io.debezium.time.MicroTime": _time(_MICROS),
    "io.debezium.time.NanoTime": _time(_NANOS),
    "io.debezium.time.Timestamp": _debezium_timestamp(_MILLIS),
    "io.debezium.time.MicroTimestamp": _debezium_timestamp(_MICROS),
    "io.debezium.time.NanoTimestamp": _debezium_timestamp(_NANOS),
}
