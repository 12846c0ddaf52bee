"""The portal's guard: which link a page acts by, and which partner or subscription the page is about.

Each URL names one link, as in `/portal/lnk_1f/subscriptions/sub_2a/`, and the browser proves with that link's own
cookie that it has entered. The link is looked up on every request, so one that is revoked or expires ends at once.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import current_app, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue, RouteCallable
from werkzeug.routing import BaseConverter

from app.domain.access.rights import Actor, Caller, Right
from app.domain.partners.models import Partner
from app.domain.partners.queries import get_partner
from app.domain.subscriptions.models import PortalLink, Subscription
from app.domain.subscriptions.queries import get_subscription, show_subscription
from app.edges.pages.areas import new_area
from app.edges.pages.languages import fix_language
from app.edges.pages.security import LINK_PATTERN, link_in_path
from app.edges.partner_limits import limit_request
from app.edges.portal import endings, visits
from app.edges.presenting import Medium, present
from app.edges.rights import act_as, current_caller, right_needed
from app.errors import Forbidden
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.workflows.management.portal_links import caller_with_link, find_link, open_links_by_id

View = TypeVar("View", bound=RouteCallable)

_NAMES = ("sub", "partner")


class LinkConverter(BaseConverter):
    """Matches a link's id in a route."""

    regex = LINK_PATTERN


def act_by(link: PortalLink) -> None:
    """Raises TooManyRequests if the link or its partner is past a limit."""
    g.link, g.scope["link"] = link, Kind.PORTAL_LINK.show(link.id)
    act_as(caller_with_link(link))
    fix_language(link.locale)
    partner_id = link.partner_id or get_subscription(link.subscription_id or 0).partner_id
    limit_request(g.scope["link"], partner_id or link.subscription_id or 0)
    if link.read_only and right_needed(request.endpoint, request.method) == Right.USE_PORTAL:
        raise Forbidden(Phrase("link_is_read_only"))


def _admit() -> ResponseReturnValue | None:
    act_as(Caller(Actor.PORTAL))
    if request.endpoint == "portal.enter":
        return None
    link_id = link_in_path()
    if link_id is None:
        return visits.lead_to_a_link() or endings.refuse_stranger()
    if session.get("link") != link_id:
        return endings.refuse_stranger()
    number = Kind.PORTAL_LINK.require(link_id)
    links = open_links_by_id([number])
    if not links:
        return endings.refuse_ended(find_link(number))
    act_by(links[0])
    return None


blueprint = new_area("portal", __name__, _admit)


def link_route(rule: str, *methods: str) -> Callable[[View], View]:
    return blueprint.route(f"/<link:link>{rule}", methods=methods)


def subscription_route(rule: str, *methods: str) -> Callable[[View], View]:
    return link_route(f"/subscriptions/<sub>{rule}", *methods)


def partner_route(rule: str, *methods: str) -> Callable[[View], View]:
    return link_route(f"/partners/<partner>{rule}", *methods)


@blueprint.url_value_preprocessor
def _take_names(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    """No view takes these names as arguments, so none can use one that the guard has not checked."""
    g.named = {name: values.pop(name) for name in ("link", *_NAMES) if values and name in values}
    g.link, g.subscription, g.partner, g.scope = None, None, None, {}


@blueprint.url_defaults
def _give_names(endpoint: str, values: dict[str, Any]) -> None:
    """A URL keeps its page's link. It is about the same partner or subscription too, unless it names another."""
    expected = [name for name in g.scope if current_app.url_map.is_endpoint_expecting(endpoint, name)]
    if "link" in expected:
        values.setdefault("link", g.scope["link"])
    fitting = [name for name in _NAMES if name in expected]
    if fitting and not any(values.get(name) for name in _NAMES):
        values[fitting[0]] = g.scope[fitting[0]]


def _find_subscription(link: PortalLink) -> Subscription | None:
    """Return the subscription that the page is about, if any. Answer 404 if the link does not open what is named."""
    if "partner" in g.named and Kind.PARTNER.require(g.named["partner"]) != link.partner_id:
        raise Kind.PARTNER.missing()
    if "sub" not in g.named:
        return get_subscription(link.subscription_id) if link.subscription_id else None
    subscription = get_subscription(Kind.SUBSCRIPTION.require(g.named["sub"]))
    if not link.opens(subscription):
        raise Kind.SUBSCRIPTION.missing()
    return subscription


@blueprint.before_request
def _open_scope() -> ResponseReturnValue | None:
    """An overview whose URL names only the link leads to that of the link's partner or subscription."""
    if g.link is None:
        return None
    if subscription := _find_subscription(g.link):
        g.subscription = subscription
        g.sub = present(show_subscription(subscription), current_caller(), Medium.PAGE)
        g.scope["sub"] = g.sub.id
    if g.link.partner_id is not None:
        g.partner = get_partner(g.link.partner_id)
        g.scope["partner"] = Kind.PARTNER.show(g.link.partner_id)
    g.is_signed_in = True
    if request.endpoint == "portal.overview" and g.named.keys().isdisjoint(_NAMES):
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
