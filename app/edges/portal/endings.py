"""What the portal answers when no link is open: a page that says why, or the way back to the operator's product."""

from http import HTTPStatus

from flask import redirect, render_template, request
from flask.typing import ResponseReturnValue

from app.domain.subscriptions.models import PortalLink
from app.edges.counters import count
from app.edges.pages.drafts import keep_draft
from app.edges.pages.languages import fix_language
from app.edges.portal import visits

_MAX_DRAFTS_IN_AN_HOUR = 5


def refuse_stranger() -> ResponseReturnValue:
    return render_template("portal/closed.html", cause="not_entered"), HTTPStatus.UNAUTHORIZED


def refuse_unknown_token() -> ResponseReturnValue:
    return render_template("portal/closed.html", cause="unknown"), HTTPStatus.UNAUTHORIZED


def _may_keep_draft(link: PortalLink) -> bool:
    """A link that was revoked must not let its holder go on storing whatever they like."""
    return request.method == "POST" and not count("drafts", str(link.id), limit=_MAX_DRAFTS_IN_AN_HOUR, minutes=60)


def refuse_ended(link: PortalLink | None) -> ResponseReturnValue:
    """Answer the holder of a link that has ended. `link` is None if retention has removed it since."""
    fix_language(link.locale if link else None)
    return_url = link.return_url if link else None
    is_kept = link is not None and _may_keep_draft(link) and keep_draft()
    if link and is_kept:
        visits.hand_on_draft(link)
    is_navigation = "X-Live" not in request.headers
    if return_url and is_navigation and request.method == "GET":
        return redirect(return_url, HTTPStatus.SEE_OTHER)
    page = render_template("portal/closed.html", cause="ended", return_url=return_url, is_kept=is_kept)
    # The content security policy lets no form be redirected to another origin, so the page itself leads on.
    return page, HTTPStatus.UNAUTHORIZED, {"Refresh": f"0; url={return_url}"} if return_url else {}
