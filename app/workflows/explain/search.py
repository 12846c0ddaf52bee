"""Explaining what became of the events that an id names."""

from collections.abc import Collection
from functools import partial
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import select

from app.domain.access.rights import Caller
from app.domain.alerts.models import AlertKind
from app.domain.alerts.queries import unacknowledged
from app.domain.deliveries.models import Delivery
from app.domain.events.models import Event, Reason, RejectedEvent, Source
from app.domain.events.queries import (
    EventView,
    RejectedEventView,
    show_event,
    show_rejected_event,
)
from app.domain.subscriptions.queries import get_subscription
from app.foundation.database import db
from app.foundation.fields import id_from
from app.foundation.ids import Kind, read_any_id
from app.foundation.phrases import Phrase, sentences
from app.workflows.explain.candidates import find_candidates, is_of
from app.workflows.explain.deliveries import explain_delivery
from app.workflows.explain.lookup import (
    FoundEvents,
    describe_search,
    find_events,
    find_rejected,
    is_in_outbox,
    spellings_of,
)
from app.workflows.explain.misses import explain_miss
from app.workflows.explain.topics import TopicsExplained, explain_topics
from app.workflows.explain.verdicts import Verdict, api_hint, codes_in
from app.workflows.monitoring.heartbeats import PartHealth, health_of

_STEP_FOR_REJECTION = {
    Reason.NOT_JSON: "resend_as_json",
    Reason.NO_FRANCHISE: "add_franchise",
    Reason.UNREGISTERED_TYPE: "correct_or_register_type",
    Reason.SCHEMA_MISMATCH: "correct_or_change_schema",
    Reason.TOO_LARGE: "send_less",
    Reason.UNSTORABLE: "remove_cause",
    Reason.ID_CONFLICT: "accept_as_new",
    Reason.NO_TYPE: "add_type",
    Reason.UNDECODABLE: "resend_or_set_registry",
    Reason.FILTER_ERROR: "correct_source_filter",
    Reason.INCOMPLETE_ROW: "set_replica_identity",
    Reason.DISABLED_TYPE: "switch_type_on",
}
_STEP_FOR_KAFKA_RECORD = _STEP_FOR_REJECTION | {
    Reason.NOT_JSON: "resend_or_correct_source",
    Reason.UNREGISTERED_TYPE: "register_or_map_type",
}


class ExplainedEvent(EventView):
    summary: Phrase
    verdicts: list[Verdict]

    @property
    def is_in_trouble(self) -> bool:
        return any(verdict.delivery_id and verdict.verdict != "delivered" for verdict in self.verdicts)


class ExplainedRejection(RejectedEventView):
    next_step: Phrase
    is_mention: bool = Field(description="The record holds the text, but not as an id, so it may be unrelated.")


class Explanation(BaseModel):
    outcome: Literal["accepted", "rejected", "not_found"]
    summary: Phrase
    next_step: Phrase | None
    events: list[ExplainedEvent] = Field(description="At most 50, oldest first. Those in trouble are chosen first.")
    rejected_events: list[ExplainedRejection]
    bridge: PartHealth
    searched: Phrase | None = Field(default=None, description="Set if nothing was found.")
    topics: TopicsExplained | None = Field(default=None, description="Set if nothing was found, and Kafka is used.")


def explain_event(event: Event, subscription_id: int | None = None) -> list[Verdict]:
    subscriptions = (
        find_candidates(event) if subscription_id is None else [get_subscription(subscription_id, deleted_too=True)]
    )
    found = select(Delivery).where(is_of(event), Delivery.subscription_id.in_([s.id for s in subscriptions]))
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
                detail_codes=codes_in(finding.detail),
                next_step_codes=codes_in(finding.next_step),
            )
        )
    return verdicts


def _summarize_verdicts(event: Event, verdicts: list[Verdict]) -> Phrase:
    if matched := sum(verdict.delivery_id is not None for verdict in verdicts):
        delivered = sum(verdict.verdict == "delivered" for verdict in verdicts)
        return Phrase("delivered_to_some", delivered=delivered, matched=matched)
    if verdicts:
        return Phrase("matched_nothing")
    if event.franchise_id:
        return Phrase("no_subscription_of_franchise", franchise=event.franchise_id)
    return Phrase("no_subscription_without_franchise")


def _explained(event: Event, subscription_id: int | None, searched_for: Collection[str]) -> ExplainedEvent:
    verdicts = explain_event(event, subscription_id)
    summary = sentences(
        _summarize_verdicts(event, verdicts),
        Phrase("event_note", quote=event.note) if event.note else None,
        Phrase("content_has_been_erased") if event.erased_at else None,
    )
    return ExplainedEvent(**dict(show_event(event, searched_for)), summary=summary, verdicts=verdicts)


