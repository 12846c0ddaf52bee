"""The catalogue of the events that a partner may receive."""

from flask import g, render_template

from app.domain.access.rights import Right
from app.domain.event_types.codes import subscribes_to
from app.domain.event_types.models import EventType
from app.domain.grants.hidden_fields import hidden_fields
from app.domain.grants.schemas import example_without, schema_without
from app.domain.partners.queries import current_grant
from app.edges.portal.access import own, own_partner, partner_route, subscription_route
from app.edges.rights import needs
from app.workflows.management import owned
from app.workflows.management.portal_links import Owner


def own_event_types() -> list[EventType]:
    return owned.own_event_types(Owner(own().id) if g.subscription else Owner(partner_id=own_partner().id))


@partner_route("/events", "GET")
@subscription_route("/events", "GET")
@needs(Right.READ_OWN)
def catalogue() -> str:
    chosen = own().events if g.subscription else []
    grant = current_grant(own()) if g.subscription else own_partner().grant
    hidden = hidden_fields(grant.hidden_fields if grant else ())
    own_types = own_event_types()
    types = [
        {
            "code": found.code,
            "description": found.description,
            "example": example_without(hidden, found.example),
            "schema": schema_without(hidden, found.schema),
            "is_chosen": subscribes_to(chosen, found.code, is_opt_in=found.is_opt_in),
            "is_opt_in": found.is_opt_in,
            "is_deprecated": found.is_deprecated,
            "replaced_by": owned.replacement_of(found, own_types),
        }
        for found in own_types
    ]
    return render_template("portal/catalogue.html", types=types)
