"""The routes for publishing, reading and explaining events, and for rejected events."""

from http import HTTPStatus
from typing import Annotated
from wsgiref.types import WSGIEnvironment

import msgspec
from flask import Blueprint, Response, request
from pydantic import BaseModel, Field, model_validator

from app.domain.access.rights import Right
from app.domain.deliveries.queries import DeliveryView, show_delivery
from app.domain.events import queries
from app.domain.events.inputs import MAX_BATCH, CallbackInput, EventInput
from app.domain.events.models import Reason, Source
from app.domain.events.queries import EventDetail, EventQuery, EventView, RejectedEventQuery, RejectedEventView
from app.edges.api.idempotency import identify_batch, source_event_id_of
from app.edges.api.routing import raw_members, reply, route, traceparent
from app.edges.rights import current_caller, needs
from app.errors import TooLarge
from app.foundation.fields import AnyCase, Name, Trimmed
from app.foundation.ids import Kind
from app.foundation.paging import Input, Page, Query, SubscriptionId, id_of
from app.foundation.phrases import Phrase
from app.foundation.tracing import read_traceparent
from app.workflows.explain import search
from app.workflows.explain.verdicts import Verdict
from app.workflows.intake import reprocessing, requests
from app.workflows.intake.writing import Accepted
from app.workflows.management import previews, rejections, targeted

blueprint = Blueprint("events", __name__, url_prefix="/internal")


class Receipt(BaseModel):
    id: str = Field(description="The event's id; for a repeat, the first one's.")
    is_repeat: bool


class Batch(Input):
    events: list[EventInput] = Field(min_length=1, max_length=MAX_BATCH)

    @model_validator(mode="before")
    @classmethod
    def _refuse_too_many(cls, values: dict[str, object]) -> dict[str, object]:
        if isinstance(events := values.get("events"), list) and len(events) > MAX_BATCH:
            raise TooLarge(Phrase("batch_too_long", limit=MAX_BATCH), "events")
        return values


class Receipts(BaseModel):
    data: list[Receipt] = Field(description="In the order sent.")


class Verdicts(BaseModel):
    data: list[Verdict]


class VerdictQuery(Query):
    subscription_id: SubscriptionId | None = None


class Question(Query):
    q: Annotated[str, Field(max_length=2000), Trimmed] = Field(
        description="Any of our ids, a source_event_id or an ordering key."
    )


class Reprocessing(Input):
    reason: Annotated[Reason, AnyCase]
    type: Name | None = None
    after: Annotated[int, *id_of(Kind.REJECTED_EVENT)] | None = Field(default=None, description="A `next_after`.")


class Reprocessed(BaseModel):
    accepted: int
    still_rejected: int
    next_after: str | None = Field(description="Set if time ran out: send it as `after` to go on.")


def _idempotency_key() -> str | None:
    return request.environ.get("HTTP_IDEMPOTENCY_KEY")


def _receipt(accepted: Accepted) -> Receipt:
    return Receipt(id=Kind.EVENT.show(accepted.event_id), is_repeat=accepted.is_repeat)


def publish(event: EventInput, data: bytes, environ: WSGIEnvironment) -> tuple[Receipt, HTTPStatus]:
    """The route and the short path both publish by this function."""
    event.source_event_id = source_event_id_of(event.source_event_id, environ.get("HTTP_IDEMPOTENCY_KEY"))
    accepted = requests.accept(event.incoming(data, Source.HTTP, read_traceparent(environ.get("HTTP_TRACEPARENT"))))
    return _receipt(accepted), HTTPStatus.OK if accepted.is_repeat else HTTPStatus.ACCEPTED


@route(blueprint, "POST /events", Receipt, 202, 200)
@needs(Right.PUBLISH)
def publish_event(body: EventInput) -> Response:
    """Publish an event. The answer comes once it is committed; a repeat answers 200."""
    return reply(*publish(body, raw_members()["data"], request.environ))


