"""The deliveries and attempts of one subscription, or of all of a partner's."""

from flask import g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.access.rights import Actor, Right
from app.domain.deliveries.models import Delivery
from app.domain.deliveries.queries import (
    DeliveryQuery,
    LaneDeliveryQuery,
    find_by_sent_id,
    get_delivery,
    list_deliveries,
    show_delivery_detail,
)
from app.domain.deliveries.resending import find_refusal, is_withheld
from app.domain.partners.queries import current_grant, subscriptions_of
from app.domain.subscriptions.queries import get_subscription
from app.edges.pages import actions
from app.edges.pages.forms import Form
from app.edges.portal.access import own, own_partner, partner_route, subscription_route
from app.edges.portal.guides import own_event_types
from app.edges.rights import needs
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.workflows.management.deliveries import retry_delivery


def _get_own(delivery_id: int) -> Delivery:
    if g.subscription:
        return get_delivery(delivery_id, subscription_id=own().id)
    row = get_delivery(delivery_id)
    subscription = get_subscription(row.subscription_id, deleted_too=True)
    if subscription.partner_id != own_partner().id or subscription.deleted_at:
        raise Kind.DELIVERY.missing()
    return row


def _own_ids() -> list[int]:
    return [own().id] if g.subscription else [row.id for row in subscriptions_of(own_partner().id)]


def _retry(delivery_id: int) -> Delivery:
    return retry_delivery(delivery_id, Actor.PORTAL, subscription_id=_get_own(delivery_id).subscription_id)


@partner_route("/deliveries", "GET")
@subscription_route("/deliveries", "GET")
@needs(Right.READ_OWN)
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
@needs(Right.READ_OWN)
def find() -> ResponseReturnValue:
    """Search only by Hooklane's own ids. A search by any other id could reveal data that is hidden from the partner."""
    row = find_by_sent_id(request.args.get("id", ""), _own_ids())
    return redirect(
        url_for(".delivery", sub=Kind.SUBSCRIPTION.show(row.subscription_id), id=Kind.DELIVERY.show(row.id))
    )


@subscription_route("/deliveries/<id>", "GET")
@needs(Right.READ_OWN)
def delivery(id: str) -> str:
    row, grant = _get_own(Kind.DELIVERY.require(id)), current_grant(own())
    return render_template(
        "portal/delivery.html",
        delivery=show_delivery_detail(row),
        refusal=find_refusal(row, own(), grant),
        is_withheld=is_withheld(row.event, own(), grant),
    )


@subscription_route("/deliveries/<id>/retry", "POST")
@needs(Right.USE_PORTAL)
def retry(id: str) -> ResponseReturnValue:
    return actions.retry_one(id, _retry, _own_ids())


@partner_route("/deliveries/retry", "POST")
@subscription_route("/deliveries/retry", "POST")
@needs(Right.USE_PORTAL)
def retry_selected() -> ResponseReturnValue:
    return actions.retry_selected(_retry, _own_ids())
