"""The routes for a partner's deliveries, and for sending events again."""

from pydantic import Field

from app.domain.access.rights import Actor, Right
from app.domain.deliveries.queries import LaneDeliveryQuery, show_delivery, show_delivery_detail
from app.domain.deliveries.resending import is_withheld
from app.domain.partners.queries import current_grant
from app.domain.subscriptions.queries import get_subscription
from app.edges.api.routing import route
from app.edges.partner_api.access import blueprint, current_owner, own_endpoint
from app.edges.partner_api.models import Attempt, Delivery, DeliveryWithAttempts, Replay, narrow, narrow_page
from app.edges.partner_limits import Cost, costs
from app.edges.rights import needs
from app.foundation.ids import Kind
from app.foundation.paging import EventId, Page, PageQuery, SubscriptionId
from app.workflows.management import deliveries, targeted
from app.workflows.management.owned import get_own_delivery, list_own_deliveries
from app.workflows.replay import requests as replays


class OwnDeliveryQuery(LaneDeliveryQuery):
    subscription_id: SubscriptionId | None = Field(default=None, description="An endpoint's id.")
    event_id: EventId | None = None


@route(blueprint, "GET /deliveries", Page[Delivery])
@needs(Right.READ_OWN)
@costs(Cost.SEARCH)
def list_deliveries(query: OwnDeliveryQuery) -> Page[Delivery]:
    """List deliveries, newest first."""
    return narrow_page(Delivery, list_own_deliveries(current_owner(), query))


@route(blueprint, "GET /deliveries/<id>", DeliveryWithAttempts)
@needs(Right.READ_OWN)
def read_delivery(id: str) -> DeliveryWithAttempts:
    """Read a delivery by its `webhook-id`, with the request and response of each attempt."""
    row = get_own_delivery(current_owner(), Kind.DELIVERY.require(id))
    subscription, detail = get_subscription(row.subscription_id), show_delivery_detail(row)
    shown = [] if is_withheld(row.event, subscription, current_grant(subscription)) else detail.attempts
    attempts = [narrow(Attempt, attempt) for attempt in shown]
    return narrow(DeliveryWithAttempts, detail.model_copy(update={"attempts": attempts}))


@route(blueprint, "POST /deliveries/<id>/retry", Delivery, 202)
@needs(Right.USE_PORTAL)
@costs(Cost.RETRY)
def retry_delivery(id: str) -> Delivery:
    """Make one new attempt now."""
    row = get_own_delivery(current_owner(), Kind.DELIVERY.require(id))
    return narrow(Delivery, show_delivery(deliveries.retry_delivery(row.id, Actor.PORTAL)))


@route(blueprint, "POST /endpoints/<id>/test", Delivery, 202)
@needs(Right.USE_PORTAL)
@costs(Cost.TEST)
def send_test_event(id: str, body: targeted.TestEvent) -> Delivery:
    """Send an event type's example to this endpoint alone."""
    return narrow(Delivery, show_delivery(targeted.send_test_event(own_endpoint(id).id, body.event_type, Actor.PORTAL)))


@route(blueprint, "POST /endpoints/<id>/replay", Replay, 202)
@needs(Right.USE_PORTAL)
@costs(Cost.REPLAY)
def start_replay(id: str, body: replays.NewReplay) -> Replay:
    """Send a period's dead, delivered or missing events again."""
    return narrow(Replay, replays.show_replay(replays.start_replay(own_endpoint(id).id, body, Actor.PORTAL)))


@route(blueprint, "GET /endpoints/<id>/replays", Page[Replay])
@needs(Right.READ_OWN)
@costs(Cost.SEARCH)
def list_replays(id: str, query: PageQuery) -> Page[Replay]:
    """List an endpoint's replays, with their progress."""
    return narrow_page(Replay, replays.list_replays(own_endpoint(id).id, query))


@route(blueprint, "POST /endpoints/<id>/replays/<replay_id>/cancel", Replay)
@needs(Right.USE_PORTAL)
def cancel_replay(id: str, replay_id: str) -> Replay:
    """Stop a replay that you started. What it has already queued is still sent."""
    replay = replays.cancel_replay(Kind.REPLAY.require(replay_id), Actor.PORTAL, subscription_id=own_endpoint(id).id)
    return narrow(Replay, replays.show_replay(replay))
