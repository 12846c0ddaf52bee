"""The operators' pages. A view parses, calls one workflow, and answers."""

from flask import Flask, redirect, url_for

from app.domain.access.rights import Right
from app.edges.console import (
    access,
    deliveries,
    erasures,
    event_types,
    events,
    kafka_sources,
    overview,
    partner_keys,
    partners,
    reports,
    signing_in,
    staff,
    subscriptions,
)
from app.edges.rights import needs

__all__ = [
    "deliveries",
    "erasures",
    "event_types",
    "events",
    "kafka_sources",
    "overview",
    "partner_keys",
    "partners",
    "register",
    "reports",
    "signing_in",
    "staff",
    "subscriptions",
]


def register(app: Flask) -> None:
    app.register_blueprint(access.blueprint)
    app.add_url_rule("/", "home", needs(Right.NONE)(lambda: redirect(url_for("console.overview"))))
