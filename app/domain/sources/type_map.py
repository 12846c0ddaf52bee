"""Checking a source's `type_map`. A map may have hundreds of entries, so each error names the one at fault."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError, ValidatorFunctionWrapHandler

from app.domain.event_types.codes import SYSTEM_CODES
from app.domain.event_types.registry import all_codes, describe_unregistered
from app.errors import BadValue, Invalid
from app.foundation.fields import storable
from app.foundation.phrases import Phrase
from app.foundation.validation import phrase_of_detail

MAX_MAPPED_TYPES = 500
_MAX_SHOWN = 100


def _shown(text: object) -> str:
    return storable(str(text).strip()[:_MAX_SHOWN]) or '""'


def _check_entry(found: Any, code: Any, validate_map: ValidatorFunctionWrapHandler) -> tuple[str, str]:
    try:
        (entry,) = validate_map({found: code}).items()
    except ValidationError as error:
        detail, names = error.errors()[0], {"found": _shown(found), "mapped": _shown(code)}
        if detail["loc"][1:] == ("[key]",):
            raise Invalid(Phrase("type_map_bad_type", **names), "type_map") from None
        phrase = Phrase("type_map_bad_code", **names, cause=phrase_of_detail(detail))
        raise Invalid(phrase, f"type_map.{_shown(found)}") from None
    return entry[0], entry[1]


def check_entries(given: Any, validate_map: ValidatorFunctionWrapHandler) -> Any:
    if not isinstance(given, dict):
        return validate_map({} if given is None else given)
    if len(given) > MAX_MAPPED_TYPES:
        raise BadValue(Phrase("type_map_too_long", limit=MAX_MAPPED_TYPES))
    type_map: dict[str, str] = {}
    for found, code in (_check_entry(*entry, validate_map) for entry in given.items()):
        if type_map.setdefault(found, code).lower() != code.lower():
            raise BadValue(Phrase("type_map_type_repeats", found=_shown(found)))
    return type_map


def resolve_type_map(type_map: Mapping[str, str]) -> dict[str, str]:
    """Give the map with each code spelt as it is registered."""
    codes = {code.lower(): code for code in all_codes()}
    for found, code in type_map.items():
        if code.lower() in SYSTEM_CODES:
            cause: Phrase | str = Phrase("type_map_system_code", mapped=code)
        elif code.lower() not in codes:
            cause = describe_unregistered(code, list(codes.values()))
        else:
            continue
        raise Invalid(Phrase("type_map_entry", found=_shown(found), mapped=code, cause=cause), "type_map")
    return {found: codes[code.lower()] for found, code in type_map.items()}
