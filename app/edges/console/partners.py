"""A partner's pages, and its actions."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.access.rights import Actor, Right
from app.domain.deliveries.queries import DeliveryQuery, list_deliveries
from app.domain.partners import queries
from app.domain.partners.inputs import NewPartner, PartnerChange
from app.domain.partners.queries import PartnerView, show_partner
from app.domain.subscriptions.queries import show_subscription
from app.edges.console.access import blueprint
from app.edges.pages.areas import done
from app.edges.pages.forms import Form, read_page_query, read_posted
from app.edges.rights import needs
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.workflows.management import partners as workflows
from app.workflows.management import portal_links
from app.workflows.management.portal_links import Owner

_number = Kind.PARTNER.require
_TYPED = [name for name in NewPartner.model_fields if name != "is_suspended"]


def _known(id: str) -> PartnerView:
    """History stays readable after a partner is deleted."""
    return show_partner(queries.get_partner(_number(id), deleted_too=True))


@blueprint.get("/partners")
@needs(Right.READ)
def partners() -> ResponseReturnValue:
    form, page = Form.of_query(), None
    with form.catching():
        page = queries.list_partners(validate(queries.PartnerQuery, form.values))
    return form.render("console/partners.html", page=page)


@blueprint.route("/partners/new", methods=["GET", "POST"])
@needs(Right.MANAGE)
def new_partner() -> ResponseReturnValue:
    form = Form(dict.fromkeys(_TYPED) | {"max_subscriptions": PartnerChange().max_subscriptions})
    if form.is_submitted():
        with form.catching():
            row = workflows.create_partner(validate(NewPartner, form.filled()), Actor.CONSOLE)
            return done("The partner is created.", url_for(".partner", id=Kind.PARTNER.show(row.id)))
    return form.render("console/partner_form.html", partner=None)


@blueprint.route("/partners/<id>/edit", methods=["GET", "POST"])
@needs(Right.MANAGE)
def edit_partner(id: str) -> ResponseReturnValue:
    view = show_partner(queries.get_partner(_number(id)))
    form = Form({name: getattr(view, name) for name in _TYPED})
    if form.is_submitted():
        with form.catching():
            workflows.change_partner(_number(id), validate(PartnerChange, form.changed()), Actor.CONSOLE)
            return done("Saved.", url_for(".partner", id=id))
    return form.render("console/partner_form.html", partner=view)


@blueprint.get("/partners/<id>")
@needs(Right.READ)
def partner(id: str) -> str:
    return render_template(
        "console/partner.html",
        partner=_known(id),
        endpoints=[show_subscription(row) for row in queries.subscriptions_of(_number(id))],
        latest=list_deliveries(validate(DeliveryQuery, {"partner_id": id, "limit": 10})),
    )


@blueprint.get("/partners/<id>/history")
@needs(Right.READ)
def partner_history(id: str) -> str:
    page = queries.list_partner_changes(_number(id), read_page_query())
    return render_template("console/history.html", partner=_known(id), page=page)


@blueprint.post("/partners/<id>/switch")
@needs(Right.MANAGE)
def switch_partner(id: str) -> ResponseReturnValue:
    row = workflows.change_partner(_number(id), read_posted(PartnerChange), Actor.CONSOLE)
    state = "suspended" if row.is_suspended else "on, and the deliveries that waited are being sent"
    advice = (
        "" if row.is_suspended else " Events that came meanwhile got no delivery: replay those for each subscription."
    )
    return done(f"The partner is {state}.{advice}", url_for(".partner", id=id))


@blueprint.post("/partners/<id>/delete")
@needs(Right.MANAGE)
def delete_partner(id: str) -> ResponseReturnValue:
    workflows.delete_partner(_number(id), Actor.CONSOLE)
    return done("The partner and its subscriptions are deleted.", url_for(".partners"))


@blueprint.route("/partners/<id>/links", methods=["GET", "POST"])
@needs(Right.READ, to_post=Right.MANAGE)
def partner_links(id: str) -> str:
    owner, created = Owner(partner_id=_number(id)), None
    if request.method == "POST":
        fields = read_posted(portal_links.NewPortalLink)
        created = portal_links.create_portal_link(owner, fields, Actor.CONSOLE, request.root_url)
    page = portal_links.list_portal_links(owner, read_page_query())
    return render_template("console/links.html", partner=_known(id), page=page, created=created)


@blueprint.post("/partners/<id>/links/<link_id>/revoke")
@needs(Right.MANAGE)
def revoke_partner_link(id: str, link_id: str) -> ResponseReturnValue:
    portal_links.revoke_portal_links(Owner(partner_id=_number(id)), Kind.PORTAL_LINK.require(link_id))
    return done("The link is revoked, and whoever used it is signed out.", url_for(".partner_links", id=id))
