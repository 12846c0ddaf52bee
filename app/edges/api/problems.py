"""Every failure as an RFC 9457 problem document, or on the MDP-style routes in their own form."""

import logging
from http import HTTPStatus
from typing import Any

from flask import Flask, Response, request
from pydantic import BaseModel, ConfigDict
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from app.errors import Problem, SetupError
from app.foundation import jsontext
from app.foundation.database import DATABASE_UNAVAILABLE, describe_error
from app.foundation.fields import storable
from app.foundation.logs import first_line

log = logging.getLogger(__name__)

MDP_PREFIXES = ("/inner/", "/admin/")


class FieldError(BaseModel):
    field: str
    detail: str


class ProblemDocument(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    field: str | None = None
    errors: list[FieldError] = []


class MdpAnswer(BaseModel):
    code: int = 0
    data: Any = None
    msg: str = "ok"


def _answer(status: int, detail: str, field: str | None = None, **extra: Any) -> Response:
    if field:
        extra.setdefault("errors", [{"field": field, "detail": storable(detail)}])
    detail = storable(f"{field}: {detail}" if field else detail)
    if request.path.startswith(MDP_PREFIXES):
        return Response(
            jsontext.dumps(MdpAnswer(code=status, msg=detail).model_dump()),
            status,
            mimetype="application/json",
        )
    document = ProblemDocument(title=HTTPStatus(status).phrase, status=status, detail=detail, field=field, **extra)
    return Response(jsontext.dumps(document.model_dump()), status, mimetype="application/problem+json")


def _refused(error: Problem) -> Response:
    return _answer(error.status, error.detail, error.field, **error.extra)


def _http_error(error: HTTPException) -> Response:
    detail = error.description or error.name
    if isinstance(error, RequestEntityTooLarge):
        detail = f"The request is larger than {request.max_content_length} bytes."
    response = _answer(error.code or 500, detail)
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response


def _unavailable(error: Exception) -> Response:
    log.warning("Answering 503: %s", first_line(error))
    detail = str(error) if isinstance(error, SetupError) else describe_error(error)
    response = _answer(503, detail)
    response.headers["Retry-After"] = "2"
    return response


def register(app: Flask) -> None:
    app.register_error_handler(Problem, _refused)
    app.register_error_handler(HTTPException, _http_error)
    for kind in (*DATABASE_UNAVAILABLE, SetupError):
        app.register_error_handler(kind, _unavailable)
