"""The partner's subscription: its health, its settings, and what they may do with it."""

from flask import g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.deliveries.queries import LaneDeliveryQuery, list_deliveries
from app.domain.event_types.codes import covers
from app.domain.event_types.registry import all_codes, event_types_in
from app.domain.subscriptions.inputs import Rotation, SubscriptionChange
from app.domain.subscriptions.models import Actor
from app.domain.subscriptions.queries import show_subscription
from app.edges.pages.areas import done
from app.edges.pages.forms import Form, read_posted
from app.edges.pages.subscriptions import event_choices, read_replay, recent_counts, replay_form
from app.edges.portal.access import blueprint, own
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.foundation.paging import PageQuery
from app.workflows.management import endpoints, targeted
from app.workflows.management import subscriptions as workflows
from app.workflows.replay import requests as replays


@blueprint.get("/")
def overview() -> str:
    return render_template(
        "portal/overview.html",
        counts=recent_counts(own().id),
        latest=list_deliveries(LaneDeliveryQuery(limit=10), own().id),
        codes=[found.code for found in event_types_in(own().events)],
    )


@blueprint.route("/settings", methods=["GET", "POST"])
def settings() -> ResponseReturnValue:
    form = Form({name: getattr(g.sub, name) for name in ("webhook_url", "events", "contact_email")})
    if form.is_submitted():
        with form.catching():
            # Whatever was posted goes to the workflow, which alone knows what a partner may change.
            changed = form.changed()
            endpoints.change_endpoint(own().id, validate(SubscriptionChange, changed), is_by_partner=False)
            if "webhook_url" in changed:
                advice = "What was already waiting or dead keeps the old URL: retarget and replay it below."
                return done(f"Saved. {advice}", url_for(".overview"))
            return done("Saved.", url_for(".overview"))
    allowed = own().snapshot.allowed_events
    choices = [entry for entry in dict.fromkeys([*event_choices(all_codes()), *allowed]) if covers(allowed, entry)]
    return form.render("portal/settings.html", choices=choices)


@blueprint.post("/switch")
def switch() -> ResponseReturnValue:
    row = endpoints.change_endpoint(own().id, read_posted(SubscriptionChange), is_by_partner=False).subscription
    state = "on, and what waited is being sent" if row.is_on else "suspended" if row.is_active else "paused"
    return done(f"Your subscription is {state}.", url_for(".overview"))


@blueprint.post("/test")
def send_test() -> ResponseReturnValue:
    sent = targeted.send_test_event(own().id, read_posted(targeted.TestEvent).event_type, Actor.PORTAL)
    return done("A test event is queued.", url_for(".delivery", id=Kind.DELIVERY.show(sent.id)))


@blueprint.post("/rotate")
def rotate() -> str:
    saved = workflows.rotate_secret(own().id, read_posted(Rotation), Actor.PORTAL)
    return render_template("portal/secret.html", saved=saved, sub=show_subscription(saved.subscription))


@blueprint.post("/retarget")
def retarget() -> ResponseReturnValue:
    workflows.retarget_subscription(own().id, Actor.PORTAL)
    return done("What waits now goes to your current URL, and is due.", url_for(".overview"))


@blueprint.route("/replays", methods=["GET", "POST"])
def replay() -> ResponseReturnValue:
    form = replay_form()
    if form.is_submitted():
        with form.catching():
            replays.start_replay(own().id, read_replay(form), Actor.PORTAL)
            return done("The replay has started.", url_for(".replay"))
    query = validate(PageQuery, {"cursor": request.args.get("cursor", "")})
    return form.render("portal/replays.html", page=replays.list_replays(own().id, query))


@blueprint.post("/replays/<id>/cancel")
def cancel_replay(id: str) -> ResponseReturnValue:
    cancelled = replays.cancel_replay(Kind.REPLAY.require(id), Actor.PORTAL, subscription_id=own().id)
    return done(f"The replay is {cancelled.state}. What it has queued is still sent.", url_for(".replay"))
