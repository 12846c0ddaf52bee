"""Who may call what. The check goes by path, so a new route is closed unless it is put elsewhere."""

import hmac

from flask import request
from werkzeug.exceptions import Unauthorized

from app.foundation.settings import get_settings

HEADER = "X-Service-Token"
MDP_HEADER = "X-Inner-Token"
_CLOSED = ("internal", "inner", "admin", "metrics")
_PUBLISHING = (
    "events.publish_event",
    "events.publish_batch",
    "events.send_callback",
    "mdp.trigger_event",
    "mdp.trigger_event_as_admin",
)


def needs_token(path: str) -> bool:
    return path.lstrip("/").partition("/")[0] in _CLOSED


def check_token() -> None:
    if not needs_token(request.path):
        return
    settings = get_settings()
    accepted = list(settings.service_token)
    given = request.headers.get(HEADER) or request.headers.get(MDP_HEADER, "")
    if request.endpoint in _PUBLISHING:
        accepted += settings.publish_token
    elif request.endpoint == "operations.read_metrics":
        accepted += settings.metrics_token
        given = given or (request.authorization and request.authorization.token) or ""
    # WSGI hands over a header's bytes as Latin-1.
    if not any(hmac.compare_digest(given.strip().encode("latin-1"), token.encode()) for token in accepted):
        raise Unauthorized(f"{HEADER} is missing, or does not open this route.")
