"""What was typed into a form when the sign-in had run out, kept until its page is opened again."""

from datetime import timedelta

from flask import request, session
from flask_wtf.csrf import validate_csrf
from werkzeug.datastructures import MultiDict

from app.domain.access.tokens import hash_token, new_token
from app.edges.pages.formatting import here
from app.workflows.access import submissions

DRAFT = "draft"
_CSRF_TOKEN = "csrf_token"
_EARLIER_CSRF_TOKEN = "earlier_csrf_token"
"""That of the browser's previous sign-in. A form that has it does nothing, and can only become a draft."""
_KEPT_FOR = timedelta(hours=1)
_MAX_BYTES = 400_000


def _has_token(key: str) -> bool:
    try:
        validate_csrf(request.form.get(_CSRF_TOKEN), token_key=key)
    except ValueError:
        return False
    return True


def is_from_earlier_sign_in() -> bool:
    """Whether this form was opened before the browser last signed out or in, as it may have in another tab."""
    return request.method == "POST" and _has_token(_EARLIER_CSRF_TOKEN)


def renew_session(*, keeps_draft: bool) -> None:
    """Empty the session, as signing in or out must, but go on recognising the forms that are still open."""
    earlier = session.get(_CSRF_TOKEN if "token" in session else _EARLIER_CSRF_TOKEN)
    kept = {_EARLIER_CSRF_TOKEN: earlier, DRAFT: keeps_draft and session.get(DRAFT)}
    session.clear()
    session.update({name: value for name, value in kept.items() if value})


def keep_draft() -> bool:
    """Return whether the form was kept. Only a browser that was once signed in can store a draft."""
    if (request.content_length or 0) > _MAX_BYTES or "shown" not in request.form:
        return False
    was_signed_in = not session.keys().isdisjoint(("token", "link"))
    if not (was_signed_in and _has_token(_CSRF_TOKEN)) and not is_from_earlier_sign_in():
        return False
    token = session.get(DRAFT, {}).get("token") or new_token()
    submissions.keep(hash_token(token), list(request.form.items(multi=True)), _KEPT_FOR)
    session[DRAFT] = {"token": token, "page": here()[:1000]}
    return True


def draft_page() -> str | None:
    page: str | None = session.get(DRAFT, {}).get("page")
    return page


def take_draft() -> "MultiDict[str, str] | None":
    if draft_page() != here():
        return None
    key = hash_token(session.pop(DRAFT)["token"])
    fields = submissions.read(key)
    submissions.forget(key)
    return MultiDict(list(map(tuple, fields))) if fields else None
