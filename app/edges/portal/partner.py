"""A partner's pages about all of its endpoints."""

from flask import g, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from msgspec.structs import replace

from app.domain.access.rights import Right
from app.domain.deliveries.queries import DeliveryQuery, list_deliveries
from app.domain.grants.grant import ALL_FRANCHISES
from app.domain.partners.limits import find_refusal_to_add
from app.domain.partners.queries import subscriptions_of
from app.domain.subscriptions.inputs import NewSubscription
from app.domain.subscriptions.queries import show_subscription
from app.domain.subscriptions.snapshot import BLANK
from app.edges.pages.activity import read_activity
from app.edges.pages.areas import done
from app.edges.portal.access import own, own_partner, partner_route, subscription_route
from app.edges.portal.endpoint_form import form_for, read_fields, render_form
from app.edges.rights import needs
from app.errors import Forbidden
from app.foundation.fields import validate
from app.foundation.phrases import Phrase
from app.workflows.management import endpoints

_NEW = replace(BLANK, franchise_id=ALL_FRANCHISES, allowed_events=["*"])


def show_endpoints() -> str:
    partner = own_partner()
    rows = subscriptions_of(partner.id)
    return render_template(
        "portal/endpoints.html",
        endpoints=[show_subscription(row) for row in rows],
        activity=read_activity([row.id for row in rows]),
        refusal=find_refusal_to_add(partner, rows),
        room=max(0, partner.max_subscriptions - endpoints.count_own_endpoints(partner.id)),
        latest=list_deliveries(validate(DeliveryQuery, {"partner_id": g.scope["partner"], "limit": 10})),
    )


@partner_route("/new", "GET", "POST")
@needs(Right.USE_PORTAL)
def new_endpoint() -> ResponseReturnValue:
    form = form_for(_NEW)
    if form.is_submitted():
        with form.catching():
            fields = validate(NewSubscription, read_fields(form, is_new=True))
            saved = endpoints.add_endpoint(own_partner().id, fields)
            sub = show_subscription(saved.subscription)
            return render_template("portal/secret.html", saved=saved, sub=sub, title=gettext("The endpoint is added"))
    return render_form(form, _NEW, own_partner().grant)


@subscription_route("/delete", "POST")
@needs(Right.USE_PORTAL)
def delete_endpoint() -> ResponseReturnValue:
    if g.partner is None:
        raise Forbidden(Phrase("link_cannot_delete"))
    endpoints.delete_endpoint(own_partner().id, own().id)
    return done(gettext("The endpoint is deleted."), url_for(".overview", partner=g.scope["partner"]))
