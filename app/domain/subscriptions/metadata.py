"""The pairs of strings that the operator keeps on a subscription or a partner, for its own use."""

import json
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from app.errors import BadValue
from app.foundation import jsontext
from app.foundation.fields import Storable
from app.foundation.phrases import Phrase

MAX_PAIRS = 20
MAX_KEY_LENGTH = 100
MAX_VALUE_LENGTH = 500
METADATA_DESCRIPTION = f"Up to {MAX_PAIRS} pairs of strings, which no partner sees. A change replaces them all."


def _parse(text: str) -> list[tuple[str, Any]]:
    """A form gives a JSON object, or one `key: value` on each line."""
    if text.lstrip().startswith("{"):
        try:
            return list(jsontext.loads(text.encode()).items())
        except ValueError:
            raise BadValue(Phrase("looks_like_json")) from None
    lines = [line.partition(":") for line in text.splitlines() if line.strip()]
    if not all(colon for _, colon, _ in lines):
        raise BadValue(Phrase("bad_metadata_line"))
    return [(key, value.strip()) for key, _, value in lines]


def _read_pairs(given: Any) -> Any:
    if given is None:
        return {}
    if not isinstance(given, str | dict):
        return given
    entries = _parse(given) if isinstance(given, str) else given.items()
    if len(entries) > MAX_PAIRS:
        raise BadValue(Phrase("too_much_metadata", limit=MAX_PAIRS))
    pairs = {}
    for typed_key, value in entries:
        key = str(typed_key).strip()
        if key in pairs:
            raise BadValue(Phrase("given_twice", name=key[:MAX_KEY_LENGTH]))
        pairs[key] = str(value) if type(value) is int else value
    return pairs


def as_typed(pairs: dict[str, str]) -> str:
    """Return the text that a form shows. It is JSON if lines would not give the same pairs back."""
    is_simple = all(
        (key + value).isprintable() and ":" not in key and not key.startswith("{") and value == value.strip()
        for key, value in pairs.items()
    )
    if is_simple:
        return "\n".join(f"{key}: {value}" for key, value in pairs.items())
    return json.dumps(pairs, ensure_ascii=False, indent=2)


_Key = Annotated[str, Field(min_length=1, max_length=MAX_KEY_LENGTH), Storable]
_Value = Annotated[str, Field(max_length=MAX_VALUE_LENGTH), Storable]
Metadata = Annotated[dict[_Key, _Value], BeforeValidator(_read_pairs)]
