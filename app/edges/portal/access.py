"""Coming in by a link. The link is looked up on every request, so revoking it or its expiry signs out at once."""

from flask import g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Unauthorized

from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import get_subscription, show_subscription
from app.edges.pages.areas import new_area
from app.edges.pages.sign_ins import try_sign_in
from app.workflows.management.portal_links import open_link_by_id, open_link_by_token

_ASK = "Ask whoever sends you these webhooks for a new one."


def _admit() -> None:
    if request.endpoint == "portal.enter":
        return
    link = open_link_by_id(session["link"]) if "link" in session else None
    if link is None or link.subscription_id is None:
        raise Unauthorized(f"The portal opens by a link. If yours has expired or was revoked: {_ASK.lower()}")
    g.subscription = get_subscription(link.subscription_id)
    g.sub, g.expires_at, g.is_signed_in = show_subscription(g.subscription), link.expires_at, True


blueprint = new_area("portal", __name__, _admit)


def own() -> Subscription:
    subscription: Subscription = g.subscription
    return subscription


@blueprint.get("/enter")
def enter() -> ResponseReturnValue:
    """Trades the token for a cookie, and so takes it out of the address bar."""
    link = try_sign_in(lambda: open_link_by_token(request.args.get("token", "")))
    if link is None:
        raise Unauthorized(f"It has expired, was revoked, or was not copied whole. {_ASK}")
    if session.get("link") != link.id:
        # With the CSRF token gone, a form still open for another subscription cannot act on this one.
        session.clear()
        session["link"] = link.id
    return redirect(url_for(".overview"), 303)


@blueprint.post("/sign-out")
def sign_out() -> str:
    session.clear()
    g.is_signed_in = False
    return render_template("portal/signed_out.html")
