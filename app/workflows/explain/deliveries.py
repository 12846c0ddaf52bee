"""What has become of a delivery, and what stands in its way."""

from datetime import datetime

from sqlalchemy import func, select

from app.domain.access.hiding import shown_error, shown_url
from app.domain.deliveries.models import Attempt, Delivery, ErrorKind, State
from app.domain.deliveries.queries import attempts_of
from app.domain.deliveries.resending import KEPT_SETTINGS
from app.domain.deliveries.statements import TRANSITIONS
from app.domain.partners.queries import current_grant
from app.domain.subscriptions.authentication import unsent_warnings
from app.domain.subscriptions.matching import is_forbidden
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.opening import find_damage
from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.statements import run_in_session
from app.workflows.explain.verdicts import Action, Finding, after_erasure, partner_route, subscription_route, when
from app.workflows.lanes.scheduling.health import BREAKER_FAILURES
from app.workflows.monitoring.heartbeats import health_of

_UNSUSPENDED = '"is_suspended": false'
_REMEDIES = {
    ErrorKind.DNS: "Check the host name's spelling and its DNS record",
    ErrorKind.CONNECT: "Ask the receiver whether their server is up, on that port, and open to our addresses",
    ErrorKind.TLS: (
        "Ask the receiver to fix their certificate, or for a private CA set tls.ca_certificate or WEBHOOK_CA_FILE"
    ),
    ErrorKind.AUTH: "Check the token URL, client id, client secret and scope in auth with the receiver",
    ErrorKind.BLOCKED_ADDRESS: "Use a public address, or add this one to WEBHOOK_ALLOWED_NETWORKS",
    ErrorKind.TRANSFORM: "Fix the subscription's transform; POST /internal/preview tries one on this event",
}
_STATUS_REMEDIES = {
    **dict.fromkeys((301, 302, 303, 307, 308), "Set webhook_url to the address that it redirects to"),
    **dict.fromkeys((401, 403), "Check that the receiver has the current secret, and verifies the raw body"),
    **dict.fromkeys((404, 405), "Check the URL's path with the receiver"),
    410: "The receiver says that this URL is gone for good: get the new one",
    413: "Ask the receiver to take larger bodies, or shrink this one with a transform",
    429: "Set a rate_limit that the receiver can bear",
}


def _diagnose_authentication(attempt: Attempt, snapshot: Snapshot) -> tuple[str, str] | None:
    """More of the cause, and the remedy, if the failure is about who we are."""
    kind, error = attempt.error_kind, attempt.error or ""
    is_refused = attempt.response_status in (401, 403)
    if kind == ErrorKind.AUTH:
        return " The receiver demands an OAuth2 token, and we could not get one.", _REMEDIES[ErrorKind.AUTH]
    if kind == ErrorKind.BLOCKED_ADDRESS and "WEBHOOK_HTTPS_ONLY" in error:
        return "", "Set webhook_url to an https:// address"
    if (is_refused or kind == ErrorKind.TLS) and (unsent := unsent_warnings(snapshot)):
        return f" {' '.join(unsent)}", "Set the authentication again"
    if kind == ErrorKind.TLS and "client certificate" in error:
        return "", "Set tls.client_certificate and tls.client_key to an unexpired pair that the receiver trusts"
    if is_refused and snapshot.auth:
        doubted = "the user name and password" if snapshot.auth.get("type") == "basic" else "the scope and audience"
        return "", f"Check {doubted} in auth with the receiver, and that they have the current signing secret"
    return None


def _diagnose(attempt: Attempt, snapshot: Snapshot, timeout_ms: int) -> tuple[str, str]:
    """What went wrong, and its remedy."""
    cause = f"Attempt {attempt.attempt_number}, at {when(attempt.created_at)}, failed: {shown_error(attempt.error)}."
    if found := _diagnose_authentication(attempt, snapshot):
        return cause + found[0], found[1]
    kind = ErrorKind(attempt.error_kind or "")
    if kind == ErrorKind.TIMEOUT and "reply" in (attempt.error or ""):
        cause += " The request was sent, so the receiver may have handled it and answered, but too slowly to count."
        return (
            cause,
            f"Ask the receiver to answer first and work afterwards, or raise timeout_ms from {timeout_ms}",
        )
    if kind == ErrorKind.BAD_REPLY and attempt.response_status:
        cause += " The receiver did answer, but the mdp protocol counts only code 0 as success."
        return cause, 'Ask the receiver to answer HTTP 200 with {"code": 0}'
    if kind in (ErrorKind.TIMEOUT, ErrorKind.BAD_REPLY):
        return cause, _REMEDIES[ErrorKind.CONNECT]
    if kind == ErrorKind.HTTP_STATUS:
        general = "Show the receiver their reply, which is in the attempt"
        return cause, _STATUS_REMEDIES.get(attempt.response_status or 0, general)
    return cause, _REMEDIES[kind]


