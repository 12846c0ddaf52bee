"""A subscriber's own pages. A partner is not trusted, so every view works only on what its link opens."""

from flask import Flask

from app.edges.portal import access, brand, deliveries, entering, guides, partner, samples, subscription, verifying

__all__ = ["deliveries", "entering", "guides", "partner", "register", "subscription", "verifying"]


def register(app: Flask) -> None:
    app.url_map.converters["link"] = access.LinkConverter
    app.add_template_test(samples.has_sample, "verifiable")
    app.register_blueprint(access.blueprint)
    app.register_blueprint(brand.blueprint)
