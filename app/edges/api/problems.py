"""Answering every failure with an RFC 9457 problem document, or in MDP's form on the MDP-style routes."""

import logging
from http import HTTPStatus
from typing import Any

from flask import Flask, Response, request
from pydantic import BaseModel, ConfigDict, Field
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from app.errors import Problem, SetupError
from app.foundation import jsontext
from app.foundation.database import DATABASE_UNAVAILABLE, describe_error
from app.foundation.fields import storable
from app.foundation.labels import Vocabulary
from app.foundation.logs import first_line
from app.foundation.phrases import Phrase, Wording
from app.foundation.settings import get_settings
from app.foundation.stored_phrases import json_of

log = logging.getLogger(__name__)

MDP_PREFIXES = ("/inner/", "/admin/")


class FieldError(BaseModel):
    field: str
    detail: str
    code: str
    params: dict[str, Any]


class ProblemDocument(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    code: str = Field(description="Names the cause that `detail` puts into words.")
    params: dict[str, Any]
    field: str | None = None
    errors: list[FieldError] = []


class MdpAnswer(BaseModel):
    code: int = 0
    data: Any = None
    msg: str = "ok"


def _is_for_partner() -> bool:
    return request.blueprint == "partner_api"


def _say(phrase: Phrase) -> str:
    """A refusal quotes only what its reader has sent, or has the right to read."""
    if not _is_for_partner():
        return phrase.in_full()
    return Wording(True, ("partner",), vocabulary=Vocabulary(product=get_settings().portal_name)).say(phrase)


def _as_members(phrase: Phrase) -> dict[str, Any]:
    return {"detail": storable(_say(phrase)), "code": phrase.code, "params": json_of(phrase).get("params", {})}


def _answer(status: int, problem: Problem) -> Response:
    members = _as_members(problem.phrase)
    if problem.field:
        members["detail"] = storable(f"{problem.field}: {members['detail']}")
    if request.path.startswith(MDP_PREFIXES):
        answer = MdpAnswer(code=status, msg=members["detail"])
        return Response(jsontext.dumps(answer.model_dump()), status, mimetype="application/json")
    faults = problem.field_faults if problem.field is not None else ()
    errors = [FieldError(field=storable(field), **_as_members(phrase)) for field, phrase in faults]
    title = HTTPStatus(status).phrase
    document = ProblemDocument(
        title=title, status=status, field=problem.field, errors=errors, **members | problem.extra
    )
    return Response(jsontext.dumps(document.model_dump()), status, mimetype="application/problem+json")


def _refused(problem: Problem) -> Response:
    response = _answer(problem.status, problem)
    response.headers.update(problem.headers)
    return response


def _http_error(error: HTTPException) -> Response:
    phrase = Phrase("http_error", message=error.description or error.name)
    if isinstance(error, RequestEntityTooLarge):
        phrase = Phrase("request_too_large", limit=request.max_content_length)
    response = _answer(error.code or 500, Problem(phrase))
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response


def _unavailable(error: Exception) -> Response:
    log.warning("Answering 503: %s", first_line(error))
    message = str(error) if isinstance(error, SetupError) else describe_error(error)
    if _is_for_partner():  # The cause names the operator's settings and commands.
        message = "This is not available just now. Try again shortly."
    response = _answer(503, Problem(Phrase("unavailable", message=message)))
    response.headers["Retry-After"] = "2"
    return response


def register(app: Flask) -> None:
    app.register_error_handler(Problem, _refused)
    app.register_error_handler(HTTPException, _http_error)
    for kind in (*DATABASE_UNAVAILABLE, SetupError):
        app.register_error_handler(kind, _unavailable)
