"""Who must act next on an unfinished delivery that its partner pulls."""

from datetime import datetime, timedelta

from sqlalchemy import select

from app.domain.deliveries.models import Delivery
from app.domain.deliveries.tables import offers
from app.domain.subscriptions.models import Subscription
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase, sentences
from app.foundation.settings import get_settings
from app.workflows.explain.verdicts import Finding


def explain_offer(delivery: Delivery) -> Finding | None:
    """Return None unless a puller holds the delivery."""
    until = db.session.scalar(select(offers.c.expires_at).where(offers.c.delivery_id == delivery.id))
    if until is None:
        return None
    detail = Phrase("held_by_puller", attempt=delivery.attempt_number, until=until)
    return Finding(detail, Phrase("wait_for_acknowledgement"))


def explain_wait_for_pull(delivery: Delivery, subscription: Subscription, now: datetime) -> Finding | None:
    """Return None if the delivery only waits for the time of its retry."""
    if delivery.retry_requested_at is None and (delivery.next_attempt_at or now) > now:
        return None
    if subscription.ordered and delivery.order_key is not None:
        of_key = select(offers.c.delivery_id).filter_by(subscription_id=subscription.id, order_key=delivery.order_key)
        if held := db.session.scalar(of_key.limit(1)):
            return Finding(Phrase("key_held_by_puller", held=Kind.DELIVERY.show(held)), Phrase("wait"))
    pulled_at = subscription.lane.pulled_at
    ends_at = delivery.created_at + timedelta(days=get_settings().webhook_attempts_retention_days)
    detail = sentences(
        Phrase("waits_to_be_pulled"),
        Phrase("last_pulled_at", at=pulled_at) if pulled_at else Phrase("never_pulled"),
        Phrase("pulls_are_paced", rate=subscription.snapshot.rate_limit) if subscription.snapshot.rate_limit else None,
        Phrase("ends_unless_pulled", at=ends_at),
    )
    return Finding(detail, Phrase("ask_to_pull"))
