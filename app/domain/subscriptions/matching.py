"""Whether an event is for a subscription, and if not, the first condition that fails.

Intake, replays and explanations all ask here.
"""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from app.domain.event_types.codes import covers, subscribes_to
from app.domain.grants.grant import ALL_FRANCHISES, Grant
from app.domain.grants.sharing import Addressed, is_callback, share_of
from app.domain.subscriptions.snapshot import Snapshot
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


class Filtered(NamedTuple):
    passes: bool
    error: str | None = None


class Stored(Addressed, Protocol):
    def envelope(self) -> Envelope: ...


class Interests(Protocol):
    """The settings that decide which events a subscription matches."""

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
    """Runs filters on one event. The content is read only when it is needed, and no filter runs twice."""

    def __init__(self, read_envelope: Callable[[], Envelope], results: dict[str, Filtered] | None = None) -> None:
        """`results` holds those of filters that have already run on this event, and new results are added to it."""
        self._read_envelope = read_envelope
        self._envelope: Envelope | None = None
        self._document: Any = None
        self._results = {} if results is None else results

    def envelope(self) -> Envelope:
        self._envelope = self._envelope or self._read_envelope()
        return self._envelope

    def passes(self, expression: str) -> bool:
        return self.run(expression).passes

    def has_failed(self) -> bool:
        return any(result.error for result in self._results.values())

    def run(self, expression: str) -> Filtered:
        """A filter that fails lets nothing through: it may be all that keeps one partner's data from another."""
        if expression not in self._results:
            self._document = self._document or self.envelope().document()
            try:
                self._results[expression] = Filtered(expressions.lets_through(expression, self._document))
            except expressions.ExpressionError as error:
                self._results[expression] = Filtered(False, str(error))
        return self._results[expression]


def is_too_old(produced_at: datetime | None, subscribed_at: datetime) -> bool:
    """Whether a record predates the subscription by too much. A first start on an old topic must send no old orders."""
    return produced_at is not None and produced_at < subscribed_at - _GRACE


def _is_withdrawn(code: str, wanted: Interests) -> bool:
    withdrawn = wanted.withdrawn_events
    return bool(withdrawn) and covers(withdrawn, code) and not covers(wanted.allowed_events, code)


def find_type_ban(code: str, wanted: Interests, grant: Grant | None) -> Miss | None:
    if grant is not None and not covers(grant.allowed_events, code):
        return Miss.NOT_GRANTED
    return Miss.NOT_ALLOWED if _is_withdrawn(code, wanted) else None


def _find_ban(event: Addressed, wanted: Interests, grant: Grant | None, filters: Filters) -> Miss | None:
    if grant is not None and share_of(grant, event, filters).refusal:
        return Miss.NOT_GRANTED
    return Miss.NOT_ALLOWED if _is_withdrawn(event.type, wanted) and not is_callback(event) else None


def is_forbidden(event: Stored, wanted: Interests, grant: Grant | None, filters: Filters | None = None) -> bool:
    """Whether the operator's limits keep the event out, whatever the subscription asks for."""
    return _find_ban(event, wanted, grant, filters or Filters(event.envelope)) is not None


def find_content_miss(
    event: Addressed, subscription_id: int, wanted: Interests, grant: Grant | None, filters: Filters, is_opt_in: bool
) -> Miss | None:
    """Judge the event by what the subscription asks for and may have, whether or not it is switched on.

    `is_opt_in` is that of the event's type.
    """
    if event.target_subscription_id is not None:
        if event.target_subscription_id != subscription_id:
            return Miss.NOT_SUBSCRIBED
        return _find_ban(event, wanted, grant, filters) if is_callback(event) else None
    if wanted.franchise_id not in (ALL_FRANCHISES, event.franchise_id):
        return Miss.OTHER_FRANCHISE
    if wanted.store_id not in (None, event.store_id):
        return Miss.OTHER_STORE
    if not subscribes_to(wanted.events, event.type, is_opt_in=is_opt_in):
        return Miss.NOT_SUBSCRIBED
    if ban := _find_ban(event, wanted, grant, filters):
        return ban
    if wanted.filter and not filters.passes(wanted.filter):
        return Miss.FILTERED_OUT
    return None


def find_miss(
    event: Addressed, subscription_id: int, snapshot: Snapshot, grant: Grant | None, filters: Filters, is_opt_in: bool
) -> Miss | None:
    if snapshot.is_deleted:
        return Miss.DELETED
    if miss := find_content_miss(event, subscription_id, snapshot, grant, filters, is_opt_in):
        return miss
    if snapshot.is_suspended or (grant is not None and grant.is_suspended):
        return Miss.SUSPENDED
    return None if snapshot.is_active else Miss.INACTIVE
