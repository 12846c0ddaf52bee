"""The routes for deliveries and replays."""

from flask import Blueprint

from app.domain.access.rights import Actor, Right
from app.domain.deliveries import queries
from app.domain.deliveries.queries import DeliveryDetail, DeliveryQuery, DeliveryView, show_delivery
from app.edges.api.integrators import managed_delivery, managed_replay
from app.edges.api.routing import route
from app.edges.rights import needs
from app.foundation.ids import Kind
from app.foundation.paging import Page
from app.workflows.management import deliveries as workflows
from app.workflows.replay import requests as replays

blueprint = Blueprint("deliveries", __name__, url_prefix="/internal")


@route(blueprint, "GET /webhook-deliveries", Page[DeliveryView])
@needs(Right.READ)
def list_deliveries(query: DeliveryQuery) -> Page[DeliveryView]:
    """List deliveries."""
    return queries.list_deliveries(query)


@route(blueprint, "GET /webhook-deliveries/<id>", DeliveryDetail)
@needs(Right.READ)
def read_delivery(id: str) -> DeliveryDetail:
    """Read a delivery, with the request and response of each attempt."""
    return queries.show_delivery_detail(queries.get_delivery(Kind.DELIVERY.require(id)))


@route(blueprint, "POST /webhook-deliveries/<id>/retry", DeliveryView, 202)
@needs(Right.OPERATE)
def retry_delivery(id: str, body: workflows.Retry) -> DeliveryView:
    """Make one new attempt now, from any state."""
    number = managed_delivery(Kind.DELIVERY.require(id))
    return show_delivery(workflows.retry_delivery(number, Actor.API, use_current_config=body.use_current_config))


@route(blueprint, "POST /webhook-deliveries/<id>/end", DeliveryView)
@needs(Right.OPERATE)
def end_delivery(id: str) -> DeliveryView:
    """Stop trying. A finished delivery is left as it is."""
    return show_delivery(workflows.end_delivery(managed_delivery(Kind.DELIVERY.require(id)), Actor.API))


@route(blueprint, "GET /replays/<id>", replays.ReplayView)
@needs(Right.READ)
def read_replay(id: str) -> replays.ReplayView:
    """Follow a replay."""
    return replays.show_replay(replays.get_replay(Kind.REPLAY.require(id)))


@route(blueprint, "POST /replays/<id>/cancel", replays.ReplayView)
@needs(Right.OPERATE)
def cancel_replay(id: str) -> replays.ReplayView:
    """Stop a replay. What it has already queued is still sent."""
    return replays.show_replay(replays.cancel_replay(managed_replay(Kind.REPLAY.require(id)), Actor.API))
