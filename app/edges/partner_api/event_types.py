"""The route for the event types that a partner may receive."""

import msgspec

from app.domain.access.rights import Right
from app.domain.event_types.registry import show_event_type
from app.domain.grants.hidden_fields import hidden_fields
from app.domain.grants.schemas import example_without, schema_without
from app.edges.api.routing import route
from app.edges.partner_api.access import blueprint, current_owner
from app.edges.partner_api.models import EventType, narrow
from app.edges.rights import needs
from app.foundation.paging import Page
from app.workflows.management.owned import own_event_types, own_grant, replacement_of


def _as_json(text: str | None) -> msgspec.Raw | None:
    return msgspec.Raw(text) if text else None


@route(blueprint, "GET /event-types", Page[EventType])
@needs(Right.READ_OWN)
def list_event_types() -> Page[EventType]:
    """List all the event types that you may receive, each with its schema and an example."""
    grant, shown = own_grant(current_owner()), []
    hidden = hidden_fields(grant.hidden_fields if grant else ())
    types = own_event_types(current_owner())
    for row in types:
        view = show_event_type(row)
        view.replaced_by = replacement_of(row, types)
        view.schema_ = _as_json(schema_without(hidden, row.schema))
        view.example = _as_json(example_without(hidden, row.example))
        shown.append(narrow(EventType, view))
    return Page(data=shown, next_cursor=None)
