"""Every route, and which role may use it."""

import importlib
import re

from flask import Flask

from app.edges import api
from app.edges.rights import right_needed

# The roles' meaning, written apart from the declarations that it checks.
OPEN = r"GET /(healthz|readyz|docs.*|openapi.json|console/(assets|<path).*)?|\w+ /console/(sign-in|invitation|sso.*)"
PUBLISHING = r"POST (/internal/(events|events/batch|callbacks)|.*/eventTrigger/save)"
SUPPORTING = r"POST (.*/(retry|end|replays?|cancel|send|reprocess|dismiss|test|acknowledge)|/admin/eventPush/.*)"
PREVIEWING = r"POST /internal/preview"
EDITORS = r"GET /console/(.*/(new|edit)|new-event-type|erasures/<id>)"
ADMINISTRATION = r"\w+ /(metrics|internal/(users|api-keys|audit|kafka-sources|erasures).*)"


def is_allowed(role, route):
    if role == "admin":
        return True
    if role == "integrator":
        return not re.fullmatch(ADMINISTRATION, route)
    if role == "publisher":
        return bool(re.fullmatch(PUBLISHING, route))
    if route.startswith("GET"):
        return not re.fullmatch(EDITORS, route)
    return role == "support" and bool(re.fullmatch(f"{SUPPORTING}|{PREVIEWING}", route))


def every_route():
    """Each as "METHOD /rule", with the right that it declares."""
    app = Flask(__name__, static_folder=None)
    api.register_health(app)
    for area in ("api", "console", "portal"):
        importlib.import_module(f"app.edges.{area}").register(app)
    with app.app_context():
        return {
            f"{method} {rule.rule}": right_needed(rule.endpoint, method)
            for rule in app.url_map.iter_rules()
            for method in rule.methods - {"HEAD", "OPTIONS"}
        }


def closed_routes():
    routes = (route for route in every_route() if not re.fullmatch(f"{OPEN}|POST /console/sign-out", route))
    return [route for route in routes if " /portal" not in route]
