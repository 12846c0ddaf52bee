"""What a partner needs to write a receiver: the events they may get, and code that verifies them."""

from flask import render_template

from app.domain.event_types.codes import covers
from app.domain.event_types.models import EventType
from app.domain.event_types.registry import event_types_in
from app.edges.portal.access import blueprint, own


def own_event_types() -> list[EventType]:
    return event_types_in([*own().snapshot.allowed_events, *own().events])


@blueprint.get("/events")
def catalogue() -> str:
    types = [(found, covers(own().events, found.code)) for found in own_event_types()]
    return render_template("portal/catalogue.html", types=types)


@blueprint.get("/verify")
def verify() -> str:
    snapshot = own().snapshot
    # Rendered apart from the page, which then escapes it like any other text.
    code = render_template(
        [f"portal/verify/{snapshot.protocol}.txt", "portal/verify/other.txt"],
        options=snapshot.protocol_options,
        public_key=own().public_key,
    )
    return render_template("portal/verify.html", code=code, timeout_ms=snapshot.timeout(snapshot.protocol))
