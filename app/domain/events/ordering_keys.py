"""Searching for an ordering key, and who is shown one. A key may name a person, as an email address does."""

from collections.abc import Iterable

from app.domain.events.key_hashes import hashes_of
from app.domain.events.models import Event, RejectedEvent
from app.foundation.content import Content
from app.foundation.statements import run_in_session


def with_hashes(keys: Iterable[str]) -> set[str]:
    """Return the keys, and the hashes that stand for them in erased events."""
    plain = set(keys)
    return plain | hashes_of(run_in_session, plain)


def _seal(key: str | None, searched_for: Iterable[str]) -> Content[str | None]:
    is_known = key is not None and key.lower() in map(str.lower, searched_for)
    return Content(lambda: key, blank=key if is_known else None, about=None, is_audited=False)


def seal_ordering_key(row: Event | RejectedEvent, searched_for: Iterable[str] = ()) -> Content[str | None]:
    """A caller who may not read content is shown the key only if they have searched for it."""
    return _seal(row.ordering_key, searched_for)


def seal_source_event_id(row: Event | RejectedEvent, searched_for: Iterable[str]) -> Content[str | None]:
    """Every caller is shown a producer's id, unless it repeats the ordering key."""
    producers_id = row.source_event_id
    is_the_key = producers_id == row.ordering_key
    return _seal(producers_id, searched_for if is_the_key else [producers_id or ""])
