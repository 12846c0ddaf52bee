"""Who is calling the API, and whether they may."""

import hmac
from wsgiref.types import WSGIEnvironment

from flask import request
from werkzeug.datastructures import Authorization, EnvironHeaders
from werkzeug.exceptions import Unauthorized

from app.domain.access.rights import Actor, Caller, Right, Role
from app.edges.rights import act_as, require, right_needed
from app.foundation.settings import get_settings
from app.workflows.access.keys import caller_with_key

HEADER = "X-Service-Token"
MDP_HEADER = "X-Inner-Token"
_CLOSED = ("internal", "inner", "admin", "metrics")
_SELF_GUARDED = ("console", "portal", "partner_api")
_SERVICE = Caller.in_role(Actor.API, Role.ADMIN)


def _is_one_of(given: str, tokens: list[str]) -> bool:
    # WSGI hands over a header's bytes as Latin-1.
    return any(hmac.compare_digest(given.encode("latin-1"), token.encode()) for token in tokens)


def _bearer_token(headers: EnvironHeaders) -> str:
    authorization = Authorization.from_header(headers.get("Authorization"))
    return (authorization and authorization.token) or ""


def find_caller(environ: WSGIEnvironment, right: Right | None) -> Caller | None:
    """A token from the settings counts as unknown on a route that it does not open."""
    settings, headers = get_settings(), EnvironHeaders(environ)
    in_header = (headers.get(HEADER) or headers.get(MDP_HEADER, "")).strip()
    given = in_header or _bearer_token(headers)
    if in_header or right == Right.READ_METRICS:
        if _is_one_of(given, settings.service_token):
            return _SERVICE
        if right == Right.PUBLISH and _is_one_of(given, settings.publish_token):
            return Caller(Actor.API, frozenset((right,)))
        if right == Right.READ_METRICS and _is_one_of(given, settings.metrics_token):
            return Caller(Actor.API, frozenset((right,)))
    return caller_with_key(given)


def check_token() -> None:
    """Guard every route that has no guard of its own. An unknown caller is not told which routes exist."""
    endpoint = request.endpoint
    right = right_needed(endpoint, request.method)
    if right == Right.NONE or request.blueprint in _SELF_GUARDED:
        return
    if endpoint is None and request.path.lstrip("/").partition("/")[0] not in _CLOSED:
        return
    caller = find_caller(request.environ, right)
    if caller is None:
        raise Unauthorized(f"{HEADER} is missing, or does not open this route.")
    act_as(caller)
    if endpoint is not None:
        require(right)
