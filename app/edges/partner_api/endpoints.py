"""The routes for a partner's endpoints."""

from typing import Any

from flask import Response

from app.domain.access.rights import Actor, Right
from app.domain.subscriptions.inputs import Rotation
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import show_subscription
from app.edges.api.routing import reply_once, route
from app.edges.partner_api.access import blueprint, current_owner, own_endpoint
from app.edges.partner_api.models import Endpoint, EndpointChange, NewEndpoint, SavedEndpoint
from app.edges.partner_limits import Cost, costs
from app.edges.rights import needs
from app.errors import Forbidden
from app.foundation.paging import Page, PageQuery, read_page
from app.foundation.phrases import Phrase
from app.workflows.management import endpoints, subscriptions
from app.workflows.management.owned import select_own_subscriptions

_AUTHENTICATION = ("auth", "auth_origin", "tls", "tls_origin")


def _fields_of(row: Subscription) -> dict[str, Any]:
    """As in the portal, only the whole partner sees how Hooklane authenticates to the receiver."""
    view = show_subscription(row)
    fields = {name: getattr(view, name) for name in Endpoint.model_fields}
    fields["headers"] = {name: view.headers[name] for name in row.snapshot.partner_header_names}
    if not row.snapshot.destination_type.is_for_partners:  # Its servers and logins are the operator's settings.
        fields["destination"] = {"type": row.snapshot.destination_type.name}
    if current_owner().partner_id is None:
        fields |= dict.fromkeys(_AUTHENTICATION) | {"certificates": []}
    return fields


def _show(row: Subscription) -> Endpoint:
    return Endpoint(**_fields_of(row))


def _reveal(saved: subscriptions.Saved, status: int) -> Response:
    secrets = {"secret": saved.secret, "whsec_secret": saved.whsec_secret, **saved.keys}
    shown = {name: value for name, value in secrets.items() if value}
    endpoint = SavedEndpoint(**_fields_of(saved.subscription), **shown, warnings=list(map(str, saved.warnings)))
    return reply_once(endpoint, status, exclude_unset=True)


def _whole_partner_id() -> int:
    partner_id = current_owner().partner_id
    if partner_id is None:
        raise Forbidden(Phrase("key_opens_one_endpoint"))
    return partner_id


@route(blueprint, "POST /endpoints", SavedEndpoint, 201)
@needs(Right.USE_PORTAL)
def create_endpoint(body: NewEndpoint) -> Response:
    """Add an endpoint. Its secret is shown this once."""
    return _reveal(endpoints.add_endpoint(_whole_partner_id(), body), 201)


@route(blueprint, "GET /endpoints", Page[Endpoint])
@needs(Right.READ_OWN)
def list_endpoints(query: PageQuery) -> Page[Endpoint]:
    """List the endpoints that your key opens."""
    order = Subscription.created_at, Subscription.id
    return read_page(select_own_subscriptions(current_owner()), query, order, _show)


@route(blueprint, "GET /endpoints/<id>", Endpoint)
@needs(Right.READ_OWN)
def read_endpoint(id: str) -> Endpoint:
    """Read an endpoint, with its health."""
    return _show(own_endpoint(id))


@route(blueprint, "PATCH /endpoints/<id>", SavedEndpoint)
@needs(Right.USE_PORTAL)
def change_endpoint(id: str, body: EndpointChange) -> Response:
    """Change the fields that are sent."""
    is_by_partner = current_owner().partner_id is not None
    return _reveal(endpoints.change_endpoint(own_endpoint(id).id, body, is_by_partner=is_by_partner), 200)


@route(blueprint, "DELETE /endpoints/<id>", None, 204)
@needs(Right.USE_PORTAL)
def delete_endpoint(id: str) -> None:
    """Delete an endpoint. Its unsent deliveries end."""
    subscription_id = own_endpoint(id).id
    endpoints.delete_endpoint(_whole_partner_id(), subscription_id)


@route(blueprint, "POST /endpoints/<id>/rotate-secret", SavedEndpoint)
@needs(Right.USE_PORTAL)
def rotate_secret(id: str, body: Rotation) -> Response:
    """Replace the secret, or the protocol's keys. Waiting deliveries use the new one too."""
    return _reveal(subscriptions.rotate_secret(own_endpoint(id).id, body, Actor.PORTAL), 200)


@route(blueprint, "POST /endpoints/<id>/retarget", Endpoint, 202)
@needs(Right.USE_PORTAL)
@costs(Cost.REPLAY)
def retarget(id: str) -> Endpoint:
    """Move the waiting deliveries to the current URL, due now."""
    return _show(subscriptions.retarget_subscription(own_endpoint(id).id, Actor.PORTAL))
