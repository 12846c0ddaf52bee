"""The HTTP API. A view parses, calls one workflow, and answers."""

from flask import Flask

from app.edges.api import (
    access,
    deliveries,
    docs,
    erasures,
    event_types,
    events,
    health,
    kafka_sources,
    mdp,
    operations,
    partner_keys,
    partners,
    problems,
    subscriptions,
    tokens,
)


def register_health(app: Flask) -> None:
    """Register the health routes and the error handlers, which even a portal-only process has."""
    problems.register(app)
    app.register_blueprint(health.blueprint)


def register(app: Flask) -> None:
    app.before_request(tokens.check_token)
    for module in (subscriptions, partners, deliveries, events, event_types, kafka_sources):
        app.register_blueprint(module.blueprint)
    for module in (erasures, access, partner_keys, operations, mdp, docs):
        app.register_blueprint(module.blueprint)
