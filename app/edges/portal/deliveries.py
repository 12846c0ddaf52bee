"""The deliveries and attempts of one subscription, or of all of a partner's."""

from flask import g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.deliveries.models import Delivery
from app.domain.deliveries.queries import (
    DeliveryQuery,
    LaneDeliveryQuery,
    get_delivery,
    list_deliveries,
    show_delivery_detail,
)
from app.domain.deliveries.resending import find_refusal, is_withheld
from app.domain.partners.queries import current_grant
from app.domain.subscriptions.models import Actor
from app.domain.subscriptions.queries import get_subscription
from app.edges.pages.areas import done
from app.edges.pages.formatting import counted
from app.edges.pages.forms import Form
from app.edges.pages.subscriptions import report_bulk, selected_deliveries
from app.edges.portal.access import own, own_partner, partner_route, subscription_route
from app.edges.portal.guides import own_event_types
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.workflows.management.deliveries import for_each, retry_delivery


def _get_own(delivery_id: int) -> Delivery:
    if g.subscription:
        return get_delivery(delivery_id, subscription_id=own().id)
    row = get_delivery(delivery_id)
    subscription = get_subscription(row.subscription_id, deleted_too=True)
    if subscription.partner_id != own_partner().id or subscription.deleted_at:
        raise Kind.DELIVERY.missing()
    return row


def _retry(delivery_id: int) -> Delivery:
    return retry_delivery(delivery_id, Actor.PORTAL, subscription_id=_get_own(delivery_id).subscription_id)


@partner_route("/deliveries", "GET")
@subscription_route("/deliveries", "GET")
def deliveries() -> ResponseReturnValue:
    form, page = Form.of_query(), None
    with form.catching():
        query = validate(LaneDeliveryQuery, form.values)
        if g.subscription:
            page = list_deliveries(query, own().id)
        else:
            page = list_deliveries(DeliveryQuery.model_construct(**dict(query), partner_id=own_partner().id))
    return form.render("portal/deliveries.html", page=page, codes=[found.code for found in own_event_types()])


@partner_route("/find", "GET")
@subscription_route("/find", "GET")
def find() -> ResponseReturnValue:
    """By `webhook-id` alone. Any other id would tell of data that a transform may have hidden."""
    row = _get_own(Kind.DELIVERY.require(request.args.get("id", "")))
    return redirect(
        url_for(".delivery", sub=Kind.SUBSCRIPTION.show(row.subscription_id), id=Kind.DELIVERY.show(row.id))
    )


@subscription_route("/deliveries/<id>", "GET")
def delivery(id: str) -> str:
    row, grant = _get_own(Kind.DELIVERY.require(id)), current_grant(own())
    return render_template(
        "portal/delivery.html",
        delivery=show_delivery_detail(row),
        refusal=find_refusal(row, own(), grant),
        is_withheld=is_withheld(row.event, own(), grant),
    )


@subscription_route("/deliveries/<id>/retry", "POST")
def retry(id: str) -> ResponseReturnValue:
    _retry(Kind.DELIVERY.require(id))
    return done("One more attempt is queued.", url_for(".delivery", id=id))


@partner_route("/deliveries/retry", "POST")
@subscription_route("/deliveries/retry", "POST")
def retry_selected() -> ResponseReturnValue:
    bulk = for_each(selected_deliveries(), _retry)
    return report_bulk(bulk, f"Queued one more attempt of {counted(len(bulk.done), 'delivery', 'deliveries')}.")
