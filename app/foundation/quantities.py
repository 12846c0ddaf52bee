"""The numbers in a phrase: which one decides its plural, and how a language writes them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from string import Formatter
from typing import Any

from babel.numbers import format_decimal

_NOUNS = (
    "attempts|bytes|changes|characters|days|deliveries|digits|endpoints|entries|events|franchises|headers|hours|others"
    "|pairs|paths|placeholders|pulls|records|replays|requests|servers|steps|stores|subschemas|test events|times|types"
)
_QUANTITY = re.compile(rf"\{{(\w+)(?::,)?\}} (?:{_NOUNS})\b")
_STORED_AS_TEXT = ("days", "hours", "seconds")
_FRACTION = 2
"""Each of our languages words a fraction as it does the number 2."""


@cache
def counted_parameter(template: str) -> str | None:
    """Return `count` if the template has it, or else the first parameter that counts a noun, as in `{size} bytes`."""
    if "{count" in template:
        return "count"
    found = _QUANTITY.search(template)
    return found[1] if found else None


def _as_number(value: Any) -> Any:
    if isinstance(value, str):
        with suppress(ValueError):
            return float(value)
    return value


def plural_number(template: str, params: Mapping[str, Any]) -> int:
    """Return the whole number by which gettext is to choose the template's form."""
    number = _as_number(params.get(counted_parameter(template) or "count"))
    return int(number) if isinstance(number, int | float) and number % 1 == 0 else _FRACTION


class LocalFormatter(Formatter):
    """Writes numbers with the separators of a language. Thousands are grouped only where the template has `:,`."""

    def __init__(self, language: str) -> None:
        self._language = language

    def get_value(self, key: Any, args: Any, kwargs: Mapping[str, Any]) -> Any:
        return _as_number(kwargs[key]) if key in _STORED_AS_TEXT else kwargs[key]

    def format_field(self, value: Any, format_spec: str) -> Any:
        if format_spec in (",", "g") or isinstance(value, float):
            is_grouped = format_spec == ","
            return format_decimal(value, locale=self._language, group_separator=is_grouped, decimal_quantization=False)
        return super().format_field(value, format_spec)
