"""A source's `type_map`, against the event types that are registered."""

from collections.abc import Mapping

from app.domain.event_types.codes import SYSTEM_CODES
from app.domain.event_types.registry import all_codes, describe_unregistered
from app.errors import Invalid


def resolve_type_map(type_map: Mapping[str, str]) -> dict[str, str]:
    """With each code spelt as it is registered."""
    codes = {code.lower(): code for code in all_codes()}
    for code in type_map.values():
        if code.lower() not in codes:
            raise Invalid(describe_unregistered(code, list(codes.values())), "type_map")
        if code.lower() in SYSTEM_CODES:
            raise Invalid(f"Only Hooklane itself can publish {code}.", "type_map")
    return {found: codes[code.lower()] for found, code in type_map.items()}
