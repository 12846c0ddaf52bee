"""Whom the audit and the histories name for a change. An author has no rights, and so decides nothing."""

from contextvars import ContextVar
from typing import NamedTuple

from app.domain.access.rights import Actor, Caller


class Author(NamedTuple):
    actor: Actor
    name: str | None


_author: ContextVar[Author] = ContextVar("author")


def attribute_to(caller: Caller) -> None:
    """Name this caller for the changes of the current request, command or task."""
    _author.set(Author(caller.actor, caller.name))


def current_author() -> Author:
    """Raises LookupError if nobody has been named, so that a change is never attributed by default."""
    return _author.get()
