"""Recognising an erased person in a Kafka record that Hooklane never stored, and so could not erase.

An erasure's filter and key are dropped when it finishes. Only keyed hashes of the values that it looked for remain.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from sqlalchemy import func, select

from app.domain.erasures.models import Erasure
from app.domain.events.key_hashes import current_hasher, hashes_of
from app.foundation.database import db
from app.foundation.expressions.inspection import list_its_values
from app.foundation.statements import run_alone, run_in_session
from app.workflows.erasure.rejected import IMPERSONAL_FIELDS

_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"', re.DOTALL)
_WORDS = (re.compile(r"[\w-]+"), re.compile(r"[\w@.+-]+"))


def hash_sought_values(erasure: Erasure) -> dict[str, Any] | None:
    """Return None for an erasure that looks for no value, such as one by ids."""
    if erasure.dry_run or erasure.event_ids:
        return None
    hasher = current_hasher(run_in_session)
    if erasure.filter:
        return list_its_values(erasure.filter, IMPERSONAL_FIELDS, hasher.hash)
    return {"any": [hasher.hash(erasure.ordering_key or erasure.franchise_id or "")]}


def _values_in(text: str) -> Iterator[str]:
    yield text
    for word in _WORDS:
        yield from word.findall(text)
    # The added quote closes a string that is cut off, which the search would otherwise read again and again.
    for quoted in _JSON_STRING.findall(f'{text} "'):
        with suppress(ValueError):
            yield json.loads(quoted)


def _is_found(sought: str | dict[str, Any], hashes: set[str]) -> bool:
    if isinstance(sought, str):
        return sought in hashes
    if "all" in sought:
        return all(_is_found(part, hashes) for part in sought["all"])
    return any(_is_found(part, hashes) for part in sought["any"])


def was_sought(texts: Iterable[str], timestamp: int) -> bool:
    """Return whether the texts hold what an erasure looked for after `timestamp`, which is in Unix milliseconds."""
    is_later = func.extract("epoch", func.least(Erasure.created_at, Erasure.until)) * 1000 > timestamp
    erasures = db.session.scalars(
        select(Erasure.sought_hashes).where(is_later, Erasure.sought_hashes.is_not(None))
    ).all()
    db.session.commit()
    if not erasures:
        return False
    values = {value.encode(errors="replace").decode() for text in texts for value in _values_in(text)}
    hashes = hashes_of(run_alone, values)
    return any(_is_found(sought, hashes) for sought in erasures if sought)
