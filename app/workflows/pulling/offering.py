"""Offering a lane's due deliveries to one puller.

The bodies are built with no transaction open. The offers are then stored only if nothing has changed meanwhile, so
that a change of the grant, an erasure or another pull always comes wholly before a pull or wholly after it.
"""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
from pydantic import BaseModel, Field

from app.domain.deliveries.models import State
from app.domain.deliveries.pulls import AWAITS_ACKNOWLEDGEMENT
from app.domain.deliveries.retry_rules import next_wait
from app.domain.grants.hidden_fields import HiddenFields
from app.domain.subscriptions.decryption import Unreadable
from app.domain.subscriptions.snapshot import Snapshot
from app.errors import Unavailable
from app.foundation.content import Content
from app.foundation.expressions import ExpressionError
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.runtime import let_others_run
from app.foundation.statements import as_array, as_rows, run_alone, transaction
from app.foundation.stored_phrases import as_parameter
from app.wire.destinations.outcomes import Outcome
from app.wire.outbound.failures import ErrorKind, Failure
from app.workflows.lanes.reading import destination_of
from app.workflows.lanes.results import Result
from app.workflows.lanes.rows import DeliveryRow
from app.workflows.lanes.subscriptions import OpenSubscription
from app.workflows.lanes.work import DueDelivery
from app.workflows.pulling.pacing import Allowance
from app.workflows.pulling.reading import Survey, choose_deliveries, read_contents, survey_lane
from app.workflows.pulling.settling import expire_offers, record
from app.workflows.pulling.statements import SQL

log = logging.getLogger(__name__)

MAX_REPLY_BYTES = 4 * 1_048_576
"""The bodies of one reply have at most this size together. A larger body goes alone."""
_BUILDING_SECONDS = 1
"""With slow transforms, a reply holds what could be built in this time."""
_MAX_READINGS = 50
_OPEN_ERROR = as_parameter(Phrase(AWAITS_ACKNOWLEDGEMENT))


class PulledDelivery(BaseModel):
    id: str = Field(description="Acknowledge this id. It is the same each time that the delivery is offered.")
    type: str
    body: Content[Any] = Field(description="What a webhook's body would have been, byte for byte.")


class Offered(NamedTuple):
    deliveries: list[PulledDelivery]
    due_in: float | None = None
    """If there are no deliveries, the seconds until some may become due."""


@dataclass(slots=True)
class _Draft:
    """What a pull will hand over and store, if its reading of the lane still holds."""

    rows: list[DeliveryRow] = field(default_factory=list)
    deliveries: list[PulledDelivery] = field(default_factory=list)
    offers: list[Result] = field(default_factory=list)
    failures: list[Result] = field(default_factory=list)
    """The attempts whose body could not be built."""


def offer_due(lane_id: int, max_events: int, visibility_seconds: float) -> Offered:
    for _ in range(_MAX_READINGS):
        try:
            offered = _try_to_offer(survey_lane(lane_id), max_events, visibility_seconds)
        except Unreadable as damage:
            _alert_of_damage(lane_id, damage)
            raise Unavailable(Phrase("endpoint_cannot_be_pulled")) from None
        if offered is not None:
            return offered
    return Offered([], due_in=0)


def _alert_of_damage(lane_id: int, damage: Unreadable) -> None:
    log.error("Nothing can be pulled for now: %s", damage, extra={"subscription_id": Kind.SUBSCRIPTION.show(lane_id)})
    run_alone(SQL["note_unreadable"], lanes=as_array([lane_id]), problem=as_parameter(damage.phrase))


def _try_to_offer(survey: Survey, max_events: int, visibility_seconds: float) -> Offered | None:
    """Return None if the lane has changed, so that it must be read again."""
    if survey.has_expired:
        expire_offers(survey.id)
        return None
    if not survey.is_open:
        return Offered([])
    if not survey.has_due:
        return Offered([], survey.due_in)
    subscription = OpenSubscription(survey, time.monotonic())
    allowance = Allowance(subscription.snapshot.rate_limit, survey.recent_sends or (), survey.database_time)
    if not allowance.room:
        return Offered([], allowance.seconds_until_room)
    max_rows = min(max_events, allowance.room)
    rows = choose_deliveries(survey.id, max_rows, is_ordered=subscription.snapshot.ordered)
    if not rows:
        return Offered([], survey.due_in)
    draft = _build(survey, subscription, rows)
    is_stored = _store(survey, draft, allowance, visibility_seconds)
    return Offered(draft.deliveries) if is_stored and draft.deliveries else None


