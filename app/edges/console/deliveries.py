"""Listing, reading, retrying and ending deliveries."""

from functools import partial

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, ngettext

from app.domain.access.rights import Actor, Right
from app.domain.deliveries.models import State
from app.domain.deliveries.queries import DeliveryQuery, get_delivery, list_deliveries, show_delivery_detail
from app.domain.event_types.registry import all_codes
from app.domain.subscriptions.queries import get_subscription
from app.edges.console.access import blueprint
from app.edges.console.pickers import id_in, read_filters
from app.edges.pages import actions
from app.edges.pages.areas import done
from app.edges.pages.forms import Form, read_posted
from app.edges.pages.periods import quick_periods
from app.edges.rights import needs
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.workflows.explain.search import explain_event
from app.workflows.management import deliveries as workflows


@blueprint.get("/deliveries")
@needs(Right.READ)
def deliveries() -> ResponseReturnValue:
    form, page = Form.of_query(), None
    with form.catching():
        filters = read_filters(form, "partner_id")
        filters["subscription_id"] = id_in("subscription_id", form["subscription_id"]) or ""
        if not filters["subscription_id"]:
            filters["subscriber"] = form["subscription_id"] or form["subscriber"]
        page = list_deliveries(validate(DeliveryQuery, filters))
    return form.render("console/deliveries.html", page=page, codes=all_codes(), periods=quick_periods())


@blueprint.get("/deliveries/<id>")
@needs(Right.READ)
def delivery(id: str) -> str:
    row = get_delivery(Kind.DELIVERY.require(id))
    detail = show_delivery_detail(row)
    (verdict,) = explain_event(row.event, row.subscription_id)
    is_orphaned = get_subscription(row.subscription_id, deleted_too=True).deleted_at is not None
    return render_template("console/delivery.html", delivery=detail, verdict=verdict, is_orphaned=is_orphaned)


@blueprint.post("/deliveries/<id>/retry")
@needs(Right.OPERATE)
def retry(id: str) -> ResponseReturnValue:
    is_current = read_posted(workflows.Retry).use_current_config
    return actions.retry_one(id, partial(workflows.retry_delivery, actor=Actor.CONSOLE, use_current_config=is_current))


@blueprint.post("/deliveries/<id>/end")
@needs(Right.OPERATE)
def end(id: str) -> ResponseReturnValue:
    state = workflows.end_delivery(Kind.DELIVERY.require(id), Actor.CONSOLE).state
    messages = {
        State.DELIVERED: gettext("The delivery is delivered, and will not be sent by itself."),
        State.DEAD: gettext("The delivery is dead, and will not be sent by itself."),
    }
    message = messages.get(State(state), gettext("The delivery is ended, and will not be sent by itself."))
    return done(message, url_for(".delivery", id=id))


@blueprint.post("/deliveries/retry")
@needs(Right.OPERATE)
def retry_selected() -> ResponseReturnValue:
    is_current = request.form.get("use_current_config") == "true"
    return actions.retry_selected(partial(workflows.retry_delivery, actor=Actor.CONSOLE, use_current_config=is_current))


@blueprint.post("/deliveries/end")
@needs(Right.OPERATE)
def end_selected() -> ResponseReturnValue:
    bulk = workflows.for_each(actions.selected_deliveries(), partial(workflows.end_unfinished, actor=Actor.CONSOLE))
    return actions.report_bulk(
        bulk, lambda count: ngettext("Ended %(num)s delivery.", "Ended %(num)s deliveries.", count)
    )
