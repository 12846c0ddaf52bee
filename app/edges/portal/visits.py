"""What a browser remembers across its links: which ones it has entered, and a form that an ended link could not send.

This cookie opens nothing. It only helps to choose a link for an address that names none, such as `/portal/`.
"""

import re
from contextlib import suppress
from typing import Any

from flask import Response, after_this_request, current_app, redirect, request, session
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeSerializer

from app.domain.subscriptions.models import PortalLink
from app.domain.subscriptions.queries import get_subscription
from app.edges.pages.drafts import DRAFT
from app.edges.pages.formatting import here
from app.edges.pages.security import LINK_PATTERN, cookie_options
from app.errors import NotFound
from app.foundation import vault
from app.foundation.ids import Kind
from app.workflows.management.portal_links import open_links_by_id

_MAX_LINKS = 50


def _cookie_name() -> str:
    return f"visits_{vault.current_key_name()}"


def _serializer() -> URLSafeSerializer:
    return URLSafeSerializer(vault.derive_key("portal visits"))


def _read() -> dict[str, Any]:
    """In `links`, the link that was entered last comes first."""
    with suppress(BadData):
        return dict(_serializer().loads(request.cookies.get(_cookie_name(), "")))
    return {"links": []}


def _write(visits: dict[str, Any]) -> None:
    options = cookie_options(current_app)

    @after_this_request
    def set_cookie(response: Response) -> Response:
        response.set_cookie(_cookie_name(), _serializer().dumps(visits), path=_root(), **options)
        return response


def _root() -> str:
    return f"{request.script_root}/portal"


def _page_of(url: str) -> str:
    """Return the part of a portal's URL that follows the link's id."""
    return re.sub(rf"^/{LINK_PATTERN}", "", url.removeprefix(_root()))


def _url_under(link: PortalLink, page: str) -> str:
    return f"{_root()}/{Kind.PORTAL_LINK.show(link.id)}{page}"


def _opens(link: PortalLink, page: str) -> bool:
    """A page that names no partner or subscription fits every link."""
    named = re.match(r"/(partners|subscriptions)/([^/?]+)", page)
    if named is None:
        return True
    if named[1] == "partners":
        return link.partner_id is not None and Kind.PARTNER.read(named[2]) == link.partner_id
    with suppress(NotFound):
        return link.opens(get_subscription(Kind.SUBSCRIPTION.require(named[2])))
    return False


def remember(link: PortalLink) -> str | None:
    """Note that the browser has entered. If this link opens the page of a kept form, return that page's URL."""
    visits = _read()
    visits["links"] = list(dict.fromkeys([link.id, *visits["links"]]))[:_MAX_LINKS]
    draft, onward = visits.get(DRAFT), None
    if draft and draft["user"] == link.user and not link.read_only and _opens(link, draft["page"]):
        onward = _url_under(link, draft["page"])
        session[DRAFT] = {"token": visits.pop(DRAFT)["token"], "page": onward}
    _write(visits)
    return onward


def forget(link: PortalLink) -> None:
    _write({"links": [number for number in _read()["links"] if number != link.id]})


def hand_on_draft(ended: PortalLink) -> None:
    """Move the form that was just kept out of the ended link's cookie, which the next link will not see."""
    draft = session.pop(DRAFT)
    _write(_read() | {DRAFT: draft | {"page": _page_of(draft["page"]), "user": ended.user}})


def lead_to_a_link() -> ResponseReturnValue | None:
    """Redirect an address that names no link to the newest link that opens it. A form must name its own."""
    entered, page = _read()["links"], _page_of(here())
    links = sorted(open_links_by_id(entered), key=lambda link: entered.index(link.id))
    if request.method in ("GET", "HEAD"):
        for link in links:
            if _opens(link, page):
                return redirect(_url_under(link, page))
    return None
