"""Explaining what became of the events that an id names."""

from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, or_, select

from app.domain.access.hiding import sees_content
from app.domain.alerts.models import AlertKind
from app.domain.alerts.queries import unacknowledged
from app.domain.deliveries.models import Delivery
from app.domain.events.models import REASON_WORDS, Event, Reason, RejectedEvent, Source
from app.domain.events.queries import (
    EventView,
    RejectedEventView,
    show_event,
    show_rejected_event,
)
from app.domain.partners.models import GrantedFranchise, Partner
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.queries import get_subscription
from app.domain.subscriptions.snapshot import ALL_FRANCHISES
from app.foundation.database import db
from app.foundation.fields import id_from
from app.foundation.ids import Kind, read_any_id
from app.workflows.explain.deliveries import explain_delivery
from app.workflows.explain.lookup import describe_search, find_events, find_rejected, is_in_outbox
from app.workflows.explain.misses import explain_miss
from app.workflows.explain.topics import TopicsExplained, explain_topics
from app.workflows.explain.verdicts import Verdict
from app.workflows.monitoring.heartbeats import PartHealth, health_of

MOST_SUBSCRIPTIONS = 200
_MOST_NOT_GRANTED = 20
_REJECTION_REMEDIES = {
    Reason.NOT_JSON: "Have the producer send it again as a JSON object in UTF-8",
    Reason.NO_FRANCHISE: "Have the producer add franchise_id, or set franchise_path or EVENT_FRANCHISE_PATH and",
    Reason.UNREGISTERED_TYPE: "Have the producer correct the code, or register it (POST /internal/event-types) and",
    Reason.SCHEMA_MISMATCH: "Have the producer correct it, or change the type's schema and",
    Reason.TOO_LARGE: "Have the producer send less, or raise the limit and",
    Reason.UNSTORABLE: "Remove the cause that it names, and",
    Reason.ID_CONFLICT: "If it really is another event, and not a repeat,",
    Reason.NO_TYPE: "Have the producer add the type, or correct its source's format or type_path and",
    Reason.UNDECODABLE: "Have the producer send it again, or point SCHEMA_REGISTRY_URL to its schema and",
    Reason.FILTER_ERROR: "Correct its source's filter, and",
    Reason.DISABLED_TYPE: "If such events are wanted after all, switch the type on and",
}
_RECORD_REMEDIES = _REJECTION_REMEDIES | {
    Reason.NOT_JSON: "Have the producer send it again as a JSON object in UTF-8, or correct its Kafka source and",
    Reason.UNREGISTERED_TYPE: "Register the code (POST /internal/event-types), or map it in a source's type_map, and",
}


class ExplainedEvent(EventView):
    summary: str
    verdicts: list[Verdict]


class ExplainedRejection(RejectedEventView):
    next_step: str


class Explanation(BaseModel):
    outcome: Literal["accepted", "rejected", "not_found"]
    summary: str
    next_step: str | None
    events: list[ExplainedEvent] = Field(description="Oldest first.")
    rejected_events: list[ExplainedRejection]
    bridge: PartHealth
    searched: str | None = Field(default=None, description="Set if nothing was found.")
    topics: TopicsExplained | None = Field(default=None, description="Set if nothing was found, and Kafka is used.")


def _is_of(event: Event) -> ColumnElement[bool]:
    return (Delivery.accepted_at == event.created_at) & (Delivery.event_id == event.id)


def _candidates(event: Event) -> list[Subscription]:
    """Those that have a delivery of it, then those that are or were of its franchise, its own store's first.

    Of the partners that are not granted its franchise there may be thousands, so only the last changed are shown.
    """
    if event.target_subscription_id:
        return list(db.session.scalars(select(Subscription).where(Subscription.id == event.target_subscription_id)))
    franchise = SubscriptionVersion.franchise_id
    of_franchise = select(SubscriptionVersion.subscription_id).where(
        or_(franchise == event.franchise_id, franchise == ALL_FRANCHISES)
    )
    served = select(Delivery.subscription_id).where(_is_of(event))
    is_of_store = Subscription.store_id.is_(None) | Subscription.store_id.is_not_distinct_from(event.store_id)
    statement = select(Subscription).where(Subscription.id.in_(of_franchise.union(served)))
    order = Subscription.id.in_(served).desc(), is_of_store.desc(), Subscription.id
    granted = select(GrantedFranchise.partner_id).where(
        GrantedFranchise.franchise_id.in_([event.franchise_id, ALL_FRANCHISES])
    )
    is_likely = Subscription.partner_id.is_(None) | Subscription.partner_id.in_(granted) | Subscription.id.in_(served)
    likely = statement.where(is_likely).order_by(*order).limit(MOST_SUBSCRIPTIONS)
    others = statement.join(Partner).where(~is_likely).order_by(Partner.updated_at.desc(), Subscription.id)
    return [*db.session.scalars(likely), *db.session.scalars(others.limit(_MOST_NOT_GRANTED))]


