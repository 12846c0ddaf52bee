"""The routes that MDP's publishers and admin tools already call."""

from typing import Annotated

from flask import Blueprint
from pydantic import Field

from app.domain.deliveries.queries import show_delivery
from app.domain.events.incoming import Incoming
from app.domain.events.models import Source
from app.domain.subscriptions.models import Actor
from app.edges.api.problems import MdpAnswer
from app.edges.api.routing import route
from app.errors import Invalid, Problem
from app.foundation.fields import BlankIsNone, Name
from app.foundation.ids import Kind
from app.foundation.paging import Input, Query
from app.foundation.settings import Moment
from app.workflows.intake.requests import accept
from app.workflows.management import deliveries

blueprint = Blueprint("mdp", __name__)
_FIELDS = {"type": "eventCode", "data": "eventContent"}


class Trigger(Input):
    event_code: Name = Field(alias="eventCode", examples=["org:add"])
    event_content: str = Field(alias="eventContent", description="Any text, JSON or not.")
    trigger_at: Annotated[Moment | None, BlankIsNone] = Field(default=None, alias="triggerAt")


class OneDelivery(Query):
    id: str


@route(blueprint, "POST /inner/eventTrigger/save", MdpAnswer)
def trigger_event(body: Trigger) -> MdpAnswer:
    """Publish an event that has no franchise. `data` is its id."""
    try:
        item = Incoming(body.event_code, body.event_content.encode(), Source.MDP, occurred_at=body.trigger_at)
        accepted = accept(item)
    except UnicodeError:
        raise Invalid("must not hold half of a surrogate pair", "eventContent") from None
    except Problem as problem:
        problem.field = _FIELDS.get(problem.field or "")
        raise
    return MdpAnswer(data=Kind.EVENT.show(accepted.event_id))


@route(blueprint, "POST /admin/eventPush/end", MdpAnswer)
def end_push(query: OneDelivery) -> MdpAnswer:
    """End a delivery."""
    return MdpAnswer(data=show_delivery(deliveries.end_delivery(Kind.DELIVERY.require(query.id), Actor.API)))


@route(blueprint, "POST /admin/eventPush/executeImmediately", MdpAnswer)
def execute_push(query: OneDelivery) -> MdpAnswer:
    """Make one new attempt of a delivery now."""
    return MdpAnswer(data=show_delivery(deliveries.retry_delivery(Kind.DELIVERY.require(query.id), Actor.API)))
