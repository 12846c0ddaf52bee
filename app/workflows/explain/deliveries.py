"""What has become of a delivery, and what stands in its way."""

from datetime import datetime, timedelta

from sqlalchemy import func, select

from app.domain.deliveries.models import Delivery, State
from app.domain.deliveries.pulls import AWAITS_ACKNOWLEDGEMENT
from app.domain.deliveries.queries import attempts_of
from app.domain.deliveries.resending import KEPT_SETTINGS
from app.domain.deliveries.sharing import is_outside_grant
from app.domain.deliveries.statements import TRANSITIONS
from app.domain.partners.queries import current_grant
from app.domain.subscriptions.decryption import find_problem
from app.domain.subscriptions.matching import is_forbidden
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.queries import show_address
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase, sentences
from app.foundation.statements import run_in_session
from app.workflows.explain.diagnosis import diagnose
from app.workflows.explain.pulls import explain_offer, explain_wait_for_pull
from app.workflows.explain.verdicts import Action, Finding, after_erasure, api_hint, partner_route, subscription_route
from app.workflows.lanes.scheduling.health import BREAKER_FAILURES
from app.workflows.monitoring.heartbeats import health_of

_UNSUSPENDED = '"is_suspended": false'


def _describe_outdated(delivery: Delivery, subscription: Subscription) -> Phrase | None:
    """Say how the delivery's snapshot differs from the subscription's current settings, if it does."""
    then, now = delivery.version.snapshot, subscription.snapshot
    if then.destination_type is not now.destination_type:
        return None  # Any further attempt uses the current settings.
    if then.address != now.address and not (then.webhook_url and delivery.event.notify_url):
        code = "keeps_old_url" if then.webhook_url else "keeps_old_address"
        return Phrase(code, old=show_address(then), new=show_address(now))
    changed = select(func.jsonb_array_elements_text(SubscriptionVersion.changed)).where(
        SubscriptionVersion.subscription_id == subscription.id,
        SubscriptionVersion.id > delivery.version_id,
        SubscriptionVersion.action == "changed",
    )
    if names := sorted((KEPT_SETTINGS - {"webhook_url", "destination"}) & set(db.session.scalars(changed))):
        labels = tuple(Phrase("quoted_field", field=name) for name in names)
        return Phrase("keeps_old_settings", names=" and ".join(names), labels=labels)
    return None


def _find_obstacle(delivery: Delivery, subscription: Subscription, now: datetime) -> Finding | None:
    """Find whatever keeps an unfinished delivery from being sent when it is due."""
    snapshot, lane = subscription.snapshot, subscription.lane
    change = subscription_route(subscription.id)
    if snapshot.is_deleted:
        return Finding(Phrase("being_ended"), Phrase("do_nothing"))
    if subscription.is_pulled and (offer := explain_offer(delivery)):
        return offer
    if subscription.is_partner_suspended:
        step = Phrase("lift_partner_suspension", hint=api_hint(partner_route(subscription.partner_id), _UNSUSPENDED))
        return Finding(Phrase("waits_for_partner"), step, Action.EDIT_PARTNER)
    if lane.narrowed_at:
        return Finding(Phrase("waits_for_narrowing"), Phrase("wait"))
    if snapshot.is_suspended:
        step = Phrase("lift_suspension", hint=api_hint(change, _UNSUSPENDED))
        return Finding(Phrase("waits_suspended"), step, Action.SWITCH_ON)
    if not snapshot.is_active:
        step = Phrase("switch_on", hint=api_hint(change, '"is_active": true'))
        return Finding(sentences(Phrase("waits_switched_off"), snapshot.why_disabled), step, Action.SWITCH_ON)
    if problem := find_problem(subscription):
        step = Phrase("repair_subscription", hint=api_hint(change))
        return Finding(Phrase("waits_unreadable", problem=problem), step, Action.EDIT_SUBSCRIPTION)
    if snapshot.ordered and delivery.order_key is not None:
        head = run_in_session(TRANSITIONS["find_head_of_key"], lane=subscription.id, key=delivery.order_key)[0].id
        if head not in (None, delivery.id):
            first = Kind.DELIVERY.show(head)
            return Finding(Phrase("waits_its_turn", first=first), Phrase("finish_first", first=first))
    if subscription.is_pulled:
        return explain_wait_for_pull(delivery, subscription, now)
    if lane.held_until and lane.held_until > max(now, delivery.next_attempt_at or now):
        is_open = snapshot.circuit_breaker and lane.failure_streak >= BREAKER_FAILURES
        detail = Phrase("held_by_breaker" if is_open else "held_by_receiver", until=lane.held_until)
        return Finding(detail, Phrase("wait_or_retry"), Action.RETRY)
    if not health_of("worker").is_alive:
        return Finding(Phrase("nothing_is_sent"), Phrase("start_worker"))
    return None


def _describe_schedule(delivery: Delivery, subscription: Subscription, now: datetime) -> Phrase:
    snapshot, due_at = subscription.snapshot, delivery.next_attempt_at
    assert due_at is not None
    if due_at > now:
        used = delivery.attempt_number - delivery.attempts_before_replay
        left = snapshot.attempts(delivery.version.snapshot.protocol) - used
        return Phrase("pullable_from" if subscription.is_pulled else "next_try_at", at=due_at, left=max(1, left))
    if (batch := delivery.version.snapshot.batch) and delivery.state == State.PENDING:
        send_by = due_at + timedelta(seconds=batch["max_wait_seconds"])
        if send_by > now:
            return Phrase("waits_for_batch", at=send_by)
    rate = snapshot.rate and round(snapshot.rate, 3)
    return Phrase("next_try_paced" if rate else "next_try_due", at=due_at, rate=rate)


