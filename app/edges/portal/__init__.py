"""A subscriber's own pages. A partner is not trusted, so every view works only on what its link opens."""

from flask import Flask

from app.edges.portal import access, brand, deliveries, entering, guides, partner, subscription

__all__ = ["deliveries", "entering", "guides", "partner", "register", "subscription"]


def register(app: Flask) -> None:
    app.url_map.converters["link"] = access.LinkConverter
    app.register_blueprint(access.blueprint)
    app.register_blueprint(brand.blueprint)
