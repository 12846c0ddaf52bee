"""What was typed into a form when the sign-in had run out, kept until its page is opened again."""

from contextlib import suppress
from datetime import timedelta

from flask import request, session
from flask_wtf.csrf import CSRFError
from werkzeug.datastructures import MultiDict

from app.domain.access.tokens import hash_token, new_token
from app.edges.pages.formatting import here
from app.edges.pages.security import csrf
from app.workflows.access import submissions

DRAFT = "draft"
_KEPT_FOR = timedelta(hours=1)
_MAX_BYTES = 400_000


def keep_draft() -> bool:
    """Return whether the form was kept. Only a browser that was once signed in can store a draft."""
    was_signed_in = not session.keys().isdisjoint(("token", "link"))
    if not was_signed_in or (request.content_length or 0) > _MAX_BYTES or "shown" not in request.form:
        return False
    with suppress(CSRFError):
        csrf.protect()
        token = session.get(DRAFT, {}).get("token") or new_token()
        submissions.keep(hash_token(token), list(request.form.items(multi=True)), _KEPT_FOR)
        session[DRAFT] = {"token": token, "page": here()[:1000]}
        return True
    return False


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
