"""A subscriber's own pages. A partner is not trusted: every view works on the subscription of their link alone."""

from flask import Flask

from app.edges.portal import access, deliveries, guides, subscription

__all__ = ["deliveries", "guides", "register", "subscription"]


def register(app: Flask) -> None:
    app.register_blueprint(access.blueprint)