@route(blueprint, "POST /events/batch", Receipts, 202)
@needs(Right.PUBLISH)
def publish_batch(body: Batch) -> Receipts:
    """Publish up to 500 events: all, or none."""
    documents = msgspec.json.decode(raw_members()["events"], type=list[msgspec.Raw])
    items = [
        event.incoming(raw_members(document)["data"], Source.HTTP, traceparent())
        for event, document in zip(body.events, documents, strict=True)
    ]
    identify_batch(items, _idempotency_key())
    return Receipts(data=[_receipt(accepted) for accepted in requests.accept_all(items, "events")])


@route(blueprint, "POST /callbacks", DeliveryView, 202, 200)
@needs(Right.PUBLISH)
def send_callback(body: CallbackInput) -> Response:
    """Send a callback to one subscription, whatever its events. A repeat answers 200."""
    body.source_event_id = source_event_id_of(body.source_event_id, _idempotency_key())
    delivery, is_repeat = targeted.send_callback(body, raw_members()["data"], traceparent(), current_caller())
    return reply(show_delivery(delivery), 200 if is_repeat else 202)


@route(blueprint, "GET /events", Page[EventView])
@needs(Right.READ)
def list_events(query: EventQuery) -> Page[EventView]:
    """List events, without their data."""
    return queries.list_events(query)


@route(blueprint, "GET /events/<id>", EventDetail)
@needs(Right.READ)
def read_event(id: str) -> EventDetail:
    """Read an event."""
    return queries.show_event_detail(queries.get_event(Kind.EVENT.require(id)))


@route(blueprint, "GET /events/<id>/explain", Verdicts)
@needs(Right.READ)
def explain_event(id: str, query: VerdictQuery) -> Verdicts:
    """Say, for each subscription, what became of an event and what to do next."""
    return Verdicts(data=search.explain_event(queries.get_event(Kind.EVENT.require(id)), query.subscription_id))


@route(blueprint, "GET /explain", search.Explanation)
@needs(Right.READ)
def explain(query: Question) -> search.Explanation:
    """Answer "why didn't it arrive?" for any id."""
    return search.explain(query.q, current_caller())


@route(blueprint, "POST /preview", previews.Preview)
@needs(Right.READ_CONTENT)
def preview(body: previews.PreviewInput) -> previews.Preview:
    """Try a filter and a transform on a stored event or on a type's example. Nothing is sent."""
    return previews.preview(body)


@route(blueprint, "GET /rejected-events", Page[RejectedEventView])
@needs(Right.READ)
def list_rejected_events(query: RejectedEventQuery) -> Page[RejectedEventView]:
    """List what could not be used."""
    return queries.list_rejected_events(query)


@route(blueprint, "GET /rejected-events/<id>", RejectedEventView)
@needs(Right.READ)
def read_rejected_event(id: str) -> RejectedEventView:
    """Read a rejected event, whole."""
    return queries.show_rejected_event(queries.get_rejected_event(Kind.REJECTED_EVENT.require(id)), None)


@route(blueprint, "POST /rejected-events/<id>/reprocess", Receipt, 202, 200)
@needs(Right.OPERATE)
def reprocess(id: str) -> Response:
    """Put a rejected event through intake again. An id conflict is accepted as a new event."""
    accepted = reprocessing.reprocess(Kind.REJECTED_EVENT.require(id))
    return reply(_receipt(accepted), 200 if accepted.is_repeat else 202)


@route(blueprint, "POST /rejected-events/<id>/dismiss", RejectedEventView)
@needs(Right.OPERATE)
def dismiss(id: str) -> RejectedEventView:
    """Take a rejected event off the list. It is kept, and can still be reprocessed by its id."""
    return queries.show_rejected_event(rejections.dismiss(Kind.REJECTED_EVENT.require(id)))


@route(blueprint, "POST /rejected-events/reprocess", Reprocessed)
@needs(Right.OPERATE)
def reprocess_all(body: Reprocessing) -> Reprocessed:
    """Reprocess all rejected events of one reason, oldest first, for up to ten seconds."""
    accepted, rejected, after = reprocessing.reprocess_all(body.reason, body.type, body.after or 0)
    return Reprocessed(
        accepted=accepted,
        still_rejected=rejected,
        next_after=Kind.REJECTED_EVENT.show(after) if after else None,
    )