def _outdated(delivery: Delivery, subscription: Subscription) -> str | None:
    """How the delivery's snapshot differs from the subscription in what it sends."""
    then, now = delivery.version.snapshot, subscription.snapshot
    if delivery.event.notify_url is None and then.webhook_url != now.webhook_url:
        return (
            f"It keeps the snapshot of the settings from when it was created, so it goes to the old URL "
            f"{shown_url(then.webhook_url)}, and not to the current {shown_url(now.webhook_url)}."
        )
    changed = select(func.jsonb_array_elements_text(SubscriptionVersion.changed)).where(
        SubscriptionVersion.subscription_id == subscription.id,
        SubscriptionVersion.id > delivery.version_id,
        SubscriptionVersion.action == "changed",
    )
    if names := sorted((KEPT_SETTINGS - {"webhook_url"}) & set(db.session.scalars(changed))):
        return f"It keeps the snapshot of the settings from when it was created, with the old {' and '.join(names)}."
    return None


def _obstacle(delivery: Delivery, subscription: Subscription, now: datetime) -> Finding | None:
    """What keeps an unfinished delivery from being sent when it is due."""
    snapshot, lane = subscription.snapshot, subscription.lane
    change = subscription_route(Kind.SUBSCRIPTION.show(subscription.id))
    if snapshot.is_deleted:
        return Finding("The subscription was deleted, so it is being ended.", "Nothing.")
    if subscription.is_partner_suspended:
        step = f"Lift the partner's suspension ({partner_route(subscription.partner_id)} with {_UNSUSPENDED})."
        return Finding("It waits: the partner is suspended.", step, Action.EDIT_PARTNER)
    if lane.narrowed_at:
        return Finding("It waits while the deliveries that are no longer allowed are ended.", "Wait a moment.")
    if snapshot.is_suspended:
        return Finding(
            "It waits: the subscription is suspended.",
            f"Lift the suspension ({change} with {_UNSUSPENDED}).",
            Action.SWITCH_ON,
        )
    if not snapshot.is_active:
        detail = f"It waits: the subscription is switched off. {shown_error(snapshot.disabled_reason) or ''}".strip()
        return Finding(
            detail, f'Switch it on ({change} with "is_active": true); what waits is then sent.', Action.SWITCH_ON
        )
    if problem := find_damage(subscription) or lane.problem:
        detail = f"It waits, and uses no attempt: the subscription cannot be read. {problem}"
        return Finding(
            detail, f"Repair the subscription ({change}); what waits is then sent.", Action.EDIT_SUBSCRIPTION
        )
    if snapshot.ordered and delivery.order_key is not None:
        head = run_in_session(TRANSITIONS["find_head_of_key"], lane=subscription.id, key=delivery.order_key)[0].id
        if head not in (None, delivery.id):
            first = Kind.DELIVERY.show(head)
            detail = f"It waits its turn behind {first}, which has the same ordering key."
            return Finding(detail, f"Get {first} delivered, or end it; this one follows.")
    if lane.held_until and lane.held_until > max(now, delivery.next_attempt_at or now):
        is_open = snapshot.circuit_breaker and lane.failure_streak >= BREAKER_FAILURES
        holder = "the circuit breaker" if is_open else "the receiver's Retry-After"
        detail = f"The lane is held by {holder} until {when(lane.held_until)}, which uses no attempt."
        return Finding(detail, "Wait, or retry it to send it now.", Action.RETRY)
    if not health_of("worker").is_alive:
        return Finding("No worker is running, so nothing is being sent.", "Start one: hooklane worker.")
    return None


