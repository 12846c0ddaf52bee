"""The types that check the lists in a partner's grant, as people type them."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from app.domain.grants.grant import ALL_FRANCHISES
from app.domain.grants.hidden_fields import read_path
from app.domain.subscriptions.values import without_blanks
from app.errors import BadValue
from app.foundation import jsontext
from app.foundation.fields import ScopeId, Storable, scope_id
from app.foundation.phrases import Phrase

MAX_FRANCHISES = 10_000
MAX_STORES = 100_000
MAX_HIDDEN_FIELDS = 100

_TYPED_PATH = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|[^\s,;])+""")
_STORES_LINE = re.compile(r"(.+?):(?:\s(.*))?|([^:]+):([^:]*)")
"""An id may hold a colon, so the first colon that a space follows ends the franchise."""


def _count_franchises(given: Any) -> Any:
    # Pydantic would first check each entry, however many there are.
    given = without_blanks(given)
    if isinstance(given, list) and len(given) > MAX_FRANCHISES:
        raise BadValue(Phrase("too_many_franchises", limit=MAX_FRANCHISES))
    return given


def _check_franchises(given: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(given))
    if ALL_FRANCHISES in distinct and len(distinct) > 1:
        raise BadValue(Phrase("wildcard_among_franchises"))
    return distinct


def _read_json(text: str) -> Any:
    try:
        return jsontext.loads(text.encode())
    except ValueError:
        raise BadValue(Phrase("looks_like_json")) from None


def _read_stores_line(line: str) -> tuple[str, str]:
    found = _STORES_LINE.fullmatch(line.strip())
    if found is None:
        raise BadValue(Phrase("bad_stores_line"))
    return found[1] or found[3], found[2] or found[4] or ""


def _read_stores(given: Any) -> Any:
    """A form gives one franchise on each line. A franchise that is named twice gets the stores of both entries."""
    if isinstance(given, str) and given.lstrip().startswith("{"):
        given = _read_json(given)
    if isinstance(given, str):
        entries = [_read_stores_line(line) for line in given.splitlines() if line.strip()]
    elif isinstance(given, dict):
        entries = list(given.items())
    else:
        return given
    if len(entries) > MAX_FRANCHISES:
        raise BadValue(Phrase("too_many_franchises_with_stores", limit=MAX_FRANCHISES))
    stores: dict[str, list[Any]] = {}
    for franchise, typed in entries:
        listed = without_blanks(typed)
        stores.setdefault(scope_id(franchise) or "", []).extend(listed if isinstance(listed, list) else [listed])
    if sum(map(len, stores.values())) > MAX_STORES:
        raise BadValue(Phrase("too_many_stores", limit=MAX_STORES))
    return stores


def _check_stores(given: dict[str, list[str]]) -> dict[str, list[str]]:
    if ALL_FRANCHISES in given:
        raise BadValue(Phrase("wildcard_franchise_in_stores"))
    if any("*" in stores for stores in given.values()):
        raise BadValue(Phrase("wildcard_store"))
    return {franchise: list(dict.fromkeys(stores)) for franchise, stores in given.items()}


def _read_paths(given: Any) -> Any:
    if isinstance(given, str):
        given = _read_json(given) if given.lstrip().startswith("[") else _TYPED_PATH.findall(given)
    if isinstance(given, list) and len(given) > MAX_HIDDEN_FIELDS:
        raise BadValue(Phrase("too_many_paths", limit=MAX_HIDDEN_FIELDS))
    return without_blanks(given)


def _check_paths(given: list[str]) -> list[str]:
    return list(dict.fromkeys(map(read_path, given)))


Franchises = Annotated[
    list[ScopeId],
    Field(max_length=MAX_FRANCHISES, description='What it may receive: a list, or ["*"] for all.'),
    BeforeValidator(_count_franchises),
    AfterValidator(_check_franchises),
]
Stores = Annotated[dict[ScopeId, list[ScopeId]], BeforeValidator(_read_stores), AfterValidator(_check_stores)]
HiddenPaths = Annotated[
    list[Annotated[str, Field(max_length=255), Storable]],
    Field(max_length=MAX_HIDDEN_FIELDS),
    BeforeValidator(_read_paths),
    AfterValidator(_check_paths),
]
