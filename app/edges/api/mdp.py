"""The routes that MDP's publishers and admin tools already call."""

import re
from typing import Annotated

from flask import Blueprint
from pydantic import Field

from app.domain.access.rights import Actor, Right
from app.domain.deliveries.queries import show_delivery
from app.domain.events.incoming import Incoming
from app.domain.events.models import Source
from app.edges.api.integrators import managed_delivery
from app.edges.api.problems import MdpAnswer
from app.edges.api.routing import SIGNATURES, read_body, route, traceparent
from app.edges.rights import needs
from app.errors import Invalid, Problem
from app.foundation.fields import BlankIsNone, Name, ProducerId
from app.foundation.ids import Kind
from app.foundation.paging import Input, Query
from app.foundation.phrases import Phrase
from app.foundation.settings import Moment
from app.workflows.intake.requests import accept
from app.workflows.management import deliveries

blueprint = Blueprint("mdp", __name__)
_FIELDS = {"type": "eventCode", "data": "eventContent"}
_NUMBER = re.compile(r"[0-9]{1,18}")


class Trigger(Input):
    event_code: Name = Field(alias="eventCode", examples=["org:add"])
    event_content: str | None = Field(
        default=None, alias="eventContent", description="Any text. Left out, it is empty."
    )
    trigger_at: Annotated[Moment | None, BlankIsNone] = Field(default=None, alias="triggerAt")


class DeliveryInQuery(Query):
    id: str | None = None


class DeliveryInBody(Input):
    id: ProducerId | None = Field(default=None, description="A delivery's id, or its hex digits as a decimal number.")


@route(blueprint, "POST /inner/eventTrigger/save", MdpAnswer)
@needs(Right.PUBLISH)
def trigger_event(body: Trigger) -> MdpAnswer:
    """Publish an event that has no franchise. `data` is its id."""
    try:
        content = (body.event_content or "").encode()
        item = Incoming(body.event_code, content, Source.MDP, occurred_at=body.trigger_at, traceparent=traceparent())
        accepted = accept(item)
    except UnicodeError:
        raise Invalid(Phrase("half_surrogate"), "eventContent") from None
    except Problem as problem:
        problem.field = _FIELDS.get(problem.field or "")
        raise
    return MdpAnswer(data=Kind.EVENT.show(accepted.event_id))


@route(blueprint, "POST /admin/eventTrigger/save", MdpAnswer)
@needs(Right.PUBLISH)
def trigger_event_as_admin(body: Trigger) -> MdpAnswer:
    """The same as /inner/eventTrigger/save, where earlier versions of MDP have it."""
    return trigger_event(body)


def _delivery_number(query: DeliveryInQuery) -> int:
    named = query.id or read_body(DeliveryInBody).id
    if named is None:
        raise Invalid(Phrase("id_missing"), "id")
    return managed_delivery(int(named) if _NUMBER.fullmatch(named) else Kind.DELIVERY.require(named))


@route(blueprint, "POST /admin/eventPush/end", MdpAnswer)
@needs(Right.OPERATE)
def end_push(query: DeliveryInQuery) -> MdpAnswer:
    """End a delivery."""
    return MdpAnswer(data=show_delivery(deliveries.end_delivery(_delivery_number(query), Actor.API)))


@route(blueprint, "POST /admin/eventPush/push", MdpAnswer)
@needs(Right.OPERATE)
def push_again(query: DeliveryInQuery) -> MdpAnswer:
    """Make one new attempt of a delivery now."""
    return MdpAnswer(data=show_delivery(deliveries.retry_delivery(_delivery_number(query), Actor.API)))


@route(blueprint, "POST /admin/eventPush/executeImmediately", MdpAnswer)
@needs(Right.OPERATE)
def execute_push(query: DeliveryInQuery) -> MdpAnswer:
    """The same as /admin/eventPush/push."""
    return push_again(query)


# No view takes this body as a parameter, because with an id in the query any body is ignored.
for _endpoint in ("mdp.end_push", "mdp.push_again", "mdp.execute_push"):
    SIGNATURES[_endpoint] = SIGNATURES[_endpoint]._replace(body=DeliveryInBody)
