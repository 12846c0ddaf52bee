"""The routes by which a partner fetches its deliveries."""

from flask import Response, request

from app.domain.access.rights import Right
from app.edges.api.routing import reply_once, route
from app.edges.partner_api.access import blueprint, current_owner, recognize_key
from app.edges.partner_limits import Cost, costs
from app.edges.rights import needs
from app.edges.server.connections import has_hung_up
from app.foundation.ids import Kind
from app.workflows.pulling import requests
from app.workflows.pulling.requests import Acknowledged, Acknowledgement, Pull, Pulled


def _is_still_wanted() -> bool:
    """A delivery that nobody receives would lose an attempt. Raises Unauthorized if the key was revoked meanwhile."""
    recognize_key()
    return not has_hung_up(request.environ)


@route(blueprint, "POST /endpoints/<id>/pull", Pulled)
@needs(Right.USE_PORTAL)
@costs(Cost.PULL)
def pull_deliveries(id: str, body: Pull) -> Response:
    """Fetch the deliveries that are due. Acknowledge each within `visibility_seconds`, or it is offered again."""
    return reply_once(requests.pull(current_owner(), Kind.SUBSCRIPTION.require(id), body, _is_still_wanted))


@route(blueprint, "POST /endpoints/<id>/ack", Acknowledged)
@needs(Right.USE_PORTAL)
@costs(Cost.PULL)
def acknowledge_deliveries(id: str, body: Acknowledgement) -> Acknowledged:
    """Mark pulled deliveries as delivered. A late acknowledgement counts, and a repeated one is harmless."""
    return requests.acknowledge(current_owner(), Kind.SUBSCRIPTION.require(id), body)