def explain_event(event: Event, subscription_id: int | None = None) -> list[Verdict]:
    subscriptions = (
        _candidates(event) if subscription_id is None else [get_subscription(subscription_id, deleted_too=True)]
    )
    found = select(Delivery).where(_is_of(event), Delivery.subscription_id.in_([s.id for s in subscriptions]))
    deliveries = {delivery.subscription_id: delivery for delivery in db.session.scalars(found)}
    verdicts = []
    for subscription in subscriptions:
        delivery = deliveries.get(subscription.id)
        verdict, finding = (
            (delivery.state, explain_delivery(delivery, subscription))
            if delivery
            else explain_miss(event, subscription)
        )
        verdicts.append(
            Verdict(
                subscription_id=Kind.SUBSCRIPTION.show(subscription.id),
                partner_id=Kind.PARTNER.show(subscription.partner_id) if subscription.partner_id else None,
                subscriber_name=subscription.subscriber_name,
                verdict=verdict,
                delivery_id=Kind.DELIVERY.show(delivery.id) if delivery else None,
                **finding._asdict(),
            )
        )
    return verdicts


def _explained(event: Event, subscription_id: int | None) -> ExplainedEvent:
    verdicts = explain_event(event, subscription_id)
    arrived, queued = (
        sum(v.verdict == "delivered" for v in verdicts),
        sum(v.delivery_id is not None for v in verdicts),
    )
    if queued:
        summary = f"Delivered to {arrived} of the {queued} that it matched."
    elif verdicts:
        summary = "It matched no subscription."
    else:
        scope = f"the franchise {event.franchise_id}" if event.franchise_id else "events without a franchise"
        summary = f"No subscription exists for {scope}. Create one, and replay what it is missing."
    summary += f" {event.note}" if event.note and sees_content() else ""
    summary += " Its content has been erased." if event.erased_at else ""
    return ExplainedEvent(**dict(show_event(event)), summary=summary, verdicts=verdicts)


def explain_rejection(row: RejectedEvent) -> ExplainedRejection:
    view = show_rejected_event(row)
    if view.erased_at:
        return ExplainedRejection(**dict(view), next_step="Nothing: it cannot be reprocessed.")
    is_record = view.source == Source.KAFKA
    step = (_RECORD_REMEDIES if is_record else _REJECTION_REMEDIES)[view.reason]
    step += (
        "."
        if view.reason == Reason.NOT_JSON and not is_record
        else f" reprocess it (POST /internal/rejected-events/{view.id}/reprocess)."
    )
    return ExplainedRejection(**dict(view), next_step=step)


def _never_arrived(bridge: PartHealth) -> tuple[str, str]:
    summary = "No event with this id was found."
    ask = "Ask the producer whether it was sent and committed, to which topic or route, and with which id."
    if not bridge.is_alive:
        return (
            f"{summary} No bridge is running, so nothing is being read from Kafka.",
            f"Start the bridge (hooklane bridge). If it did not come by Kafka: {ask}",
        )
    if bridge.error:
        return (
            f"{summary} The bridge is held up: {bridge.error}",
            "Run hooklane doctor, fix what it names, and ask again.",
        )
    if bridge.held_topics:
        return f"{summary} {bridge.held_topics[0]}", f"If it was sent to that topic, remove the cause. Otherwise: {ask}"
    if missed := unacknowledged(AlertKind.RECORDS_MISSED, 1):
        summary += f" It may be among the {missed[0].summary}: {missed[0].last_error}"
    if bridge.lag:
        return (
            f"{summary} The bridge's lag is {bridge.lag:,} records, so it may still be in Kafka.",
            f"Ask again once the lag is 0. Then: {ask}",
        )
    return f"{summary} The bridge is running and has no lag.", ask


def _not_found(bridge: PartHealth, topics: TopicsExplained | None) -> tuple[str, str]:
    if topics is None or not topics.waiting:
        return _never_arrived(bridge)
    other_lag = max(0, (bridge.lag or 0) - topics.waiting_records)
    summary, step = _never_arrived(bridge.model_copy(update={"lag": other_lag}))
    return (
        f"{summary} But a Kafka source is off, so the records of its topics wait.",
        f"If it was sent to one of those, switch the source on. Otherwise: {step}",
    )


def explain(query: str) -> Explanation:
    """`query` is any of our ids, a `source_event_id` or an ordering key."""
    text = (id_from(query.strip().strip("\"'")) or "").strip()
    number = read_any_id(text)
    events, subscription_id = find_events(text, number)
    answer = Explanation(
        outcome="accepted",
        summary="",
        next_step=None,
        events=[_explained(event, subscription_id) for event in events],
        rejected_events=[explain_rejection(row) for row in find_rejected(text, number)],
        bridge=health_of("bridge"),
    )
    rejected = answer.rejected_events
    if answer.events:
        count = len(answer.events)
        answer.summary = f"Accepted. {answer.events[0].summary}" if count == 1 else f"{count} events were accepted."
        answer.summary += f" {len(rejected)} more rejected." if rejected else ""
        unhappy = (v for event in answer.events for v in event.verdicts if v.delivery_id and v.verdict != "delivered")
        steps = [verdict.next_step for verdict in unhappy] + [row.next_step for row in rejected]
        answer.next_step = steps[0] if steps else None
    elif rejected:
        answer.outcome, answer.next_step = "rejected", rejected[0].next_step
        answer.summary = (
            f"It reached Hooklane, and was rejected: {REASON_WORDS[rejected[0].reason]}. {rejected[0].detail}"
        )
    elif is_in_outbox(text, number):
        answer.summary = "Its publisher has committed it, and it waits in the outbox for a worker."
        answer.next_step = "If it stays there, run hooklane doctor: no worker may be running."
    else:
        answer.outcome = "not_found"
        answer.topics = explain_topics()
        answer.summary, answer.next_step = _not_found(answer.bridge, answer.topics)
        answer.searched = describe_search(text)
    return answer
