"""Signing in with a link, and finding the partner or subscription that a page is about.

A browser may hold several links, so each URL names what it is about. The links are looked up on every request, so a
link that is revoked or expires signs its users out at once.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from flask import current_app, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue, RouteCallable
from werkzeug.exceptions import Unauthorized

from app.domain.access.rights import Actor, Caller, Right
from app.domain.partners.models import Partner
from app.domain.partners.queries import get_partner
from app.domain.subscriptions.models import PortalLink, Subscription
from app.domain.subscriptions.queries import get_subscription, show_subscription
from app.edges.pages.areas import new_area
from app.edges.pages.drafts import draft_page, keep_draft
from app.edges.pages.sign_ins import try_link
from app.edges.presenting import Medium, present
from app.edges.rights import act_as, current_caller, needs
from app.foundation.ids import Kind
from app.workflows.management.portal_links import caller_with_link, enter_by_token, open_links_by_id

View = TypeVar("View", bound=RouteCallable)

_ASK = "Ask whoever sends you these webhooks for a new one."
_MAX_LINKS = 50
_NAMES = ("sub", "partner")
_ABOUT_NOTHING = ("portal.enter", "portal.asset", "portal.sign_out")


def _link_ids() -> list[int]:
    """The link that was entered last comes last."""
    return list(session.get("links", []))


def _refuse() -> Unauthorized:
    return Unauthorized(f"The portal opens by a link. If yours has expired or was revoked: {_ASK.lower()}")


def _admit() -> None:
    act_as(Caller(Actor.PORTAL))
    if request.endpoint != "portal.enter":
        g.links = open_links_by_id(_link_ids())
        if not g.links:
            keep_draft()
            raise _refuse()
        act_as(caller_with_link(g.links[0]))


blueprint = new_area("portal", __name__, _admit)


def subscription_route(rule: str, *methods: str) -> Callable[[View], View]:
    return blueprint.route(f"/subscriptions/<sub>{rule}", methods=methods)


def partner_route(rule: str, *methods: str) -> Callable[[View], View]:
    return blueprint.route(f"/partners/<partner>{rule}", methods=methods)


@blueprint.url_value_preprocessor
def _take_names(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.named = {name: values.pop(name) for name in _NAMES if values and name in values}
    g.subscription, g.partner, g.scope = None, None, {}


@blueprint.url_defaults
def _give_name(endpoint: str, values: dict[str, Any]) -> None:
    """A link or a form is about the same partner or subscription as its page, unless it names another."""
    if not any(values.get(name) for name in _NAMES):
        fitting = (name for name in g.scope if current_app.url_map.is_endpoint_expecting(endpoint, name))
        if name := next(fitting, None):
            values[name] = g.scope[name]


def _open(link: PortalLink, subscription: Subscription | None) -> None:
    act_as(caller_with_link(link))
    if subscription is not None:
        g.subscription = subscription
        g.sub = present(show_subscription(subscription), current_caller(), Medium.PAGE)
        g.scope["sub"] = g.sub.id
    if link.partner_id is not None:
        g.partner = get_partner(link.partner_id)
        g.scope["partner"] = Kind.PARTNER.show(link.partner_id)
    g.expires_at, g.is_signed_in = link.expires_at, True


def _open_owner(link: PortalLink) -> None:
    _open(link, get_subscription(link.subscription_id) if link.subscription_id else None)


def _open_named(links: Sequence[PortalLink]) -> None:
    """Answer 404 if none of this browser's links opens the named partner or subscription."""
    subscription, kind = None, Kind.SUBSCRIPTION if "sub" in g.named else Kind.PARTNER
    if kind == Kind.SUBSCRIPTION:
        subscription = get_subscription(kind.require(g.named["sub"]))
    partner_id = subscription.partner_id if subscription else kind.require(g.named["partner"])
    fitting = [link for link in links if partner_id and link.partner_id == partner_id]
    fitting += [link for link in links if subscription and link.subscription_id == subscription.id]
    if not fitting:
        raise kind.missing()
    _open(fitting[0], subscription)


def _open_last(links: Sequence[PortalLink]) -> None:
    last = next((link for link in links if link.id == _link_ids()[-1]), None)
    if last is None:
        raise _refuse()
    _open_owner(last)


@blueprint.before_request
def _open_scope() -> ResponseReturnValue | None:
    """`/portal/` names nothing, and leads to the overview of the link that was entered last."""
    if g.named:
        _open_named(g.links)
    elif request.endpoint not in _ABOUT_NOTHING:
        _open_last(g.links)
        if request.endpoint == "portal.overview":
            return redirect(url_for(".overview"))
    return None


def own() -> Subscription:
    """Return the subscription that the current page is about."""
    subscription: Subscription = g.subscription
    return subscription


def own_partner() -> Partner:
    """Return the partner that the current page is about."""
    partner: Partner = g.partner
    return partner


@blueprint.get("/enter")
@needs(Right.NONE)
def enter() -> ResponseReturnValue:
    """Exchange the token for a cookie, which takes the token out of the address bar."""
    link = try_link(lambda: enter_by_token(request.args.get("token", "")))
    if link is None:
        raise Unauthorized(f"It has expired, was revoked, or was not copied whole. {_ASK}")
    others = [number for number in _link_ids() if number != link.id]
    session["links"] = [*others, link.id][-_MAX_LINKS:]
    _open_owner(link)
    return redirect(draft_page() or url_for(".overview"), 303)


@blueprint.post("/sign-out")
@needs(Right.USE_PORTAL)
def sign_out() -> str:
    session.clear()
    return render_template("portal/signed_out.html")