def _schedule(delivery: Delivery, subscription: Subscription, now: datetime) -> str:
    assert delivery.next_attempt_at is not None
    snapshot = subscription.snapshot
    if delivery.next_attempt_at > now:
        left = (
            snapshot.attempts(delivery.version.snapshot.protocol)
            - delivery.attempt_number
            + delivery.attempts_before_replay
        )
        return f"The next try is at {when(delivery.next_attempt_at)}; tries left: {max(1, left)}."
    pace = f", which sends at most {snapshot.rate_limit} a second" if snapshot.rate_limit else ""
    return f"The next try has been due since {when(delivery.next_attempt_at)}, and it is in its lane{pace}."


def explain_delivery(delivery: Delivery, subscription: Subscription) -> Finding:
    finding = _explain_state(delivery, subscription)
    return after_erasure(finding.detail, delivery.event.erased_at) if delivery.event.erased_at else finding


def _explain_state(delivery: Delivery, subscription: Subscription) -> Finding:
    attempts = attempts_of(delivery)
    retry = f"POST /internal/webhook-deliveries/{Kind.DELIVERY.show(delivery.id)}/retry"
    outdated = _outdated(delivery, subscription)
    again = Action.RETRY_WITH_CURRENT_CONFIG if outdated else Action.RETRY
    retry += ' with "use_current_config": true' if outdated else ""
    success = next((attempt for attempt in reversed(attempts) if attempt.delivered_at), None)
    if delivery.state == State.DELIVERED:
        answer = (
            f" on attempt {success.attempt_number}, and the receiver answered HTTP {success.response_status}"
            if success
            else ""
        )
        moment = when(delivery.delivered_at or delivery.created_at)
        detail = f"It was delivered to {shown_url(delivery.webhook_url)} at {moment}{answer}."
        step = f"Nothing. The receiver can look for it in their logs; to send it again, retry it ({retry})."
        return Finding(" ".join(filter(None, (detail, outdated))), step, again if outdated else None)

    parts, remedy = [f"It has not been sent to {shown_url(delivery.webhook_url)} yet."], None
    if attempts and attempts[-1].error and delivery.state != State.PENDING:
        timeout_ms = subscription.snapshot.timeout(delivery.version.snapshot.protocol)
        cause, remedy = _diagnose(attempts[-1], subscription.snapshot, timeout_ms)
        parts = [f"It has not reached {shown_url(delivery.webhook_url)}.", cause]
    if delivery.state == State.ENDED:
        parts = [
            f"It was ended at {when(delivery.finished_at or delivery.created_at)}. {shown_error(delivery.error)}",
            *parts[1:],
        ]
        parts += ["A send that was already in flight did arrive."] if success and success is attempts[-1] else []
    elif delivery.state == State.DEAD:
        parts.append("It is a dead letter, and is not tried again by itself.")
    parts += [outdated] if outdated else []

    if delivery.finished_at:
        if subscription.deleted_at:
            return Finding(
                " ".join(parts),
                "The subscription is deleted. Create a new one, and replay what it is missing.",
            )
        if delivery.state == State.ENDED and is_forbidden(
            delivery.event, subscription.snapshot, current_grant(subscription)
        ):
            return Finding(" ".join(parts), "Nothing, unless it should be allowed again; then replay what was ended.")
        first = f"{remedy}; then retry" if remedy and not outdated else "Retry"
        if subscription.is_on:
            return Finding(" ".join(parts), f"{first} it ({retry}).", again)
        switch = Action.EDIT_PARTNER if subscription.is_partner_suspended else Action.SWITCH_ON
        return Finding(" ".join(parts), f"{first} it ({retry}). It goes once the subscription is switched on.", switch)

    now: datetime = db.session.execute(select(func.clock_timestamp())).scalar_one()
    obstacle = _obstacle(delivery, subscription, now)
    detail = " ".join([*parts, obstacle.detail if obstacle else _schedule(delivery, subscription, now)])
    if outdated:
        retarget = subscription_route(Kind.SUBSCRIPTION.show(subscription.id), "retarget")
        step = f"Retarget the subscription ({retarget}) to redirect all that waits, or retry this one alone ({retry})."
        action = obstacle.action if obstacle and not subscription.is_on else Action.RETARGET
        return Finding(detail, f"{step} {obstacle.next_step}" if obstacle else step, action)
    if obstacle:
        return Finding(detail, f"{remedy}. {obstacle.next_step}" if remedy else obstacle.next_step, obstacle.action)
    step = f"{remedy}. Then wait for the next try, or retry it now ({retry})." if remedy else "Wait a moment."
    return Finding(detail, step, Action.RETRY if remedy else None)
