"""The console's guard: who is signed in."""

from contextlib import suppress
from urllib.parse import urlsplit

from flask import flash, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from app.domain.access.rights import Actor, Caller, Right
from app.edges.pages.areas import local_path, new_area
from app.edges.pages.drafts import is_from_earlier_sign_in, keep_draft
from app.edges.pages.formatting import here
from app.edges.rights import act_as, right_needed
from app.errors import SetupError
from app.foundation.languages import translatable
from app.foundation.settings import get_settings
from app.workflows.access.sessions import caller_of_session
from app.workflows.access.users import has_users

_NO_WAY_IN = translatable(
    "CONSOLE_PASSWORD is not set, and there is no other way in. "
    "Set it or OIDC_ISSUER, or run: hooklane users add EMAIL --role admin"
)


def _page_of_form() -> str | None:
    """Return the page on which a button was pressed."""
    with suppress(ValueError):
        referrer = urlsplit(request.referrer or "")
        return local_path(referrer._replace(scheme="", netloc="").geturl())
    return None


def _return_earlier_form() -> ResponseReturnValue:
    if keep_draft():
        return redirect(here(), 303)
    flash(gettext("That page was opened before you last signed in, so nothing was done. Try again."), "warning")
    return redirect(_page_of_form() or url_for(".overview"), 303)


def _lead_to_sign_in() -> ResponseReturnValue:
    if request.method == "GET" or keep_draft():
        return redirect(url_for(".sign_in", next=here()), 303)
    if request.endpoint == "console.sign_out":
        return redirect(url_for(".sign_in"), 303)
    return redirect(url_for(".sign_in", next=_page_of_form(), undone="yes"), 303)


def _admit() -> ResponseReturnValue | None:
    settings = get_settings()
    caller = caller_of_session(session["token"]) if "token" in session else None
    act_as(caller or Caller(Actor.CONSOLE))
    g.is_signed_in = caller is not None
    g.flower_url = settings.flower_url and f"{settings.flower_url}/"  # Flower's script needs the final slash.
    if g.is_signed_in:
        return _return_earlier_form() if is_from_earlier_sign_in() else None
    if not (settings.console_password or settings.oidc_issuer or has_users()):
        raise SetupError(_NO_WAY_IN)
    if right_needed(request.endpoint, request.method) == Right.NONE:
        return None
    return _lead_to_sign_in()


blueprint = new_area("console", __name__, _admit)
