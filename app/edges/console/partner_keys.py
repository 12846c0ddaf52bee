"""The keys to the partner's API, on a tab of their partner or subscription."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from app.domain.access.rights import Right
from app.domain.partners.queries import get_partner, show_partner
from app.domain.subscriptions.queries import get_subscription, show_subscription
from app.edges.console.access import blueprint
from app.edges.pages.areas import done
from app.edges.pages.forms import Form, read_page_query
from app.edges.rights import needs
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.workflows.access.partner_keys import NewPartnerKey, create_partner_key, list_partner_keys, revoke_partner_key
from app.workflows.management.portal_links import Owner


def _keys_page(owner: Owner, **shown_owner: object) -> ResponseReturnValue:
    form = Form()
    if form.is_submitted():
        with form.catching():
            made = create_partner_key(owner, validate(NewPartnerKey, form.values))
            return render_template(
                "console/shown_once.html",
                title=gettext("The key %(name)s is made", name=made.name),
                about=gettext("The partner sends it to /partner-api as a bearer token."),
                label=gettext("API key"),
                value=made.key,
                onward=request.script_root + request.path,
            )
    return form.render("console/partner_keys.html", page=list_partner_keys(owner, read_page_query()), **shown_owner)


def _revoke(owner: Owner, key_id: str, onward: str) -> ResponseReturnValue:
    revoke_partner_key(owner, Kind.PARTNER_KEY.require(key_id))
    return done(gettext("The key is revoked, and no longer works."), onward)


@blueprint.route("/partners/<id>/keys", methods=["GET", "POST"])
@needs(Right.READ, to_post=Right.MANAGE)
def keys_of_partner(id: str) -> ResponseReturnValue:
    row = get_partner(Kind.PARTNER.require(id))
    return _keys_page(Owner(partner_id=row.id), partner=show_partner(row))


@blueprint.post("/partners/<id>/keys/<key_id>/revoke")
@needs(Right.MANAGE)
def revoke_key_of_partner(id: str, key_id: str) -> ResponseReturnValue:
    return _revoke(Owner(partner_id=Kind.PARTNER.require(id)), key_id, url_for(".keys_of_partner", id=id))


@blueprint.route("/subscriptions/<id>/keys", methods=["GET", "POST"])
@needs(Right.READ, to_post=Right.MANAGE)
def keys_of_subscription(id: str) -> ResponseReturnValue:
    row = get_subscription(Kind.SUBSCRIPTION.require(id))
    return _keys_page(Owner(row.id), sub=show_subscription(row))


@blueprint.post("/subscriptions/<id>/keys/<key_id>/revoke")
@needs(Right.MANAGE)
def revoke_key_of_subscription(id: str, key_id: str) -> ResponseReturnValue:
    return _revoke(Owner(Kind.SUBSCRIPTION.require(id)), key_id, url_for(".keys_of_subscription", id=id))