def _build(survey: Survey, subscription: OpenSubscription, rows: Sequence[DeliveryRow]) -> _Draft:
    """Build the first deliveries that fit in one reply."""
    draft, size, deadline = _Draft(), 0, time.monotonic() + _BUILDING_SECONDS
    failed_keys: set[str] = set()
    for row, event in read_contents(rows, MAX_REPLY_BYTES):
        if row.version_id > survey.version_id:
            break  # The subscription has changed since it was read.
        if row.order_key in failed_keys:
            continue
        delivery = DueDelivery(row, event, destination_of(row, event, subscription), survey.epoch)
        hidden = subscription.hidden_in_send(row.also_hidden)
        attempt = _begin_attempt(delivery, hidden)
        try:
            event_type, body = _build_body(delivery, hidden)
        except Exception as error:  # One broken event must not hold up the others.
            draft.failures.append(_fail(attempt, row, _as_failure(error), subscription.snapshot))
            if attempt.wait is not None and row.order_key is not None and subscription.snapshot.ordered:
                failed_keys.add(row.order_key)
        else:
            size += len(body)
            if size > MAX_REPLY_BYTES and draft.deliveries:
                break
            draft.offers.append(attempt)
            draft.deliveries.append(_seal(row, event_type, body))
        draft.rows.append(row)
        if time.monotonic() > deadline:
            break
    return draft


def _begin_attempt(delivery: DueDelivery, hidden: HiddenFields | None) -> Result:
    row = delivery.row
    return Result(
        id=row.id,
        epoch=delivery.epoch,
        revision=row.revision,
        attempts_before=row.attempt_number,
        requested_at=row.retry_requested_at,
        send_version_id=delivery.destination.route.version.id,
        hidden_fields=None if hidden is None else hidden.paths,
        has_usual_headers=False,
    )


def _build_body(delivery: DueDelivery, hidden: HiddenFields | None) -> tuple[str, bytes]:
    """Return the event's type, and the body."""
    row, route = delivery.row, delivery.destination.route
    if route.version.snapshot.transform:
        let_others_run()
    message = route.message(row.id, row.attempt_number + 1, delivery.take_envelope(hidden), ())
    return message.envelope.type, route.protocol.body_as_sent(message, "")


def _as_failure(error: Exception) -> Failure:
    if isinstance(error, ExpressionError):
        return Failure(ErrorKind.TRANSFORM, Phrase("transform_failed", quote=str(error)))
    log.error("A delivery could not be built for a pull", exc_info=error)
    return Failure(ErrorKind.CONNECT, Phrase("send_crashed", cause=type(error).__name__))


def _fail(attempt: Result, row: DeliveryRow, failure: Failure, snapshot: Snapshot) -> Result:
    attempt.fill(Outcome(failure), 0)
    attempt.ended_ago, attempt.outcome = 0, row.state
    if row.state in (State.PENDING, State.RETRYING):
        failures = row.attempt_number + 1 - row.attempts_before_replay
        attempt.wait = next_wait(snapshot, snapshot.protocol, failures, failure.kind, 0)
        attempt.outcome = State.DEAD if attempt.wait is None else State.RETRYING
    return attempt


def _seal(row: DeliveryRow, event_type: str, body: bytes) -> PulledDelivery:
    """The body was built within the grant, so the partner's reading of it is the whole of it."""

    def read() -> msgspec.Raw:
        return msgspec.Raw(body)

    content: Content[Any] = Content(read, read_for_partner=read, blank=None, about=Kind.EVENT.show(row.event_id))
    return PulledDelivery(id=Kind.DELIVERY.show(row.id), type=event_type, body=content)


def _store(survey: Survey, draft: _Draft, allowance: Allowance, visibility_seconds: float) -> bool:
    """Return whether the draft was stored. It is not if the lane or any of its deliveries has changed."""
    lanes, names = as_array([survey.id]), ("id", "revision", "attempt_number", "retry_requested_at")
    read = as_rows([{name: getattr(row, name) for name in names} for row in draft.rows])
    with transaction() as run:
        confirmed = run(
            SQL["confirm_reading"],
            lanes=lanes,
            lane=survey.id,
            version=survey.version_id,
            epoch=survey.epoch,
            read=read,
        )
        if not confirmed:
            return False
        if draft.failures:
            record(run, survey.id, confirmed[0].owner, draft.failures)
        run(
            SQL["offer_and_note"],
            lanes=lanes,
            recent_sends=as_array(allowance.recent_sends),
            new_sends=len(draft.offers) if allowance.is_limited else 0,
            ids=as_array(offer.id for offer in draft.offers),
            offers=as_rows(draft.offers),
            visibility=f"{visibility_seconds:f} seconds",
            open_error=_OPEN_ERROR,
        )
    return True
