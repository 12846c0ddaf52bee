"""The routes for the keys that open the partner's API."""

from flask import Blueprint, Response

from app.domain.access.rights import Right
from app.edges.api.integrators import managed_subscription
from app.edges.api.routing import reply_once, route
from app.edges.rights import needs
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery
from app.workflows.access import partner_keys
from app.workflows.access.partner_keys import CreatedPartnerKey, NewPartnerKey, PartnerKeyView
from app.workflows.management.portal_links import Owner

blueprint = Blueprint("partner_keys", __name__, url_prefix="/internal")


def _partner(id: str) -> Owner:
    return Owner(partner_id=Kind.PARTNER.require(id))


def _subscription(id: str) -> Owner:
    return Owner(subscription_id=Kind.SUBSCRIPTION.require(id))


def _managed_subscription(id: str) -> Owner:
    return Owner(subscription_id=managed_subscription(Kind.SUBSCRIPTION.require(id)))


@route(blueprint, "POST /partners/<id>/keys", CreatedPartnerKey, 201)
@needs(Right.MANAGE)
def create_partner_key(id: str, body: NewPartnerKey) -> Response:
    """Make a key to the partner's API, for all of a partner's subscriptions. It is shown this once."""
    return reply_once(partner_keys.create_partner_key(_partner(id), body), 201)


@route(blueprint, "GET /partners/<id>/keys", Page[PartnerKeyView])
@needs(Right.READ)
def list_partner_keys(id: str, query: PageQuery) -> Page[PartnerKeyView]:
    """List a partner's keys."""
    return partner_keys.list_partner_keys(_partner(id), query)


@route(blueprint, "DELETE /partners/<id>/keys/<key_id>", None, 204)
@needs(Right.MANAGE)
def revoke_partner_key(id: str, key_id: str) -> None:
    """Revoke a partner's key, at once."""
    partner_keys.revoke_partner_key(_partner(id), Kind.PARTNER_KEY.require(key_id))


@route(blueprint, "POST /webhook-subscriptions/<id>/keys", CreatedPartnerKey, 201)
@needs(Right.MANAGE)
def create_subscription_key(id: str, body: NewPartnerKey) -> Response:
    """Make a key to the partner's API, for this subscription alone. It is shown this once."""
    return reply_once(partner_keys.create_partner_key(_managed_subscription(id), body), 201)


@route(blueprint, "GET /webhook-subscriptions/<id>/keys", Page[PartnerKeyView])
@needs(Right.READ)
def list_subscription_keys(id: str, query: PageQuery) -> Page[PartnerKeyView]:
    """List a subscription's keys."""
    return partner_keys.list_partner_keys(_subscription(id), query)


@route(blueprint, "DELETE /webhook-subscriptions/<id>/keys/<key_id>", None, 204)
@needs(Right.MANAGE)
def revoke_subscription_key(id: str, key_id: str) -> None:
    """Revoke a subscription's key, at once."""
    partner_keys.revoke_partner_key(_managed_subscription(id), Kind.PARTNER_KEY.require(key_id))
