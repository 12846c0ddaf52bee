"""The partner's subscription: its health, its settings, and what they may do with it."""

from flask import g, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from app.domain.access.rights import Actor, Right
from app.domain.deliveries.activity import find_start_of_failures
from app.domain.deliveries.queries import LaneDeliveryQuery, list_deliveries
from app.domain.deliveries.resending import count_outdated
from app.domain.event_types.codes import subscribes_to
from app.domain.partners.queries import current_grant
from app.domain.subscriptions.inputs import SubscriptionChange
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import show_subscription
from app.domain.subscriptions.secret_changes import find_secret_versions
from app.edges.pages import actions
from app.edges.pages.activity import read_activity
from app.edges.pages.areas import done
from app.edges.pages.forms import read_page_query, read_posted
from app.edges.pages.moving import say_saved, with_retarget
from app.edges.pages.periods import quick_periods
from app.edges.partner_limits import Cost, costs
from app.edges.portal.access import blueprint, link_route, own, partner_route, subscription_route
from app.edges.portal.endpoint_form import form_for, read_fields, render_form
from app.edges.portal.guides import own_event_types
from app.edges.portal.partner import show_endpoints
from app.edges.rights import needs
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.workflows.management import endpoints, targeted
from app.workflows.management import subscriptions as workflows
from app.workflows.replay import requests as replays


def _change(fields: SubscriptionChange) -> Subscription:
    return endpoints.change_endpoint(own().id, fields, is_by_partner=g.partner is not None).subscription


@blueprint.get("/")
@link_route("/", "GET")
@partner_route("/", "GET")
@subscription_route("/", "GET")
@needs(Right.READ_OWN)
def overview() -> str:
    if g.subscription is None:
        return show_endpoints()
    return render_template(
        "portal/overview.html",
        activity=read_activity([own().id]),
        outdated=count_outdated(own()),
        missed=actions.find_missed(own()),
        latest=list_deliveries(LaneDeliveryQuery(limit=10), own().id),
        codes=[
            found.code
            for found in own_event_types()
            if subscribes_to(own().events, found.code, is_opt_in=found.is_opt_in)
        ],
    )


@subscription_route("/settings", "GET", "POST")
@needs(Right.READ_OWN, to_post=Right.USE_PORTAL)
def settings() -> ResponseReturnValue:
    snapshot = own().snapshot
    form = form_for(snapshot).watch_secrets(find_secret_versions(own().id))
    if form.is_submitted():
        with form.catching():
            fields = validate(SubscriptionChange, with_retarget(read_fields(form, is_new=False), form))
            saved = endpoints.change_endpoint(own().id, fields, is_by_partner=g.partner is not None, is_form=True)
            return done(
                say_saved(form, saved.warnings), url_for(".overview"), "warning" if saved.warnings else "success"
            )
    return render_form(form, snapshot, current_grant(own()))


@subscription_route("/switch", "POST")
@needs(Right.USE_PORTAL)
def switch() -> ResponseReturnValue:
    return actions.switch(_change, url_for(".overview"))


@subscription_route("/missed/dismiss", "POST")
@needs(Right.USE_PORTAL)
def dismiss_missed() -> ResponseReturnValue:
    return actions.dismiss_missed(own(), url_for(".overview"))


@subscription_route("/test", "POST")
@needs(Right.USE_PORTAL)
@costs(Cost.TEST)
def send_test() -> ResponseReturnValue:
    sent = targeted.send_test_event(own().id, read_posted(targeted.TestEvent).event_type, Actor.PORTAL)
    return done(gettext("A test event is queued."), url_for(".delivery", id=Kind.DELIVERY.show(sent.id)))


@subscription_route("/rotate", "POST")
@needs(Right.USE_PORTAL)
def rotate() -> str:
    saved = actions.rotate(own())
    sub = show_subscription(saved.subscription)
    return render_template("portal/secret.html", saved=saved, sub=sub, title=gettext("The secret is rotated"))


@subscription_route("/retarget", "POST")
@needs(Right.USE_PORTAL)
@costs(Cost.REPLAY)
def retarget() -> ResponseReturnValue:
    workflows.retarget_subscription(own().id, Actor.PORTAL)
    return done(gettext("What waits now goes to your current URL, and is due."), url_for(".overview"))


@subscription_route("/replays", "GET", "POST")
@needs(Right.READ_OWN, to_post=Right.USE_PORTAL)
@costs(Cost.READ, to_post=Cost.REPLAY)
def replay() -> ResponseReturnValue:
    form = actions.replay_form()
    if form.is_submitted():
        with form.catching():
            return actions.start_replay(own(), form, url_for(".replay"))
    page, codes = replays.list_replays(own().id, read_page_query()), [found.code for found in own_event_types()]
    periods = quick_periods(find_start_of_failures(own().id))
    return form.render("portal/replays.html", page=page, codes=codes, periods=periods)


@subscription_route("/replays/<id>/cancel", "POST")
@needs(Right.USE_PORTAL)
def cancel_replay(id: str) -> ResponseReturnValue:
    cancelled = replays.cancel_replay(Kind.REPLAY.require(id), Actor.PORTAL, subscription_id=own().id)
    return done(actions.say_cancelled(cancelled.state), url_for(".replay"))
