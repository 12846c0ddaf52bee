"""Entering the portal by a link, and leaving it."""

import hmac
from http import HTTPStatus

from flask import g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from app.domain.access.rights import Right
from app.domain.subscriptions.models import PortalLink
from app.edges.pages.security import IS_FRAMED
from app.edges.pages.sign_ins import try_link
from app.edges.portal import endings, visits
from app.edges.portal.access import act_by, blueprint, link_route
from app.edges.rights import needs
from app.foundation import vault
from app.workflows.management.portal_links import find_link_by_token, find_open_link, note_entry


def _start_session(link: PortalLink) -> None:
    session["link"] = g.scope["link"]
    # The CSRF secret follows from the link, so entering again in another tab does not spoil the forms of this one.
    session["csrf_token"] = hmac.digest(vault.derive_key("portal forms"), link.token_hash, "sha256").hex()[:32]
    if request.headers.get("Sec-Fetch-Dest") == "iframe" and request.headers.get("Sec-Fetch-Site") == "cross-site":
        session[IS_FRAMED] = True


@blueprint.get("/enter")
@needs(Right.NONE)
def enter() -> ResponseReturnValue:
    """Exchange the token for a cookie, which takes the token out of the address bar."""
    token = request.args.get("token", "")
    if link := find_open_link(token):
        act_by(link)
        note_entry(link)
        _start_session(link)
        return redirect(visits.remember(link) or url_for(".overview"), HTTPStatus.SEE_OTHER)
    ended = try_link(lambda: find_link_by_token(token))
    return endings.refuse_ended(ended) if ended else endings.refuse_unknown_token()


@link_route("/state", "GET")
@needs(Right.READ_OWN)
def state() -> ResponseReturnValue:
    """An open page asks this to learn whether its link has ended, in which case the guard answers 401."""
    return "", HTTPStatus.NO_CONTENT


@link_route("/sign-out", "POST")
@needs(Right.READ_OWN)
def sign_out() -> str:
    visits.forget(g.link)
    # The session keeps its other keys, since a partitioned cookie is replaced only by one with the same attributes.
    del session["link"]
    g.is_signed_in = False
    return render_template("portal/closed.html", cause="signed_out", return_url=g.link.return_url)
