"""The routes for event types."""

from flask import Blueprint, Response

from app.domain.access.rights import Right
from app.domain.event_types import registry
from app.domain.event_types.registry import EventTypeView, show_event_type
from app.edges.api.routing import raw_members, route
from app.edges.rights import current_caller, needs
from app.foundation.paging import Page, PageQuery
from app.workflows.management import event_types as workflows

blueprint = Blueprint("event_types", __name__, url_prefix="/internal/event-types")


@route(blueprint, "POST", EventTypeView, 201)
@needs(Right.MANAGE)
def create_event_type(body: workflows.NewEventType) -> EventTypeView:
    """Register an event type."""
    row = workflows.create_event_type(body, raw_members(), is_integrator=current_caller().is_integrator)
    return show_event_type(row)


@route(blueprint, "GET", Page[EventTypeView])
@needs(Right.READ)
def list_event_types(query: PageQuery) -> Page[EventTypeView]:
    """List event types."""
    return registry.list_event_types(query)


@route(blueprint, "GET /<path:code>", EventTypeView)
@needs(Right.READ)
def read_event_type(code: str) -> EventTypeView:
    """Read an event type."""
    return show_event_type(registry.get_event_type(code))


@route(blueprint, "PATCH /<path:code>", EventTypeView)
@needs(Right.MANAGE)
def change_event_type(code: str, body: workflows.EventTypeChange) -> EventTypeView:
    """Change the fields that are sent."""
    row = workflows.change_event_type(code, body, raw_members(), is_integrator=current_caller().is_integrator)
    return show_event_type(row)


@route(blueprint, "DELETE /<path:code>", workflows.DeletedEventType, 200, 204)
@needs(Right.MANAGE)
def delete_event_type(code: str) -> workflows.DeletedEventType | Response:
    """Delete an event type that no subscription names. If some received it by a pattern, a 200 says how many."""
    deleted = workflows.delete_event_type(code)
    return deleted if deleted.subscriptions_by_pattern else Response(status=204)
