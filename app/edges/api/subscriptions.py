"""The routes for subscriptions."""

from flask import Blueprint, Response, request
from pydantic import Field

from app.domain.access.rights import Actor, Right
from app.domain.deliveries.queries import DeliveryView, LaneDeliveryQuery, list_deliveries, show_delivery
from app.domain.subscriptions import queries
from app.domain.subscriptions.inputs import NewSubscription, Rotation, SubscriptionChange
from app.domain.subscriptions.queries import SubscriptionQuery, SubscriptionView, VersionView, show_subscription
from app.edges.api.integrators import managed_subscription
from app.edges.api.routing import reply_once, route
from app.edges.rights import current_caller, needs
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery
from app.workflows.management import external_ids, portal_links, targeted
from app.workflows.management import subscriptions as workflows
from app.workflows.management.portal_links import CreatedPortalLink, NewPortalLink, Owner, PortalLinkView
from app.workflows.replay import requests as replays

blueprint = Blueprint("subscriptions", __name__, url_prefix="/internal/webhook-subscriptions")
_number = Kind.SUBSCRIPTION.require


class RevealedSubscription(SubscriptionView):
    """A secret or key that was just made is shown this once. The keys are in `protocol_options` too."""

    secret: str = Field(default_factory=str)
    whsec_secret: str = Field(default_factory=str, description="The same `standard` secret, padded and prefixed.")
    token: str = Field(default_factory=str)
    encoding_aes_key: str = Field(default_factory=str)
    warnings: list[str] = Field(
        description="What was just set and may not be meant, such as a secret that a receiver might refuse."
    )


def _reveal(saved: workflows.Saved, status: int) -> Response:
    view = show_subscription(saved.subscription)
    view.protocol_options |= saved.keys
    secrets = {"secret": saved.secret, "whsec_secret": saved.whsec_secret, **saved.keys}
    shown = {name: value for name, value in secrets.items() if value}
    warnings = list(map(str, saved.warnings))
    return reply_once(RevealedSubscription(**dict(view), **shown, warnings=warnings), status, exclude_unset=True)


def _managed(id: str) -> int:
    return managed_subscription(_number(id))


def _known(id: str) -> int:
    """Find the subscription even if it was deleted, because its history stays readable."""
    return queries.get_subscription(_number(id), deleted_too=True).id


@route(blueprint, "POST", RevealedSubscription, 201)
@needs(Right.MANAGE)
def create_subscription(body: NewSubscription) -> Response:
    """Create a subscription. Its secret is shown this once."""
    return _reveal(workflows.create_subscription(body, Actor.API, is_integrator=current_caller().is_integrator), 201)


@route(blueprint, "GET", Page[SubscriptionView])
@needs(Right.READ)
def list_subscriptions(query: SubscriptionQuery) -> Page[SubscriptionView]:
    """List subscriptions."""
    return queries.list_subscriptions(query, current_caller())


@route(blueprint, "PUT /external/<path:external_id>", RevealedSubscription, 200, 201)
@needs(Right.MANAGE)
def put_subscription(external_id: str, body: SubscriptionChange) -> Response:
    """Create the subscription with this external id, or change the fields that are sent. Only a 201 has the secret."""
    saved, is_new = external_ids.put_subscription(
        external_id, body, Actor.API, is_integrator=current_caller().is_integrator
    )
    return _reveal(saved, 201 if is_new else 200)


@route(blueprint, "GET /external/<path:external_id>", SubscriptionView)
@needs(Right.READ)
def read_subscription_by_external_id(external_id: str) -> SubscriptionView:
    """Read the subscription with this external id."""
    return show_subscription(external_ids.get_subscription_by_external_id(external_id))


@route(blueprint, "GET /<id>", SubscriptionView)
@needs(Right.READ)
def read_subscription(id: str) -> SubscriptionView:
    """Read a subscription."""
    return show_subscription(queries.get_subscription(_number(id)))


