"""The deliveries and attempts of one subscription, or of all of a partner's."""

from flask import g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.access.rights import Actor, Right
from app.domain.deliveries.models import Delivery
from app.domain.deliveries.queries import (
    LaneDeliveryQuery,
    find_by_sent_id,
    show_delivery_detail,
)
from app.domain.deliveries.resending import find_refusal, is_withheld
from app.domain.partners.queries import current_grant
from app.edges.pages import actions
from app.edges.pages.forms import Form
from app.edges.pages.periods import quick_periods
from app.edges.partner_limits import Cost, costs
from app.edges.portal.access import own, own_partner, partner_route, subscription_route
from app.edges.portal.guides import own_event_types
from app.edges.rights import needs
from app.foundation.fields import validate
from app.foundation.ids import Kind, read_any_id
from app.foundation.paging import EventId
from app.workflows.management.deliveries import retry_delivery
from app.workflows.management.owned import get_own_delivery, list_own_deliveries, own_subscription_ids
from app.workflows.management.portal_links import Owner


class _Filters(LaneDeliveryQuery):
    event_id: EventId | None = None


def _owner() -> Owner:
    """Return what the current page is about."""
    return Owner(own().id) if g.subscription else Owner(partner_id=own_partner().id)


def _own_ids() -> list[int]:
    return own_subscription_ids(_owner())


def _retry(delivery_id: int) -> Delivery:
    row = get_own_delivery(_owner(), delivery_id)
    return retry_delivery(delivery_id, Actor.PORTAL, subscription_id=row.subscription_id)


@partner_route("/deliveries", "GET")
@subscription_route("/deliveries", "GET")
@needs(Right.READ_OWN)
@costs(Cost.SEARCH)
def deliveries() -> ResponseReturnValue:
    form, page = Form.of_query(), None
    with form.catching():
        page = list_own_deliveries(_owner(), validate(_Filters, form.values))
    codes = [found.code for found in own_event_types()]
    return form.render("portal/deliveries.html", page=page, codes=codes, periods=quick_periods())


@partner_route("/find", "GET")
@subscription_route("/find", "GET")
@needs(Right.READ_OWN)
@costs(Cost.SEARCH)
def find() -> ResponseReturnValue:
    """Search only by Hooklane's own ids. A search by any other id could reveal data that is hidden from the partner."""
    text, owner = request.args.get("id", ""), Owner(g.link.subscription_id, g.link.partner_id)
    row = find_by_sent_id(text, own_subscription_ids(owner))
    if g.partner and read_any_id(text) != row.id:
        event_id = Kind.EVENT.show(row.event_id)
        if len(list_own_deliveries(owner, validate(_Filters, {"event_id": event_id, "limit": 2})).data) > 1:
            return redirect(url_for(".deliveries", partner=g.scope["partner"], event_id=event_id))
    return redirect(
        url_for(".delivery", sub=Kind.SUBSCRIPTION.show(row.subscription_id), id=Kind.DELIVERY.show(row.id))
    )


@subscription_route("/deliveries/<id>", "GET")
@needs(Right.READ_OWN)
def delivery(id: str) -> str:
    row, grant = get_own_delivery(_owner(), Kind.DELIVERY.require(id)), current_grant(own())
    return render_template(
        "portal/delivery.html",
        delivery=show_delivery_detail(row),
        refusal=find_refusal(row, own(), grant),
        is_withheld=is_withheld(row.event, own(), grant),
    )


@subscription_route("/deliveries/<id>/retry", "POST")
@needs(Right.USE_PORTAL)
@costs(Cost.RETRY)
def retry(id: str) -> ResponseReturnValue:
    return actions.retry_one(id, _retry, _own_ids())


@partner_route("/deliveries/retry", "POST")
@subscription_route("/deliveries/retry", "POST")
@needs(Right.USE_PORTAL)
@costs(Cost.REPLAY)
def retry_selected() -> ResponseReturnValue:
    return actions.retry_selected(_retry, _own_ids())
