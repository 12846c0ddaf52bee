"""Why an event has no delivery for a subscription, judged as things stood then."""

from datetime import timedelta

from app.domain.access.hiding import shown_error, shown_quote
from app.domain.events.models import Event
from app.domain.partners.queries import current_grant, grant_at, grant_version_at
from app.domain.subscriptions.matching import Filtered, Filters, Grant, Miss, find_content_miss, find_miss, is_too_old
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.past import has_expired
from app.domain.subscriptions.queries import version_at
from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.ids import Kind
from app.workflows.explain.verdicts import (
    EXPIRED,
    Action,
    Finding,
    after_erasure,
    partner_route,
    subscription_route,
    when,
)

_COMMIT_TIME = timedelta(seconds=20)
"""A change takes its time a moment before it commits. If it would have matched, intake had not yet seen it."""


class _FiltersWithoutContent(Filters):
    """An erased event that has no delivery, and met every other condition, was stopped by the filter."""

    def run(self, expression: str) -> Filtered:
        return Filtered(False)


def _named(kind: str, value: str | None) -> str:
    return f"the {kind} {value}" if value is not None else f"no {kind}"


def _cause(miss: Miss, event: Event, then: Snapshot, grant: Grant | None, filters: Filters) -> str:
    match miss:
        case Miss.NOT_SUBSCRIBED if event.target_subscription_id:
            return f"It was addressed to {Kind.SUBSCRIPTION.show(event.target_subscription_id)} alone."
        case Miss.NOT_SUBSCRIBED:
            return f"The subscription took {', '.join(then.events)} at the time, and this is {event.type}."
        case Miss.OTHER_FRANCHISE:
            ours, its = _named("franchise", then.franchise_id), _named("franchise", event.franchise_id)
            return f"The event has {its}, and the subscription took events with {ours} at the time."
        case Miss.OTHER_STORE:
            its = _named("store", event.store_id)
            return f"The event has {its}, and the subscription took only the store {then.store_id} at the time."
        case Miss.NOT_GRANTED if grant and not grant.has_franchise(event.franchise_id):
            its = _named("franchise", event.franchise_id)
            return f"The event has {its}, which was outside the partner's grant at the time."
        case Miss.NOT_GRANTED if grant:
            granted = ", ".join(grant.allowed_events)
            return f"The partner's grant allowed {granted} at the time, and this is {event.type}."
        case Miss.NOT_ALLOWED:
            return f"The operator had withdrawn {event.type} from the subscription's allowed_events at the time."
        case Miss.FILTERED_OUT if event.erased_at:
            return f"The subscription had a filter at the time, {then.filter}, which can no longer be tried on it."
        case Miss.FILTERED_OUT:
            error = filters.run(then.filter or "@").error
            failure = error and f"failed on this event, so it was not sent: {shown_quote(error)}"
            outcome = failure or "was false for this event"
            return f"The subscription's filter at the time, {then.filter}, {outcome}."
        case Miss.SUSPENDED if not then.is_suspended:
            return "The operator had suspended the partner at the time."
        case Miss.SUSPENDED:
            return "The operator had suspended the subscription at the time."
        case Miss.INACTIVE if then.disabled_reason:
            return f"Hooklane had disabled the subscription at the time. {shown_error(then.disabled_reason)}"
        case Miss.INACTIVE:
            return "The subscription was switched off at the time."
    return "The subscription had been deleted."


def _advise(detail: str, event: Event, subscription: Subscription, filters: Filters) -> Finding:
    """The next step depends on the subscription as it is now."""
    public_id, now = Kind.SUBSCRIPTION.show(subscription.id), subscription.snapshot
    replay = f'replay what is missing ({subscription_route(public_id, "replay")} with "include": ["missing"])'
    if event.erased_at:
        return after_erasure(detail, event.erased_at)
    if now.is_deleted:
        return Finding(detail, "The subscription is deleted. Create a new one, and replay what it is missing.")
    if event.target_subscription_id not in (None, subscription.id):
        return Finding(detail, "Nothing: no other subscription can receive it.")
    miss = find_content_miss(event, subscription.id, now, current_grant(subscription), filters)
    partner = partner_route(now.partner_id)
    if miss == Miss.NOT_GRANTED:
        step = f"If the partner should get such events, widen its grant ({partner}), then {replay}."
        return Finding(detail, step, Action.EDIT_PARTNER)
    if miss:
        field = {
            Miss.OTHER_FRANCHISE: "franchise_id",
            Miss.OTHER_STORE: "store_id",
            Miss.NOT_ALLOWED: "allowed_events",
            Miss.FILTERED_OUT: "filter",
        }
        change = f"change its {field.get(miss, 'events')} ({subscription_route(public_id)})"
        return Finding(detail, f"If it should get such events, {change}, then {replay}.", Action.EDIT_SUBSCRIPTION)
    if subscription.is_partner_suspended:
        return Finding(detail, f"Lift the partner's suspension ({partner}), then {replay}.", Action.EDIT_PARTNER)
    if not subscription.is_on:
        return Finding(detail, f"Switch it on ({subscription_route(public_id)}), then {replay}.", Action.SWITCH_ON)
    return Finding(detail, f"It matches now: {replay}.", Action.REPLAY)


def _judge(event: Event, version: SubscriptionVersion, filters: Filters) -> tuple[Miss, str] | None:
    """Why the event did not match these settings, under the grant of its time."""
    then = version.snapshot
    granted = grant_version_at(then, event.created_at)
    grants = [granted.grant if granted else None]
    if granted and event.created_at - granted.created_at < _COMMIT_TIME:
        grants.append(grant_at(then, granted.created_at))
    for grant in grants:
        if miss := find_miss(event, version.subscription_id, then, grant, filters):
            return miss, _cause(miss, event, then, grant, filters)
    return None


def explain_miss(event: Event, subscription: Subscription) -> tuple[str, Finding]:
    """The verdict, and what goes with it."""
    version = version_at(subscription.id, event.created_at)
    filters = _FiltersWithoutContent(event.envelope) if event.erased_at else Filters(event.envelope)
    if has_expired(event, subscription, version, filters):
        detail = "It matched. Its delivery finished, and has since been removed by retention."
        return EXPIRED, Finding(detail, "Nothing: a replay does not send it again. To send it, publish it anew.")
    miss = _judge(event, version, filters) if version else None
    if version and miss is None and event.created_at - version.created_at < _COMMIT_TIME:
        earlier = version_at(subscription.id, version.created_at)
        miss = _judge(event, earlier, filters) if earlier else None
        version = earlier if miss or earlier is None else version
    created = when(subscription.created_at)
    verdict: str = Miss.CREATED_LATER
    if version is None:
        detail = f"The subscription was created at {created}, after the event was accepted."
    elif miss:
        verdict, detail = miss
    elif event.produced_at and is_too_old(event.produced_at, subscription.created_at):
        produced = when(event.produced_at)
        detail = f"The record was produced at {produced}, over an hour before the subscription, created at {created}."
    else:
        detail = "The subscription was being changed while the event was accepted, and did not yet take it."
    return verdict, _advise(detail, event, subscription, filters)
