"""Pydantic's errors as phrases. Each is known by its type, and never by its words."""

from typing import Any

from pydantic_core import ErrorDetails

from app.errors import phrase_of
from app.foundation.phrases import Phrase, read_catalogue

_PREFIX = "input_"
_RULES: dict[str, Phrase] = {}


def pattern_of(pattern: str, rule: Phrase) -> str:
    """For `Field(pattern=)`. A person is told the `rule`, such as "must be digits", in place of the pattern."""
    _RULES[pattern] = rule
    return pattern


def _as_parameter(value: object) -> str | int | float:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if isinstance(value, int | float) else str(value)


def phrase_of_detail(detail: ErrorDetails) -> Phrase:
    context = detail.get("ctx", {})
    if detail["type"] == "value_error":
        return phrase_of(context["error"])
    if detail["type"] == "string_pattern_mismatch":
        return _RULES.get(context["pattern"], Phrase("character_not_allowed"))
    code = _PREFIX + detail["type"]
    params: dict[str, Any] = {name: _as_parameter(value) for name, value in context.items()}
    return Phrase(code if code in read_catalogue() else "input_invalid", **params | {"message": detail["msg"]})


def is_about_type_or_size(phrase: Phrase) -> bool:
    """Whether one of Pydantic's own checks has failed, rather than one of ours."""
    return phrase.code.startswith(_PREFIX)
