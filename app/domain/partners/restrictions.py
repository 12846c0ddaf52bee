"""What the operator has set on one of a partner's subscriptions, which no other of them may be a way around."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.opening import find_damage
from app.errors import Forbidden


class Restriction(NamedTuple):
    filter: str | None = None
    transform: str | None = None
    allowed_events: tuple[str, ...] = ()
    """Only if the operator has withdrawn some."""
    is_stopped: bool = False
    """Suspended, or so damaged that we cannot tell what was set."""

    @classmethod
    def of(cls, row: Subscription) -> Self:
        snapshot = row.snapshot
        allowed = tuple(sorted(snapshot.allowed_events)) if snapshot.withdrawn_events else ()
        return cls(snapshot.filter, snapshot.transform, allowed, row.is_suspended or find_damage(row) is not None)

    def as_settings(self) -> dict[str, Any]:
        allowed = {"allowed_events": [*self.allowed_events], "has_own_allowed_events": True, "withdrawn_events": ["*"]}
        return {"filter": self.filter, "transform": self.transform} | (allowed if self.allowed_events else {})


_NONE = Restriction()


def _restrictions(rows: Iterable[Subscription]) -> set[Restriction]:
    return {Restriction.of(row) for row in rows} - {_NONE}


def restriction_to_inherit(others: Iterable[Subscription]) -> Restriction:
    found = _restrictions(others)
    if any(restriction.is_stopped for restriction in found):
        raise Forbidden("One of your endpoints is suspended, so only the operator can add another.")
    if len(found) > 1:
        raise Forbidden("The operator has limited your endpoints in different ways, so only they can add another.")
    return found.pop() if found else _NONE


def check_may_widen(row: Subscription, others: Iterable[Subscription], field: str) -> None:
    if _restrictions(others) - {Restriction.of(row)}:
        raise Forbidden("The operator has limited another of your endpoints, so only they can widen this one.", field)


def check_may_delete(row: Subscription, others: Iterable[Subscription]) -> None:
    """The last one to carry a restriction stays, or a new endpoint would not inherit it."""
    own = Restriction.of(row)
    if own.is_stopped or own not in _restrictions(others) | {_NONE}:
        raise Forbidden("The operator has limited this endpoint, so only they can delete it. You can pause it.")
