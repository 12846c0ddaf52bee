"""The partner's API. It does what the portal does, through the same workflows and within the same limits."""

from flask import Flask

from app.edges.partner_api import access, deliveries, docs, endpoints, event_types, pulling

__all__ = ["deliveries", "docs", "endpoints", "event_types", "pulling", "register"]


def register(app: Flask) -> None:
    app.before_request(access.check_key)
    app.register_blueprint(access.blueprint)
