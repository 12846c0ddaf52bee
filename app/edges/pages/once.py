"""Making a form act only once, however often it is submitted. A repeat gets the response to the first submission."""

import hmac
import time
from contextlib import suppress
from datetime import timedelta

from flask import Response, g, request, session
from flask.sessions import session_json_serializer

from app.errors import Conflict
from app.foundation import jsontext, vault
from app.foundation.database import DATABASE_UNAVAILABLE
from app.foundation.phrases import Phrase
from app.workflows.access import submissions

_REMEMBERED_FOR = timedelta(minutes=2)
_MAX_WAIT_SECONDS = 20
_POLL_SECONDS = 0.05


def _key() -> bytes:
    """The field `once` differs for each rendering of a form, and the CSRF token differs for each browser."""
    sent = jsontext.dumps([request.path, list(request.form.lists())])
    return hmac.digest(vault.derive_key("forms"), sent, "sha256")


def answer_if_repeated() -> Response | None:
    if request.method != "POST" or "once" not in request.form or "preview" in request.form:
        return None
    key, deadline = _key(), time.monotonic() + _MAX_WAIT_SECONDS
    while not submissions.claim(key, _REMEMBERED_FOR):
        if first := submissions.read(key):
            session.clear()
            session.update(session_json_serializer.loads(first["session"]))
            return Response(first["body"], first["status"], first["headers"])
        if time.monotonic() > deadline:
            raise Conflict(Phrase("form_in_progress"))
        time.sleep(_POLL_SECONDS)
    g.submission_key = key
    return None


def remember_answer(response: Response) -> Response:
    """A form that was refused has done nothing, and may be sent again."""
    if key := g.pop("submission_key", None):
        with suppress(*DATABASE_UNAVAILABLE):
            if response.status_code >= 400:
                submissions.forget(key)
            else:
                answer = {
                    "status": response.status_code,
                    "headers": dict(response.headers),
                    "body": response.get_data(True),
                }
                submissions.keep(
                    key, answer | {"session": session_json_serializer.dumps(dict(session))}, _REMEMBERED_FOR
                )
    return response
