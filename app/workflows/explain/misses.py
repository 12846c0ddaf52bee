"""Why an event has no delivery for a subscription, judged as things stood then."""

from datetime import timedelta

from app.domain.event_types.codes import covers
from app.domain.event_types.registry import opt_in_codes
from app.domain.events.models import Event
from app.domain.grants.grant import Grant
from app.domain.grants.sharing import Refusal, share_of
from app.domain.partners.queries import current_grant, grant_at, grant_version_at
from app.domain.subscriptions.matching import Filtered, Filters, Miss, find_content_miss, find_miss, is_too_old
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.queries import version_at
from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.workflows.explain.verdicts import (
    EXPIRED,
    Action,
    Finding,
    after_erasure,
    api_hint,
    partner_route,
    subscription_route,
)

_COMMIT_TIME = timedelta(seconds=20)
"""A change's timestamp is taken shortly before its commit, so intake may not have seen a change this recent."""


class _FiltersWithoutContent(Filters):
    """An erased event that has no delivery, and met every other condition, was stopped by the filter."""

    def run(self, expression: str) -> Filtered:
        return Filtered(False)


def _is_opt_in(event: Event) -> bool:
    """Event types keep no history, so this is the type's present setting."""
    return event.type in opt_in_codes()


def _franchise(franchise_id: str | None) -> Phrase:
    return Phrase("without_franchise" if franchise_id is None else "with_franchise", franchise=franchise_id)


def _store(store_id: str | None) -> Phrase:
    return Phrase("without_store" if store_id is None else "with_store", store=store_id)


def _cause_in_grant(event: Event, grant: Grant, filters: Filters) -> Phrase:
    match share_of(grant, event, filters).refusal:
        case Refusal.FRANCHISE:
            return Phrase("franchise_not_granted", its=_franchise(event.franchise_id))
        case Refusal.STORE:
            return Phrase("store_not_granted", its=_store(event.store_id), franchise=event.franchise_id)
        case Refusal.FILTER | Refusal.NOT_AN_OBJECT | Refusal.ABOUT_OTHERS if event.erased_at:
            return Phrase("grant_cannot_be_tried")
        case Refusal.FILTER:
            error = filters.run(grant.filter or "@").error
            code = "partner_filter_failed" if error else "partner_filter_was_false"
            return Phrase(code, filter=grant.filter, quote=error)
        case Refusal.NOT_AN_OBJECT:
            return Phrase("content_withheld")
        case Refusal.ABOUT_OTHERS:
            return Phrase("event_about_others")
    return Phrase("type_not_granted", granted=", ".join(grant.allowed_events), type=event.type)


def _cause(miss: Miss, event: Event, then: Snapshot, grant: Grant | None, filters: Filters) -> Phrase:
    match miss:
        case Miss.NOT_SUBSCRIBED if event.target_subscription_id:
            return Phrase("addressed_to_another", subscription=Kind.SUBSCRIPTION.show(event.target_subscription_id))
        case Miss.NOT_SUBSCRIBED if covers(then.events, event.type):
            return Phrase("type_is_opt_in", taken=", ".join(then.events), type=event.type)
        case Miss.NOT_SUBSCRIBED:
            return Phrase("type_not_subscribed", taken=", ".join(then.events), type=event.type)
        case Miss.OTHER_FRANCHISE:
            return Phrase("other_franchise", its=_franchise(event.franchise_id), taken=_franchise(then.franchise_id))
        case Miss.OTHER_STORE:
            return Phrase("other_store", its=_store(event.store_id), taken=then.store_id)
        case Miss.NOT_GRANTED if grant:
            return _cause_in_grant(event, grant, filters)
        case Miss.NOT_ALLOWED:
            return Phrase("type_withdrawn", type=event.type)
        case Miss.FILTERED_OUT if event.erased_at:
            return Phrase("filter_cannot_be_tried", filter=then.filter)
        case Miss.FILTERED_OUT:
            error = filters.run(then.filter or "@").error
            return Phrase("filter_failed" if error else "filter_was_false", filter=then.filter, quote=error)
        case Miss.SUSPENDED:
            return Phrase("was_suspended" if then.is_suspended else "partner_was_suspended")
        case Miss.INACTIVE if then.disabled_reason:
            return Phrase("was_disabled", reason=then.why_disabled)
        case Miss.INACTIVE:
            return Phrase("was_switched_off")
    return Phrase("was_deleted")