@route(blueprint, "PATCH /<id>", RevealedSubscription)
@needs(Right.MANAGE)
def change_subscription(id: str, body: SubscriptionChange) -> Response:
    """Change the fields that are sent. Deliveries that exist keep their URL, protocol and headers."""
    return _reveal(
        workflows.change_subscription(_number(id), body, Actor.API, is_integrator=current_caller().is_integrator), 200
    )


@route(blueprint, "DELETE /<id>", None, 204)
@needs(Right.MANAGE)
def delete_subscription(id: str) -> None:
    """Delete a subscription. Its unsent deliveries end, and its history stays until retention."""
    workflows.delete_subscription(_managed(id), Actor.API)


@route(blueprint, "GET /<id>/deliveries", Page[DeliveryView])
@needs(Right.READ)
def list_subscription_deliveries(id: str, query: LaneDeliveryQuery) -> Page[DeliveryView]:
    """List a subscription's deliveries."""
    return list_deliveries(query, _known(id))


@route(blueprint, "GET /<id>/changes", Page[VersionView])
@needs(Right.READ)
def list_changes(id: str, query: PageQuery) -> Page[VersionView]:
    """List a subscription's changes, and who made them."""
    return queries.list_changes(_known(id), query)


@route(blueprint, "POST /<id>/retarget", SubscriptionView, 202)
@needs(Right.MANAGE)
def retarget(id: str) -> SubscriptionView:
    """Move all unfinished deliveries to the current settings, due now."""
    return show_subscription(workflows.retarget_subscription(_managed(id), Actor.API))


@route(blueprint, "POST /<id>/rotate-secret", RevealedSubscription)
@needs(Right.MANAGE)
def rotate_secret(id: str, body: Rotation) -> Response:
    """Replace the secret, or the protocol's keys. Waiting deliveries use the new one too."""
    return _reveal(workflows.rotate_secret(_managed(id), body, Actor.API), 200)


@route(blueprint, "POST /<id>/test", DeliveryView, 202)
@needs(Right.OPERATE)
def send_test_event(id: str, body: targeted.TestEvent) -> DeliveryView:
    """Send an event type's example to this subscription alone."""
    return show_delivery(targeted.send_test_event(_managed(id), body.event_type, Actor.API))


@route(blueprint, "POST /<id>/replay", replays.ReplayView, 202)
@needs(Right.OPERATE)
def start_replay(id: str, body: replays.NewReplay) -> replays.ReplayView:
    """Send a period's dead, ended, delivered or missing events again."""
    return replays.show_replay(replays.start_replay(_managed(id), body, Actor.API))


@route(blueprint, "GET /<id>/replays", Page[replays.ReplayView])
@needs(Right.READ)
def list_replays(id: str, query: PageQuery) -> Page[replays.ReplayView]:
    """List a subscription's replays."""
    return replays.list_replays(_known(id), query)


@route(blueprint, "POST /<id>/portal-link", CreatedPortalLink, 201)
@needs(Right.MANAGE)
def create_portal_link(id: str, body: NewPortalLink) -> CreatedPortalLink:
    """Make an expiring link to the portal, for this subscriber alone."""
    return portal_links.create_portal_link(Owner(_managed(id)), body, Actor.API, request.root_url)


@route(blueprint, "GET /<id>/portal-link", Page[PortalLinkView])
@needs(Right.READ)
def list_portal_links(id: str, query: PageQuery) -> Page[PortalLinkView]:
    """List a subscription's portal links, without their URLs."""
    return portal_links.list_portal_links(Owner(_number(id)), query)


@route(blueprint, "DELETE /<id>/portal-link", None, 204)
@needs(Right.MANAGE)
def revoke_portal_links(id: str) -> None:
    """Revoke all of a subscription's portal links."""
    portal_links.revoke_portal_links(Owner(_managed(id)))


@route(blueprint, "DELETE /<id>/portal-link/<link_id>", None, 204)
@needs(Right.MANAGE)
def revoke_portal_link(id: str, link_id: str) -> None:
    """Revoke one portal link."""
    portal_links.revoke_portal_links(Owner(_managed(id)), Kind.PORTAL_LINK.require(link_id))
