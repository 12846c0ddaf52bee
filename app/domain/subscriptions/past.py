"""Whether an event was for a subscription, as things stood when it was accepted."""

from app.domain.events.models import Event
from app.domain.subscriptions.matching import Filters, find_miss, is_too_old
from app.domain.subscriptions.models import Subscription, SubscriptionVersion

UNKNOWN_SUBSCRIPTIONS = 0
"""In an event's `expired_for`: a release that kept no such list may have removed some of its deliveries."""


def may_have_expired(event: Event) -> bool:
    return UNKNOWN_SUBSCRIPTIONS in (event.expired_for or ())


def has_expired(event: Event, subscription: Subscription, then: SubscriptionVersion | None, filters: Filters) -> bool:
    """For an event that has no delivery to the subscription: whether it had one, which the cleanup removed."""
    if subscription.id in (event.expired_for or ()):
        return True
    if not may_have_expired(event) or then is None or is_too_old(event.produced_at, subscription.created_at):
        return False
    # That release had no partners.
    return find_miss(event, subscription.id, then.snapshot, None, filters) is None
