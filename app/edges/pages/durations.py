"""A duration that a user has set is shown exactly, in the form in which it can be typed."""

import re
from collections.abc import Iterable

from app.errors import Invalid
from app.foundation.phrases import Phrase

_UNITS = ((86_400, "d"), (3600, "h"), (60, "m"))
_DECIMAL_COMMA = re.compile(r"(?<![\w.])\d+,\d{1,2} ?[A-Za-z]+")


def exact_duration(seconds: float) -> str:
    """For example, 5400 gives `1h 30m`."""
    if 0 < seconds < 1:
        return f"{seconds * 1000:g}ms"
    parts = []
    for size, unit in _UNITS:
        whole, seconds = divmod(seconds, size)
        if whole:
            parts.append(f"{whole:.0f}{unit}")
    if seconds or not parts:
        parts.append(f"{seconds:g}s")
    return " ".join(parts)


def show_waits(waits: Iterable[float] | None) -> str:
    return ", ".join(map(exact_duration, waits or ()))


def check_waits(text: str, field: str) -> None:
    """Refuse `1,5h`, which is an hour and a half to many readers, and two waits to Hooklane."""
    if found := _DECIMAL_COMMA.search(text):
        raise Invalid(Phrase("wait_with_decimal_comma", typed=found[0], decimal=found[0].replace(",", ".")), field)
