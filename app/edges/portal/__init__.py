"""A subscriber's own pages. A partner is not trusted, so every view works only on what its link opens."""

from flask import Flask

from app.edges.portal import access, deliveries, guides, partner, subscription

__all__ = ["deliveries", "guides", "partner", "register", "subscription"]


def register(app: Flask) -> None:
    app.register_blueprint(access.blueprint)
