"""The operators' pages. A view parses, calls one workflow, and answers."""

from flask import Flask, redirect, url_for

from app.edges.console import (
    access,
    deliveries,
    event_types,
    events,
    kafka_sources,
    overview,
    partners,
    reports,
    subscriptions,
)

__all__ = [
    "deliveries",
    "event_types",
    "events",
    "kafka_sources",
    "overview",
    "partners",
    "register",
    "reports",
    "subscriptions",
]


def register(app: Flask) -> None:
    app.register_blueprint(access.blueprint)
    app.add_url_rule("/", "home", lambda: redirect(url_for("console.overview")))
