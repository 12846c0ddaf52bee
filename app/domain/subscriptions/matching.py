"""Whether an event is for a subscription, and if not, the first condition that fails.

Intake, replays and explanations all ask here.
"""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

import msgspec

from app.domain.event_types.codes import covers
from app.domain.events.models import Source
from app.domain.subscriptions.snapshot import ALL_FRANCHISES, Snapshot
from app.foundation import expressions
from app.wire.protocols.envelope import Envelope

_GRACE = timedelta(hours=1)


class Miss(StrEnum):
    NOT_SUBSCRIBED = "not_subscribed"
    OTHER_FRANCHISE = "other_franchise"
    OTHER_STORE = "other_store"
    NOT_GRANTED = "not_granted"
    NOT_ALLOWED = "not_allowed"
    FILTERED_OUT = "filtered_out"
    INACTIVE = "inactive"
    SUSPENDED = "suspended"
    DELETED = "deleted"
    CREATED_LATER = "created_later"


class Grant(msgspec.Struct, gc=False):
    """The most that a partner's subscriptions may receive."""

    franchise_ids: set[str]
    allowed_events: list[str]
    is_suspended: bool = False

    def has_franchise(self, franchise_id: str | None) -> bool:
        return franchise_id in self.franchise_ids or ALL_FRANCHISES in self.franchise_ids

    def includes(self, other: "Grant") -> bool:
        has_events = all(covers(self.allowed_events, entry) for entry in other.allowed_events)
        return has_events and all(map(self.has_franchise, other.franchise_ids))


class Filtered(NamedTuple):
    passes: bool
    error: str | None = None


class Addressed(Protocol):
    """An event, stored or on its way in."""

    @property
    def type(self) -> str: ...
    @property
    def source(self) -> str: ...
    @property
    def franchise_id(self) -> str | None: ...
    @property
    def store_id(self) -> str | None: ...
    @property
    def target_subscription_id(self) -> int | None: ...


class Interests(Protocol):
    """What a subscription asks for."""

    @property
    def franchise_id(self) -> str | None: ...
    @property
    def store_id(self) -> str | None: ...
    @property
    def events(self) -> Sequence[str]: ...
    @property
    def allowed_events(self) -> Sequence[str]: ...
    @property
    def withdrawn_events(self) -> Sequence[str]: ...
    @property
    def filter(self) -> str | None: ...


class Filters:
    """Runs filters on one event. It is read only if one runs, and no filter runs twice."""

    def __init__(self, read_envelope: Callable[[], Envelope], results: dict[str, Filtered] | None = None) -> None:
        """`results` holds those of filters that have already run on this event, and new results are added to it."""
        self._read_envelope = read_envelope
        self._document: Any = None
        self._results = {} if results is None else results

    def run(self, expression: str) -> Filtered:
        """A filter that fails lets nothing through: it may be all that keeps one partner's data from another."""
        if expression not in self._results:
            self._document = self._document or self._read_envelope().document()
            try:
                self._results[expression] = Filtered(expressions.holds(expression, self._document))
            except expressions.ExpressionError as error:
                self._results[expression] = Filtered(False, str(error))
        return self._results[expression]


def is_too_old(produced_at: datetime | None, subscribed_at: datetime) -> bool:
    """So that a first start on a long-lived topic sends no old orders."""
    return produced_at is not None and produced_at < subscribed_at - _GRACE


def is_callback(event: Addressed) -> bool:
    return event.target_subscription_id is not None and event.source != Source.TEST


def find_type_ban(code: str, wanted: Interests, grant: Grant | None) -> Miss | None:
    if grant is not None and not covers(grant.allowed_events, code):
        return Miss.NOT_GRANTED
    if wanted.withdrawn_events and covers(wanted.withdrawn_events, code) and not covers(wanted.allowed_events, code):
        return Miss.NOT_ALLOWED
    return None


def _find_ban(event: Addressed, wanted: Interests, grant: Grant | None) -> Miss | None:
    if grant is not None and not grant.has_franchise(event.franchise_id):
        return Miss.NOT_GRANTED
    return find_type_ban(event.type, wanted, grant)


def is_forbidden(event: Addressed, wanted: Interests, grant: Grant | None) -> bool:
    """Whether the operator's limits keep the event out, whatever the subscription asks for."""
    if event.target_subscription_id is None:
        return _find_ban(event, wanted, grant) is not None
    # A callback's method is no event type, and a test event holds no franchise's data.
    return not is_callback(event) and find_type_ban(event.type, wanted, grant) is not None


def find_content_miss(
    event: Addressed, subscription_id: int, wanted: Interests, grant: Grant | None, filters: Filters
) -> Miss | None:
    """Judged by what the subscription asks for and may have, whatever its switches."""
    if event.target_subscription_id is not None:
        return None if event.target_subscription_id == subscription_id else Miss.NOT_SUBSCRIBED
    if wanted.franchise_id not in (ALL_FRANCHISES, event.franchise_id):
        return Miss.OTHER_FRANCHISE
    if wanted.store_id not in (None, event.store_id):
        return Miss.OTHER_STORE
    if not covers(wanted.events, event.type):
        return Miss.NOT_SUBSCRIBED
    if ban := _find_ban(event, wanted, grant):
        return ban
    if wanted.filter and not filters.run(wanted.filter).passes:
        return Miss.FILTERED_OUT
    return None


def find_miss(
    event: Addressed, subscription_id: int, snapshot: Snapshot, grant: Grant | None, filters: Filters
) -> Miss | None:
    if snapshot.is_deleted:
        return Miss.DELETED
    if miss := find_content_miss(event, subscription_id, snapshot, grant, filters):
        return miss
    if snapshot.is_suspended or (grant is not None and grant.is_suspended):
        return Miss.SUSPENDED
    return None if snapshot.is_active else Miss.INACTIVE
