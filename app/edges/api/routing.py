"""Reading requests and writing replies, with users' JSON kept byte for byte."""

import codecs
import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, TypeVar

import msgspec
from flask import Blueprint, Response, request
from pydantic import BaseModel

from app.edges.presenting import Medium, present
from app.edges.rights import current_caller
from app.errors import Invalid, TooLarge, phrase_of
from app.foundation import jsontext
from app.foundation.fields import validate
from app.foundation.phrases import Phrase
from app.foundation.tracing import read_traceparent

Model = TypeVar("Model", bound=BaseModel)
View = TypeVar("View", bound=Callable[..., Any])

_WRAPPER_DEPTH = 3
"""The levels of a request that surround an event's data, as in a batch."""
_decode_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class Signature(NamedTuple):
    """The models that a route takes and returns, for the OpenAPI document."""

    body: type[BaseModel] | None
    query: type[BaseModel] | None
    answer: type[BaseModel] | None
    statuses: tuple[int, ...]
    other_media: str | None


SIGNATURES: dict[str, Signature] = {}
"""Each route's signature, by the name of its endpoint."""


def trim_body(body: bytes) -> bytes:
    return body.removeprefix(codecs.BOM_UTF8).strip() or b"{}"


def _body() -> bytes:
    return trim_body(request.get_data())


def raw_members(document: bytes | msgspec.Raw | None = None) -> dict[str, bytes]:
    """Return each member of the request's body, or of an object in it, as the bytes that were sent."""
    try:
        return {name: bytes(raw) for name, raw in _decode_members(document or _body()).items()}
    except msgspec.DecodeError as error:
        raise Invalid(Phrase("body_unusable", cause=phrase_of(error))) from None


def traceparent() -> str | None:
    return read_traceparent(request.environ.get("HTTP_TRACEPARENT"))


def read_body(model: type[Model], document: bytes | None = None) -> Model:
    """Validate the request's body, or `document` in its place."""
    try:
        # `raw_members` keeps users' own JSON exact. Here an exact 1e999999999 would become a huge integer.
        values = jsontext.loads(document or _body(), jsontext.MAX_DEPTH + _WRAPPER_DEPTH, exact=False)
    except jsontext.TooComplex as error:
        raise TooLarge(Phrase("body_too_complex", cause=phrase_of(error))) from None
    except ValueError as error:
        raise Invalid(Phrase("body_not_json", cause=phrase_of(error))) from None
    if not isinstance(values, dict):
        raise Invalid(Phrase("body_not_object"))
    return validate(model, values)


def reply(model: BaseModel, status: int = 200, **dump: Any) -> Response:
    shown: BaseModel = present(model, current_caller(), Medium.API)
    return Response(jsontext.dumps(shown.model_dump(**dump)), status, mimetype="application/json")


def reply_once(model: BaseModel, status: int = 200, **dump: Any) -> Response:
    """Reply with a model that holds a secret, and forbid caching it."""
    response = reply(model, status, **dump)
    response.headers["Cache-Control"] = "no-store"
    return response


def route(
    blueprint: Blueprint, rule: str, answer: Any = None, *statuses: int, other_media: str | None = None
) -> Callable[[View], View]:
    """Declare a route, such as `POST /<id>/retry`, and its place in the OpenAPI document.

    The view's `body` and `query` parameters are filled in from their annotated models. It returns an `answer`,
    which goes out with the first of `statuses`, or else a Response of its own.
    """
    method, _, path = rule.partition(" ")
    statuses = statuses or (200,)

    def declare(view: View) -> View:
        parameters = inspect.signature(view).parameters
        body, query = (parameters[name].annotation if name in parameters else None for name in ("body", "query"))

        @wraps(view)
        def handle(**arguments: Any) -> Response:
            if query:
                arguments["query"] = validate(query, request.args.to_dict())
            if body:
                arguments["body"] = read_body(body)
            result = view(**arguments)
            if isinstance(result, Response):
                return result
            return Response(status=statuses[0]) if result is None else reply(result, statuses[0])

        SIGNATURES[f"{blueprint.name}.{view.__name__}"] = Signature(body, query, answer, statuses, other_media)
        blueprint.add_url_rule(path, view_func=handle, methods=[method])
        return view

    return declare
