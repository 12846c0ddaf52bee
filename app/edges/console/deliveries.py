"""Listing, reading, retrying and ending deliveries."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.deliveries.queries import DeliveryQuery, get_delivery, list_deliveries, show_delivery_detail
from app.domain.event_types.registry import all_codes
from app.domain.subscriptions.models import Actor
from app.domain.subscriptions.queries import SubscriptionQuery, list_subscriptions
from app.edges.console.access import blueprint
from app.edges.pages.areas import done
from app.edges.pages.formatting import counted
from app.edges.pages.forms import Form, read_posted
from app.edges.pages.subscriptions import report_bulk, selected_deliveries
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.workflows.explain.search import explain_event
from app.workflows.management import deliveries as workflows

_MOST_SUGGESTED = 100


@blueprint.get("/deliveries")
def deliveries() -> ResponseReturnValue:
    form, page = Form.of_query(), None
    with form.catching():
        page = list_deliveries(validate(DeliveryQuery, form.values))
    suggested = list_subscriptions(SubscriptionQuery(limit=_MOST_SUGGESTED)).data
    return form.render("console/deliveries.html", page=page, codes=all_codes(), suggested=suggested)


@blueprint.get("/deliveries/<id>")
def delivery(id: str) -> str:
    row = get_delivery(Kind.DELIVERY.require(id))
    detail = show_delivery_detail(row)
    (verdict,) = explain_event(row.event, row.subscription_id)
    return render_template("console/delivery.html", delivery=detail, verdict=verdict)


@blueprint.post("/deliveries/<id>/retry")
def retry(id: str) -> ResponseReturnValue:
    use_current_config = read_posted(workflows.Retry).use_current_config
    workflows.retry_delivery(Kind.DELIVERY.require(id), Actor.CONSOLE, use_current_config=use_current_config)
    return done("One more attempt is queued.", url_for(".delivery", id=id))


@blueprint.post("/deliveries/<id>/end")
def end(id: str) -> ResponseReturnValue:
    state = workflows.end_delivery(Kind.DELIVERY.require(id), Actor.CONSOLE).state
    return done(f"The delivery is {state}, and will not be sent by itself.", url_for(".delivery", id=id))


@blueprint.post("/deliveries/retry")
def retry_selected() -> ResponseReturnValue:
    is_current = request.form.get("use_current_config") == "true"
    bulk = workflows.for_each(
        selected_deliveries(),
        lambda number: workflows.retry_delivery(number, Actor.CONSOLE, use_current_config=is_current),
    )
    return report_bulk(bulk, f"Queued one more attempt of {counted(len(bulk.done), 'delivery', 'deliveries')}.")


@blueprint.post("/deliveries/end")
def end_selected() -> ResponseReturnValue:
    bulk = workflows.for_each(selected_deliveries(), lambda number: workflows.end_delivery(number, Actor.CONSOLE))
    ended = sum(row.state == "ended" for row in bulk.done)
    others = f" {len(bulk.done) - ended:,} had already finished." if ended < len(bulk.done) else ""
    return report_bulk(bulk, f"Ended {counted(ended, 'delivery', 'deliveries')}.{others}")
