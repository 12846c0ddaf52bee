"""Alerting staff to a filter that failed on an event, and so kept the event from a subscription."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from app.domain.alerts.models import AlertKind
from app.domain.alerts.writes import raise_alert
from app.domain.grants.grant import Grant
from app.domain.grants.sharing import Addressed, Refusal, share_of
from app.domain.subscriptions.matching import Filters, Interests, Miss, find_content_miss
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.statements import Runner


class _Subscriber(Interests, Protocol):
    @property
    def id(self) -> int: ...
    @property
    def grant(self) -> Grant | None: ...


class FailedFilter(NamedTuple):
    subscription_id: int
    expression: str
    """The subscription's own filter, or its partner's."""


def digest_of(expression: str) -> str:
    """An alert's subject ends with this digest, so that the alert can be closed once the expression is gone."""
    return hashlib.sha256(expression.encode()).hexdigest()[:16]


def _deciding_filter(event: Addressed, subscriber: _Subscriber, filters: Filters, is_opt_in: bool) -> str | None:
    """Return the filter that kept the event from this subscriber, if a filter did."""
    grant = subscriber.grant
    miss = find_content_miss(event, subscriber.id, subscriber, grant, filters, is_opt_in)
    if miss == Miss.NOT_GRANTED and grant and share_of(grant, event, filters).refusal == Refusal.FILTER:
        return grant.filter
    return subscriber.filter if miss == Miss.FILTERED_OUT else None


def find_failed_filters(
    event: Addressed, subscribers: Iterable[_Subscriber], filters: Filters, is_opt_in: bool
) -> list[FailedFilter]:
    """Call this after the event was matched with `filters`, so that no filter runs again."""
    if not filters.has_failed():
        return []
    deciding = {each.id: _deciding_filter(event, each, filters, is_opt_in) for each in subscribers}
    return [
        FailedFilter(subscription_id, expression)
        for subscription_id, expression in deciding.items()
        if expression and filters.run(expression).error
    ]


def alert_of_failed_filter(run: Runner, failure: FailedFilter, last_event_id: int, count: int) -> None:
    """The alert leaves out the error's text, which may quote the event."""
    shown_id, event = Kind.SUBSCRIPTION.show(failure.subscription_id), Kind.EVENT.show(last_event_id)
    phrase = Phrase("filter_failed_on_event", filter=failure.expression, event=event, id=shown_id)
    subject = f"{shown_id} failed {digest_of(failure.expression)}"
    raise_alert(run, AlertKind.FAULTY_EXPRESSION, subject, phrase, count, subscription_id=failure.subscription_id)


def still_failing(subjects: Iterable[str], stored_expressions: Iterable[str]) -> set[str]:
    """Return those subjects of alerts that name a failed filter which is still in use."""
    digests = set(map(digest_of, stored_expressions))
    return {subject for subject in subjects if subject.partition(" failed ")[2] in digests}
