"""The console's guard: who is signed in."""

from flask import g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from app.domain.access.rights import Actor, Caller, Right
from app.edges.pages.areas import new_area
from app.edges.pages.drafts import keep_draft
from app.edges.pages.formatting import here
from app.edges.rights import act_as, right_needed
from app.errors import SetupError
from app.foundation.settings import get_settings
from app.workflows.access.sessions import caller_of_session
from app.workflows.access.users import has_users


def _admit() -> ResponseReturnValue | None:
    settings = get_settings()
    caller = caller_of_session(session["token"]) if "token" in session else None
    act_as(caller or Caller(Actor.CONSOLE))
    g.is_signed_in = caller is not None
    g.flower_url = settings.flower_url and f"{settings.flower_url}/"  # Flower's script needs the final slash.
    if g.is_signed_in:
        return None
    if not (settings.console_password or settings.oidc_issuer or has_users()):
        raise SetupError(
            "CONSOLE_PASSWORD is not set, and there is no other way in. "
            "Set it or OIDC_ISSUER, or run: hooklane users add EMAIL --role admin"
        )
    if right_needed(request.endpoint, request.method) == Right.NONE:
        return None
    return redirect(url_for(".sign_in", next=here() if request.method == "GET" or keep_draft() else None), 303)


blueprint = new_area("console", __name__, _admit)
