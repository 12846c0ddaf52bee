"""A partner's pages, and its actions."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from app.domain.access.rights import Actor, Right
from app.domain.deliveries.queries import DeliveryQuery, list_deliveries
from app.domain.event_types.codes import SYSTEM_CODES
from app.domain.partners import queries
from app.domain.partners.endpoint_defaults import DEFAULTABLE_FIELDS
from app.domain.partners.inputs import NewPartner, PartnerChange
from app.domain.partners.limits import LimitKind, find_limits
from app.domain.partners.queries import PartnerView, show_partner
from app.domain.partners.store_bypasses import find_store_bypasses
from app.domain.subscriptions.queries import show_subscription
from app.edges.console.access import blueprint
from app.edges.console.partner_form import form_for, read_fields
from app.edges.pages.activity import read_activity
from app.edges.pages.areas import done
from app.edges.pages.forms import Form, read_page_query, read_posted
from app.edges.pages.subscriptions import every_choice
from app.edges.pages.warnings import warn_about_partner
from app.edges.rights import needs
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.foundation.paging import Input, SubscriptionId
from app.wire.protocols import PROTOCOLS
from app.workflows.management import partners as workflows
from app.workflows.management import portal_links
from app.workflows.management.portal_links import Owner

_number = Kind.PARTNER.require


class _LimitToMove(Input):
    subscription_id: SubscriptionId
    kind: LimitKind


def _known(id: str) -> PartnerView:
    """Find the partner even if it was deleted, because its history stays readable."""
    return show_partner(queries.get_partner(_number(id), deleted_too=True))


def _show_form(form: Form, partner: PartnerView | None) -> ResponseReturnValue:
    defaults = [setting for setting in DEFAULTABLE_FIELDS.values() if setting.control]
    choices = {entry: about for entry, about in every_choice().items() if entry not in SYSTEM_CODES}
    return form.render(
        "console/partner_form.html", partner=partner, defaults=defaults, choices=choices, protocols=sorted(PROTOCOLS)
    )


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
    form = form_for(None)
    if form.is_submitted():
        with form.catching():
            fields = validate(NewPartner, read_fields(form.filled(), {}))
            warn_about_partner(fields.model_dump(exclude_unset=True), None)
            row = workflows.create_partner(fields, Actor.CONSOLE)
            return done(gettext("The partner is created."), url_for(".partner", id=Kind.PARTNER.show(row.id)))
    return _show_form(form, None)


@blueprint.route("/partners/<id>/edit", methods=["GET", "POST"])
@needs(Right.MANAGE)
def edit_partner(id: str) -> ResponseReturnValue:
    view = show_partner(queries.get_partner(_number(id)))
    form = form_for(view)
    if form.is_submitted():
        with form.catching():
            fields = validate(PartnerChange, read_fields(form.changed(), view.endpoint_defaults))
            warn_about_partner(fields.model_dump(exclude_unset=True), view)
            workflows.change_partner(_number(id), fields, Actor.CONSOLE)
            return done(gettext("Saved."), url_for(".partner", id=id))
    return _show_form(form, view)


@blueprint.get("/partners/<id>")
@needs(Right.READ)
def partner(id: str) -> str:
    row = queries.get_partner(_number(id), deleted_too=True)
    subscriptions = queries.subscriptions_of(row.id)
    return render_template(
        "console/partner.html",
        partner=show_partner(row),
        endpoints=[show_subscription(subscription) for subscription in subscriptions],
        activity=read_activity([each.id for each in subscriptions], partner_id=Kind.PARTNER.show(row.id)),
        limits=find_limits(row, subscriptions),
        bypasses=list(find_store_bypasses(row.id)),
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
    if row.is_suspended:
        return done(gettext("The partner is suspended."), url_for(".partner", id=id))
    message = gettext(
        "The partner is on, and the deliveries that waited are being sent. "
        "Events that came meanwhile got no delivery: replay those for each subscription."
    )
    return done(message, url_for(".partner", id=id))


@blueprint.post("/partners/<id>/move-limit")
@needs(Right.MANAGE)
def move_limit(id: str) -> ResponseReturnValue:
    limit = read_posted(_LimitToMove)
    workflows.move_limit(_number(id), limit.subscription_id, limit.kind, Actor.CONSOLE)
    return done(gettext("The limit is now the partner's."), url_for(".partner", id=id))


@blueprint.post("/partners/<id>/delete")
@needs(Right.MANAGE)
def delete_partner(id: str) -> ResponseReturnValue:
    workflows.delete_partner(_number(id), Actor.CONSOLE)
    return done(gettext("The partner and its subscriptions are deleted."), url_for(".partners"))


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
    return done(gettext("The link is revoked, and whoever used it is signed out."), url_for(".partner_links", id=id))