class _DeliveryExplainer:
    """One delivery, and what is known about it before the next step is chosen."""

    def __init__(self, delivery: Delivery, subscription: Subscription) -> None:
        self._delivery, self._subscription = delivery, subscription
        self._attempts = attempts_of(delivery)
        self._url = delivery.address
        """This is None if the delivery is pulled."""
        self._outdated = _describe_outdated(delivery, subscription)
        self._retry_action = Action.RETRY_WITH_CURRENT_CONFIG if self._outdated else Action.RETRY
        retry_route = f"POST /internal/webhook-deliveries/{Kind.DELIVERY.show(delivery.id)}/retry"
        self._retry_hint = api_hint(retry_route, '"use_current_config": true' if self._outdated else None)

    def explain(self) -> Finding:
        if self._delivery.state == State.DELIVERED:
            return self._explain_delivered()
        failure, remedy = self._last_failure()
        history = sentences(*self._history(failure), self._outdated)
        if self._delivery.finished_at:
            return self._advise_on_finished(history, remedy)
        return self._advise_on_waiting(history, remedy)

    def _explain_delivered(self) -> Finding:
        moment = self._delivery.delivered_at or self._delivery.created_at
        detail = Phrase("delivered", url=self._url, at=moment)
        if success := next((attempt for attempt in reversed(self._attempts) if attempt.delivered_at), None):
            number, status = success.attempt_number, success.response_status
            code = "accepted_on_attempt" if status is None else "delivered_on_attempt"
            detail = Phrase(code, url=self._url, at=moment, attempt=number, status=status)
        if self._url is None:
            detail = Phrase("acknowledged", at=moment)
        if is_outside_grant(self._delivery, self._subscription):
            return Finding(detail, Phrase("nothing_unless_granted"))
        step = Phrase("nothing_or_retry", hint=self._retry_hint)
        return Finding(sentences(detail, self._outdated), step, self._retry_action if self._outdated else None)

    def _last_failure(self) -> tuple[Phrase | None, Phrase | None]:
        """Return what went wrong in the last attempt, and its remedy. Both are None if nothing went wrong."""
        last = self._attempts[-1] if self._attempts else None
        if last is None or last.error is None or self._delivery.state == State.PENDING:
            return None, None
        if last.error.code == AWAITS_ACKNOWLEDGEMENT:
            return Phrase("pulled_before_ending") if self._delivery.state == State.ENDED else None, None
        snapshot, error = self._subscription.snapshot, last.error
        diagnosis = diagnose(last, error, snapshot, snapshot.timeout(self._delivery.version.snapshot.protocol))
        failed = Phrase("attempt_failed", attempt=last.attempt_number, at=last.created_at, error=error)
        return sentences(failed, diagnosis.remark), diagnosis.remedy

    def _history(self, failure: Phrase | None) -> list[Phrase | None]:
        delivery = self._delivery
        if delivery.state == State.ENDED:
            ended = Phrase("ended", at=delivery.finished_at or delivery.created_at, reason=delivery.error)
            has_arrived = bool(self._attempts and self._attempts[-1].delivered_at)
            return [ended, failure, Phrase("arrived_in_flight") if has_arrived else None]
        progress = Phrase("not_reached" if failure else "not_sent_yet", url=self._url) if self._url else None
        return [progress, failure, Phrase("dead_letter") if delivery.state == State.DEAD else None]

    def _advise_on_finished(self, detail: Phrase, remedy: Phrase | None) -> Finding:
        delivery, subscription = self._delivery, self._subscription
        if subscription.deleted_at:
            return Finding(detail, Phrase("create_subscription_again"))
        is_ended = delivery.state == State.ENDED
        if is_ended and is_forbidden(delivery.event, subscription.snapshot, current_grant(subscription)):
            return Finding(detail, Phrase("nothing_unless_allowed"))
        if is_outside_grant(delivery, subscription):
            return Finding(detail, Phrase("nothing_unless_granted"))
        step = Phrase("retry", hint=self._retry_hint)
        if remedy and not self._outdated:
            step = Phrase("remedy_then_retry", remedy=remedy, hint=self._retry_hint)
        if subscription.is_on:
            return Finding(detail, step, self._retry_action)
        switch = Action.EDIT_PARTNER if subscription.is_partner_suspended else Action.SWITCH_ON
        return Finding(detail, sentences(step, Phrase("goes_once_switched_on")), switch)

    def _advise_on_waiting(self, history: Phrase, remedy: Phrase | None) -> Finding:
        delivery, subscription = self._delivery, self._subscription
        now: datetime = db.session.execute(select(func.clock_timestamp())).scalar_one()
        obstacle = _find_obstacle(delivery, subscription, now)
        detail = sentences(history, obstacle.detail if obstacle else _describe_schedule(delivery, subscription, now))
        if self._outdated:
            retarget_hint = api_hint(subscription_route(subscription.id, "retarget"))
            step = Phrase("retarget_or_retry", retarget_hint=retarget_hint, hint=self._retry_hint)
            action = obstacle.action if obstacle and not subscription.is_on else Action.RETARGET
            return Finding(detail, sentences(step, obstacle.next_step if obstacle else None), action)
        if obstacle:
            first = Phrase("remedy", remedy=remedy) if remedy else None
            return Finding(detail, sentences(first, obstacle.next_step), obstacle.action)
        if remedy:
            return Finding(detail, Phrase("remedy_then_wait", remedy=remedy, hint=self._retry_hint), Action.RETRY)
        return Finding(detail, Phrase("wait"))


def explain_delivery(delivery: Delivery, subscription: Subscription) -> Finding:
    finding = _DeliveryExplainer(delivery, subscription).explain()
    return after_erasure(finding.detail, delivery.event.erased_at) if delivery.event.erased_at else finding
