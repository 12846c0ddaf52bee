"""The web app with new routes whose author took no care to hide anything. Prints each route's answer to each key."""

import json
import sys

from flask import Blueprint, render_template_string

from app.domain.access.rights import Right
from app.domain.deliveries.queries import get_delivery, show_delivery_detail
from app.domain.events.queries import get_event, show_event_detail
from app.edges.api.routing import route
from app.edges.rights import needs
from app.edges.web import create_app
from app.foundation.ids import Kind

event_id, delivery_id, *keys = sys.argv[1:]
blueprint = Blueprint("careless", __name__, url_prefix="/internal/careless")


def event():
    return get_event(Kind.EVENT.require(event_id))


def delivery():
    return show_delivery_detail(get_delivery(Kind.DELIVERY.require(delivery_id)))


VIEWS = {
    "row_as_json": event,
    "view_as_json": lambda: show_event_detail(event()),
    "delivery_as_json": delivery,
    "row_in_a_template": lambda: render_template_string("{{ rows.0.data | text }}", rows=[event()]),
    "delivery_in_a_template": lambda: render_template_string("{{ delivery }}", delivery=delivery()),
    "dumped_by_hand": lambda: [show_event_detail(event()).model_dump(), delivery().model_dump()],
    "printed_by_hand": lambda: f"{show_event_detail(event()).data} {delivery().webhook_url} {delivery().error}",
}
for name, view in VIEWS.items():
    view.__name__ = name
    if name.endswith("_as_json"):
        route(blueprint, f"GET /{name}")(needs(Right.READ)(view))
    else:
        blueprint.get(f"/{name}")(needs(Right.READ)(view))

app = create_app()
app.register_blueprint(blueprint)
app.jinja_env.filters["text"] = lambda data: data and bytes(data).decode()
answers = []
for key in keys:
    replies = {
        name: app.test_client().get(f"/internal/careless/{name}", headers={"X-Service-Token": key}) for name in VIEWS
    }
    answers.append({name: [reply.status_code, reply.text] for name, reply in replies.items()})
print(json.dumps(answers))
