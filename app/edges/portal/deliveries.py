"""The partner's deliveries and attempts."""

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.deliveries.models import Delivery
from app.domain.deliveries.queries import LaneDeliveryQuery, get_delivery, list_deliveries, show_delivery_detail
from app.domain.deliveries.resending import find_refusal
from app.domain.partners.queries import current_grant
from app.domain.subscriptions.models import Actor
from app.edges.pages.areas import done
from app.edges.pages.formatting import counted
from app.edges.pages.forms import Form
from app.edges.pages.subscriptions import report_bulk, selected_deliveries
from app.edges.portal.access import blueprint, own
from app.edges.portal.guides import own_event_types
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.workflows.management.deliveries import for_each, retry_delivery


def _retry(delivery_id: int) -> Delivery:
    """Always by the current settings: a partner who retries has usually just fixed them."""
    return retry_delivery(delivery_id, Actor.PORTAL, use_current_config=True, subscription_id=own().id)


@blueprint.get("/deliveries")
def deliveries() -> ResponseReturnValue:
    form, page = Form.of_query(), None
    with form.catching():
        page = list_deliveries(validate(LaneDeliveryQuery, form.values), own().id)
    return form.render("portal/deliveries.html", page=page, codes=[found.code for found in own_event_types()])


@blueprint.get("/find")
def find() -> ResponseReturnValue:
    """By `webhook-id` alone. Any other id would tell of data that a transform may have hidden."""
    row = get_delivery(Kind.DELIVERY.require(request.args.get("id", "")), subscription_id=own().id)
    return redirect(url_for(".delivery", id=Kind.DELIVERY.show(row.id)))


@blueprint.get("/deliveries/<id>")
def delivery(id: str) -> str:
    row = get_delivery(Kind.DELIVERY.require(id), subscription_id=own().id)
    detail, refusal = show_delivery_detail(row), find_refusal(row, own(), current_grant(own()))
    return render_template("portal/delivery.html", delivery=detail, refusal=refusal)


@blueprint.post("/deliveries/<id>/retry")
def retry(id: str) -> ResponseReturnValue:
    _retry(Kind.DELIVERY.require(id))
    return done("One more attempt is queued.", url_for(".delivery", id=id))


@blueprint.post("/deliveries/retry")
def retry_selected() -> ResponseReturnValue:
    bulk = for_each(selected_deliveries(), _retry)
    return report_bulk(bulk, f"Queued one more attempt of {counted(len(bulk.done), 'delivery', 'deliveries')}.")
