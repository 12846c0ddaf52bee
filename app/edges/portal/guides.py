"""What a partner needs to write a receiver: the events they may get, and code that verifies them."""

from flask import g, render_template

from app.domain.access.rights import Right
from app.domain.event_types.codes import covers
from app.domain.event_types.models import EventType
from app.domain.event_types.registry import all_event_types, event_types_in
from app.domain.grants.hidden_fields import hidden_fields
from app.domain.grants.schemas import example_without, schema_without
from app.domain.partners.queries import current_grant
from app.domain.subscriptions.choices import may_receive
from app.edges.portal.access import own, own_partner, partner_route, subscription_route
from app.edges.rights import needs


def own_event_types() -> list[EventType]:
    if g.subscription is None:
        return event_types_in(own_partner().allowed_events)
    grant = current_grant(own())
    return [found for found in all_event_types() if may_receive(found.code, own().snapshot, grant)]


@partner_route("/events", "GET")
@subscription_route("/events", "GET")
@needs(Right.READ_OWN)
def catalogue() -> str:
    chosen = own().events if g.subscription else []
    grant = current_grant(own()) if g.subscription else own_partner().grant
    hidden = hidden_fields(grant.hidden_fields if grant else ())
    types = [
        {
            "code": found.code,
            "description": found.description,
            "example": example_without(hidden, found.example),
            "schema": schema_without(hidden, found.schema),
            "is_chosen": covers(chosen, found.code),
        }
        for found in own_event_types()
    ]
    return render_template("portal/catalogue.html", types=types)


@subscription_route("/verify", "GET")
@needs(Right.READ_OWN)
def verify() -> str:
    snapshot = own().snapshot
    # The code is rendered apart from the page, which then escapes it like any other text.
    code = render_template(
        [f"portal/verify/{snapshot.protocol}.txt", "portal/verify/other.txt"],
        options=snapshot.protocol_options,
        public_key=own().public_key,
    )
    return render_template("portal/verify.html", code=code, timeout_ms=snapshot.timeout(snapshot.protocol))