def _advise(detail: Phrase, event: Event, subscription: Subscription, filters: Filters) -> Finding:
    """The next step depends on the subscription as it is now."""
    now = subscription.snapshot
    if event.erased_at:
        return after_erasure(detail, event.erased_at)
    if now.is_deleted:
        return Finding(detail, Phrase("create_subscription_again"))
    if event.target_subscription_id not in (None, subscription.id):
        return Finding(detail, Phrase("no_other_can_receive"))
    replay_hint = api_hint(subscription_route(subscription.id, "replay"), '"include": ["missing"]')
    replay = Phrase("replay_missing", hint=replay_hint)
    partner_hint, own_hint = api_hint(partner_route(now.partner_id)), api_hint(subscription_route(subscription.id))
    miss = find_content_miss(event, subscription.id, now, current_grant(subscription), filters, _is_opt_in(event))
    if miss == Miss.NOT_GRANTED:
        return Finding(detail, Phrase("widen_grant", hint=partner_hint, then=replay), Action.EDIT_PARTNER)
    if miss:
        field = {
            Miss.OTHER_FRANCHISE: "franchise_id",
            Miss.OTHER_STORE: "store_id",
            Miss.NOT_ALLOWED: "allowed_events",
            Miss.FILTERED_OUT: "filter",
        }
        step = Phrase("change_field", field=field.get(miss, "events"), hint=own_hint, then=replay)
        return Finding(detail, step, Action.EDIT_SUBSCRIPTION)
    if subscription.is_partner_suspended:
        return Finding(detail, Phrase("lift_suspension_then", hint=partner_hint, then=replay), Action.EDIT_PARTNER)
    if not subscription.is_on:
        return Finding(detail, Phrase("switch_on_then", hint=own_hint, then=replay), Action.SWITCH_ON)
    return Finding(detail, Phrase("matches_now", then=replay), Action.REPLAY)


def _judge(event: Event, version: SubscriptionVersion, filters: Filters) -> tuple[Miss, Phrase] | None:
    """Find why the event did not match these settings, under the grant that was in force then."""
    then = version.snapshot
    granted = grant_version_at(then, event.created_at)
    grants = [granted.grant if granted else None]
    if granted and event.created_at - granted.created_at < _COMMIT_TIME:
        grants.append(grant_at(then, granted.created_at))
    for grant in grants:
        if miss := find_miss(event, version.subscription_id, then, grant, filters, _is_opt_in(event)):
            return miss, _cause(miss, event, then, grant, filters)
    return None


def explain_miss(event: Event, subscription: Subscription) -> tuple[str, Finding]:
    """Return the verdict, with its detail and its next step."""
    if subscription.id in (event.expired_for or ()):
        return EXPIRED, Finding(Phrase("delivery_expired"), Phrase("publish_anew"))
    version = version_at(subscription.id, event.created_at)
    filters = _FiltersWithoutContent(event.envelope) if event.erased_at else Filters(event.envelope)
    miss = _judge(event, version, filters) if version else None
    if version and miss is None and event.created_at - version.created_at < _COMMIT_TIME:
        earlier = version_at(subscription.id, version.created_at)
        miss = _judge(event, earlier, filters) if earlier else None
        version = earlier if miss or earlier is None else version
    verdict: str = Miss.CREATED_LATER
    if version is None:
        detail = Phrase("created_later", created_at=subscription.created_at)
    elif miss:
        verdict, detail = miss
    elif event.produced_at and is_too_old(event.produced_at, subscription.created_at):
        detail = Phrase("produced_too_early", produced_at=event.produced_at, created_at=subscription.created_at)
    else:
        detail = Phrase("changed_meanwhile")
    return verdict, _advise(detail, event, subscription, filters)
