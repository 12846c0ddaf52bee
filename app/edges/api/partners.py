"""The routes for partners."""

from flask import Blueprint, Response, request

from app.domain.access.rights import Actor, Right
from app.domain.partners import queries
from app.domain.partners.inputs import NewPartner, PartnerChange
from app.domain.partners.queries import PartnerQuery, PartnerView, show_partner
from app.domain.subscriptions.queries import VersionView
from app.edges.api.routing import reply, route
from app.edges.rights import current_caller, needs
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery
from app.workflows.management import external_ids, portal_links
from app.workflows.management import partners as workflows
from app.workflows.management.portal_links import CreatedPortalLink, NewPortalLink, Owner, PortalLinkView

blueprint = Blueprint("partners", __name__, url_prefix="/internal/partners")
_number = Kind.PARTNER.require


def _owner(id: str) -> Owner:
    return Owner(partner_id=_number(id))


@route(blueprint, "POST", PartnerView, 201)
@needs(Right.MANAGE)
def create_partner(body: NewPartner) -> PartnerView:
    """Create a partner, with the grant that caps what its subscriptions receive."""
    return show_partner(workflows.create_partner(body, Actor.API))


@route(blueprint, "GET", Page[PartnerView])
@needs(Right.READ)
def list_partners(query: PartnerQuery) -> Page[PartnerView]:
    """List partners. For one's endpoints, list subscriptions by `partner_id`."""
    return queries.list_partners(query)


@route(blueprint, "PUT /external/<path:external_id>", PartnerView, 200, 201)
@needs(Right.MANAGE)
def put_partner(external_id: str, body: PartnerChange) -> Response:
    """Create the partner with this external id, or change the fields that are sent. Callers may race."""
    row, is_new = external_ids.put_partner(external_id, body, Actor.API)
    return reply(show_partner(row), 201 if is_new else 200)


@route(blueprint, "GET /external/<path:external_id>", PartnerView)
@needs(Right.READ)
def read_partner_by_external_id(external_id: str) -> PartnerView:
    """Read the partner with this external id."""
    return show_partner(external_ids.get_partner_by_external_id(external_id))


@route(blueprint, "GET /<id>", PartnerView)
@needs(Right.READ)
def read_partner(id: str) -> PartnerView:
    """Read a partner."""
    return show_partner(queries.get_partner(_number(id)))


@route(blueprint, "PATCH /<id>", PartnerView)
@needs(Right.MANAGE)
def change_partner(id: str, body: PartnerChange) -> PartnerView:
    """Change the fields that are sent. A narrower grant ends the waiting deliveries that are outside of it."""
    return show_partner(workflows.change_partner(_number(id), body, Actor.API))


@route(blueprint, "DELETE /<id>", None, 204)
@needs(Right.MANAGE)
def delete_partner(id: str) -> None:
    """Delete a partner, and its subscriptions."""
    workflows.delete_partner(_number(id), Actor.API, is_integrator=current_caller().is_integrator)


@route(blueprint, "GET /<id>/changes", Page[VersionView])
@needs(Right.READ)
def list_partner_changes(id: str, query: PageQuery) -> Page[VersionView]:
    """List a partner's changes, and who made them."""
    return queries.list_partner_changes(queries.get_partner(_number(id), deleted_too=True).id, query)


@route(blueprint, "POST /<id>/portal-link", CreatedPortalLink, 201)
@needs(Right.MANAGE)
def create_partner_portal_link(id: str, body: NewPortalLink) -> CreatedPortalLink:
    """Make an expiring link to the portal, for all of a partner's subscriptions."""
    return portal_links.create_portal_link(_owner(id), body, Actor.API, request.root_url)


@route(blueprint, "GET /<id>/portal-link", Page[PortalLinkView])
@needs(Right.READ)
def list_partner_portal_links(id: str, query: PageQuery) -> Page[PortalLinkView]:
    """List a partner's portal links, without their URLs."""
    return portal_links.list_portal_links(_owner(id), query)


@route(blueprint, "DELETE /<id>/portal-link", None, 204)
@needs(Right.MANAGE)
def revoke_partner_portal_links(id: str) -> None:
    """Revoke all of a partner's portal links."""
    portal_links.revoke_portal_links(_owner(id))


@route(blueprint, "DELETE /<id>/portal-link/<link_id>", None, 204)
@needs(Right.MANAGE)
def revoke_partner_portal_link(id: str, link_id: str) -> None:
    """Revoke one of a partner's portal links."""
    portal_links.revoke_portal_links(_owner(id), Kind.PORTAL_LINK.require(link_id))