def explain_rejection(
    row: RejectedEvent, searched_for: Collection[str] = (), *, is_mention: bool = False
) -> ExplainedRejection:
    view = show_rejected_event(row, searched_for=searched_for)
    if view.erased_at:
        return ExplainedRejection(**dict(view), next_step=Phrase("cannot_be_reprocessed"), is_mention=is_mention)
    step = Phrase(
        (_STEP_FOR_KAFKA_RECORD if view.source == Source.KAFKA else _STEP_FOR_REJECTION)[view.reason],
        hint=api_hint(f"POST /internal/rejected-events/{view.id}/reprocess"),
        register_hint=api_hint("POST /internal/event-types"),
    )
    return ExplainedRejection(**dict(view), next_step=step, is_mention=is_mention)


def _judge_bridge(bridge: PartHealth) -> tuple[Phrase, Phrase]:
    """Return what the bridge's state says about an event that never arrived, and the next step."""
    ask = Phrase("ask_producer")
    if not bridge.is_alive:
        return Phrase("no_bridge"), Phrase("start_bridge", otherwise=ask)
    if bridge.error:
        return Phrase("bridge_held_up", error=bridge.error), Phrase("run_doctor")
    if bridge.held_topics:
        return Phrase("topic_held_up", cause=str(bridge.held_topics[0])), Phrase("free_topic", otherwise=ask)
    alerts = unacknowledged(AlertKind.RECORDS_MISSED, 1)
    missed = Phrase("may_be_missed", records=alerts[0].summary, cause=alerts[0].last_error) if alerts else None
    if bridge.lag:
        return sentences(missed, Phrase("bridge_lags", lag=bridge.lag)), Phrase("wait_for_bridge", otherwise=ask)
    return sentences(missed, Phrase("bridge_has_no_lag")), ask


def _not_found(bridge: PartHealth, topics: TopicsExplained | None) -> tuple[Phrase, Phrase]:
    """Return the summary and the next step for a search that found nothing."""
    if topics is None or not topics.waiting:
        state, step = _judge_bridge(bridge)
        return sentences(Phrase("no_such_event"), state), step
    other_lag = max(0, (bridge.lag or 0) - topics.waiting_records)
    state, step = _judge_bridge(bridge.model_copy(update={"lag": other_lag}))
    summary = sentences(Phrase("no_such_event"), state, Phrase("source_is_off"))
    return summary, Phrase("switch_source_on", otherwise=step)


def _summarize_accepted(found: FoundEvents, events: list[ExplainedEvent]) -> Phrase:
    if found.total == 1:
        return sentences(Phrase("accepted"), events[0].summary)
    return sentences(
        Phrase("several_accepted", count=found.total),
        Phrase("events_in_trouble", count=found.in_trouble) if found.in_trouble else None,
        Phrase("some_events_listed", shown=len(events)) if found.total > len(events) else None,
    )


def explain(query: str, caller: Caller) -> Explanation:
    """`query` is any of our ids, a `source_event_id` or an ordering key. The caller's rights limit the search."""
    text = (id_from(query.strip().strip("\"'")) or "").strip()
    number, spellings = read_any_id(text), spellings_of(text)
    found, rejections = find_events(text, number), find_rejected(text, number, caller)
    events = [_explained(event, found.subscription_id, spellings) for event in found.listed]
    rejected = [explain_rejection(row, spellings) for row in rejections.named]
    mentioning = [explain_rejection(row, spellings, is_mention=True) for row in rejections.mentioning]
    mentioned = Phrase("only_mentioned", count=len(mentioning)) if mentioning else None
    bridge = health_of("bridge")
    answer = partial(Explanation, events=events, rejected_events=rejected + mentioning, bridge=bridge)
    if events:
        undelivered = (v for event in events for v in event.verdicts if v.delivery_id and v.verdict != "delivered")
        steps = [verdict.next_step for verdict in undelivered] + [row.next_step for row in rejected]
        more = Phrase("more_rejected", count=rejections.total_named) if rejected else None
        summary = sentences(_summarize_accepted(found, events), more, mentioned)
        return answer(outcome="accepted", summary=summary, next_step=steps[0] if steps else None)
    if rejected:
        summary = Phrase("was_rejected", reason=rejected[0].reason.phrase, detail=rejected[0].detail)
        return answer(outcome="rejected", summary=summary, next_step=rejected[0].next_step)
    if is_in_outbox(text, number):
        return answer(outcome="accepted", summary=Phrase("waits_in_outbox"), next_step=Phrase("check_for_worker"))
    topics = explain_topics()
    summary, step = _not_found(bridge, topics)
    summary, searched = sentences(summary, mentioned), describe_search(text, caller)
    return answer(outcome="not_found", summary=summary, next_step=step, topics=topics, searched=searched)
