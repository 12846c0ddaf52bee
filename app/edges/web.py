"""The Flask app: the API, the console, the portal and the partner's API."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flask import Flask

from app.domain.access.rights import Actor, Caller
from app.edges import admission, api, console, partner_api, partner_limits, portal
from app.edges.api.short_path import ShortPath
from app.edges.pages import areas
from app.edges.proxies import follow_proxies
from app.edges.rights import act_as
from app.foundation.database import DATABASE_UNAVAILABLE, connect_database
from app.foundation.logs import configure_logging
from app.foundation.settings import get_settings
from app.workflows.maintenance.watchdog import start_watchdog
from app.workflows.startup import check_key, check_pooling

_STRANGER = Caller(Actor.API)
"""A request has no rights until a guard has recognized its caller."""


class _App(Flask):
    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """No view or hook is async, and Flask would inspect five functions for each request to find that out."""
        return func


def create_app(*, portal_only: bool = False) -> Flask:
    """Raises SetupError if a setting is bad. With `portal_only`, only partners and health checks are served."""
    settings = get_settings()
    configure_logging()
    app = _App("app", static_folder=None)
    app.url_map.strict_slashes = False
    follow_proxies(app)
    connect_database(app)
    app.before_request(lambda: act_as(_STRANGER))
    app.before_request(start_watchdog)  # The thread starts late, because the server may yet fork.
    # During an outage the app starts anyway, and answers 503 until the outage is over.
    with app.app_context(), suppress(*DATABASE_UNAVAILABLE):
        check_pooling()
        check_key()
    api.register_health(app)
    areas.register(app)
    portal.register(app)
    partner_api.register(app)
    app.teardown_request(partner_limits.release_slot)
    if not portal_only:
        settings.require("service_token", "the API")
        api.register(app)
        console.register(app)
    gate = admission.register(app)
    if not portal_only:
        app.wsgi_app = ShortPath(app, gate)  # type: ignore[method-assign]
    return app
