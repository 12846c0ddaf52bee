"""A subscription's pages, and its actions."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from app.domain.access.rights import Actor, Right
from app.domain.deliveries.activity import find_start_of_failures
from app.domain.deliveries.queries import LaneDeliveryQuery, list_deliveries
from app.domain.deliveries.resending import count_outdated
from app.domain.event_types.registry import all_codes, subscribed_types
from app.domain.partners.limits import Limit, find_limits
from app.domain.partners.queries import get_partner, subscriptions_of
from app.domain.replays.models import ReplayState
from app.domain.subscriptions import queries
from app.domain.subscriptions.inputs import NewSubscription, SubscriptionChange
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import show_subscription
from app.domain.subscriptions.secret_changes import find_secret_versions
from app.domain.subscriptions.snapshot import BLANK
from app.domain.subscriptions.status import SubscriptionStatus
from app.edges.console import pickers
from app.edges.console.access import blueprint
from app.edges.console.protocol_form import protocol_names, protocol_options
from app.edges.console.subscription_form import declared_facts, form_for, form_sections, read_fields
from app.edges.pages import actions
from app.edges.pages.activity import read_activity
from app.edges.pages.areas import done
from app.edges.pages.forms import Form, read_page_query, read_posted
from app.edges.pages.moving import say_saved, with_retarget
from app.edges.pages.periods import quick_periods
from app.edges.pages.subscriptions import every_choice
from app.edges.pages.warnings import warn_about_subscription
from app.edges.rights import current_caller, needs
from app.errors import Invalid, NotFound
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.foundation.languages import translatable
from app.foundation.phrases import Phrase
from app.wire.protocols import PROTOCOLS
from app.workflows.management import portal_links, previews, targeted
from app.workflows.management import subscriptions as workflows
from app.workflows.management.portal_links import Owner
from app.workflows.management.previews import PreviewInput
from app.workflows.replay import requests as replays

_number = Kind.SUBSCRIPTION.require
_STATUS_NAMES = {
    SubscriptionStatus.HEALTHY: translatable("Healthy"),
    SubscriptionStatus.UNTRIED: translatable("Untried"),
    SubscriptionStatus.FAILING: translatable("Failing"),
    SubscriptionStatus.HELD: translatable("Held"),
    SubscriptionStatus.RECEIVES_NOTHING: translatable("Receives nothing"),
    SubscriptionStatus.PAUSED: translatable("Paused"),
    SubscriptionStatus.DISABLED: translatable("Disabled"),
    SubscriptionStatus.SUSPENDED: translatable("Suspended"),
    SubscriptionStatus.UNREADABLE: translatable("Unreadable"),
}


def _known(id: str) -> Subscription:
    """Find the subscription even if it was deleted, because its history stays readable."""
    return queries.get_subscription(_number(id), deleted_too=True)


def _limits_on(row: Subscription) -> list[Limit]:
    """Return the subscription's limits that its partner lacks."""
    if row.partner_id is None or row.deleted_at:
        return []
    limits = find_limits(get_partner(row.partner_id), subscriptions_of(row.partner_id))
    return [limit for limit in limits if row in limit.subscriptions]


def _reveal(saved: workflows.Saved, title: str) -> str:
    """Show the secret in this very response, because a redirect would have to store it somewhere."""
    return render_template("console/secret.html", sub=show_subscription(saved.subscription), saved=saved, title=title)


def _preview(form: Form) -> previews.Preview:
    """Try the filter and the transform as they are typed in the form, and not as they are saved."""
    fields = {name: form[name] for name in ("filter", "transform")}
    fields["partner_id"] = pickers.read_choice("partner_id", form["partner_id"])
    if form["event_id"].strip():
        fields["event_id"] = form["event_id"]
    elif types := subscribed_types(form.entries("events")):
        franchise = "" if form["no_franchise"] == "true" else form["franchise_id"].strip() or "*"
        fields |= {"event_type": types[0].code, "franchise_id": franchise, "store_id": form["store_id"]}
    else:
        raise Invalid(Phrase("nothing_to_preview"), "event_id")
    try:
        return previews.preview(validate(PreviewInput, fields))
    except NotFound as missing:
        raise Invalid(missing.phrase, "event_id") from None


def _show_form(form: Form, row: Subscription | None, preview: previews.Preview | None) -> ResponseReturnValue:
    return form.render(
        "console/subscription_form.html",
        sub=row and show_subscription(row),
        choices=every_choice(),
        protocols=protocol_names(),
        protocols_with_secret=[name for name, protocol in PROTOCOLS.items() if not protocol.key_names],
        options=protocol_options(),
        sections=form_sections(),
        preview=preview,
    )


@blueprint.get("/subscriptions")
@needs(Right.READ)
def subscriptions() -> ResponseReturnValue:
    form, page = Form.of_query(), None
    with form.catching():
        query = validate(queries.SubscriptionQuery, pickers.read_filters(form, "partner_id"))
        page = queries.list_subscriptions(query, current_caller())
    statuses = {status.value: gettext(name) for status, name in _STATUS_NAMES.items()}
    return form.render("console/subscriptions.html", page=page, statuses=statuses)


@blueprint.route("/subscriptions/new", methods=["GET", "POST"])
@needs(Right.MANAGE)
def new_subscription() -> ResponseReturnValue:
    form, preview = form_for(BLANK), None
    form.values["franchise_id"] = request.args.get("franchise_id", "")
    form.values["partner_id"] = pickers.show_partner_choice(Kind.PARTNER.read(request.args.get("partner_id", "")))
    if form.is_submitted():
        with form.catching():
            if not form["preview"]:
                fields = validate(NewSubscription, read_fields(form, is_new=True))
                warn_about_subscription(fields.sent(), BLANK)
                saved = workflows.create_subscription(fields, Actor.CONSOLE)
                return _reveal(saved, gettext("The subscription is created"))
            preview = _preview(form)
    return _show_form(form, None, preview)


@blueprint.route("/subscriptions/<id>/edit", methods=["GET", "POST"])
@needs(Right.MANAGE)
def edit_subscription(id: str) -> ResponseReturnValue:
    row = queries.get_subscription(_number(id))
    form, preview = form_for(row.snapshot).watch_secrets(find_secret_versions(row.id)), None
    if form.is_submitted():
        with form.catching():
            if not form["preview"]:
                fields = validate(SubscriptionChange, with_retarget(read_fields(form, is_new=False), form))
                warn_about_subscription(fields.sent(), row.snapshot)
                old_public_key = row.public_key
                saved = workflows.change_and_reveal(row.id, fields, Actor.CONSOLE)
                if saved.keys or saved.secret or row.public_key not in (None, old_public_key):
                    return _reveal(saved, gettext("Saved, with new credentials"))
                kind = "warning" if saved.warnings else "success"
                return done(say_saved(form, saved.warnings), url_for(".subscription", id=id), kind)
            preview = _preview(form)
    return _show_form(form, row, preview)


@blueprint.get("/subscriptions/<id>")
@needs(Right.READ)
def subscription(id: str) -> str:
    row = _known(id)
    return render_template(
        "console/subscription.html",
        sub=show_subscription(row),
        snapshot=row.snapshot,
        declared_facts=declared_facts(row.snapshot),
        limits=_limits_on(row),
        activity=read_activity([row.id], subscription_id=row.public_id),
        partner_name=row.partner_id and get_partner(row.partner_id, deleted_too=True).name,
        outdated=count_outdated(row),
        missed=actions.find_missed(row),
        latest=list_deliveries(LaneDeliveryQuery(limit=10), row.id),
        codes=[found.code for found in subscribed_types(row.events)],
    )


@blueprint.get("/subscriptions/<id>/history")
@needs(Right.READ)
def history(id: str) -> str:
    row = _known(id)
    page = queries.list_changes(row.id, read_page_query())
    return render_template("console/history.html", sub=show_subscription(row), page=page)


@blueprint.post("/subscriptions/<id>/switch")
@needs(Right.MANAGE)
def switch(id: str) -> ResponseReturnValue:
    def change(fields: SubscriptionChange) -> Subscription:
        return workflows.change_subscription(_number(id), fields, Actor.CONSOLE).subscription

    return actions.switch(change, url_for(".subscription", id=id))


@blueprint.post("/subscriptions/<id>/missed/dismiss")
@needs(Right.OPERATE)
def dismiss_missed(id: str) -> ResponseReturnValue:
    return actions.dismiss_missed(queries.get_subscription(_number(id)), url_for(".subscription", id=id))


@blueprint.post("/subscriptions/<id>/test")
@needs(Right.OPERATE)
def send_test(id: str) -> ResponseReturnValue:
    sent = targeted.send_test_event(_number(id), read_posted(targeted.TestEvent).event_type, Actor.CONSOLE)
    return done(gettext("A test event is queued."), url_for(".delivery", id=Kind.DELIVERY.show(sent.id)))


@blueprint.post("/subscriptions/<id>/rotate")
@needs(Right.MANAGE)
def rotate(id: str) -> str:
    return _reveal(actions.rotate(queries.get_subscription(_number(id))), gettext("The secret is rotated"))


@blueprint.post("/subscriptions/<id>/retarget")
@needs(Right.MANAGE)
def retarget(id: str) -> ResponseReturnValue:
    name = workflows.retarget_subscription(_number(id), Actor.CONSOLE).subscriber_name
    message = gettext("What waits for %(name)s now goes by the current settings, and is due.", name=name)
    return done(message, url_for(".subscription", id=id))


@blueprint.post("/subscriptions/<id>/delete")
@needs(Right.MANAGE)
def delete_subscription(id: str) -> ResponseReturnValue:
    workflows.delete_subscription(_number(id), Actor.CONSOLE)
    return done(gettext("The subscription is deleted."), url_for(".subscriptions"))


@blueprint.route("/subscriptions/<id>/replays", methods=["GET", "POST"])
@needs(Right.READ, to_post=Right.OPERATE)
def replay(id: str) -> ResponseReturnValue:
    row, form = _known(id), actions.replay_form()
    if form.is_submitted():
        with form.catching():
            return actions.start_replay(row, form, url_for(".replay", id=id))
    page = replays.list_replays(row.id, read_page_query())
    periods = quick_periods(find_start_of_failures(row.id))
    return form.render(
        "console/replays.html", sub=show_subscription(row), page=page, codes=all_codes(), periods=periods
    )


@blueprint.post("/replays/<id>/cancel")
@needs(Right.OPERATE)
def cancel_replay(id: str) -> ResponseReturnValue:
    cancelled = replays.show_replay(replays.cancel_replay(Kind.REPLAY.require(id), Actor.CONSOLE))
    if cancelled.state == ReplayState.CANCELLED:
        message = gettext("The replay is cancelled. What it has queued is still sent.")
    else:
        message = gettext("The replay had already finished. What it has queued is still sent.")
    return done(message, url_for(".replay", id=cancelled.subscription_id))


@blueprint.route("/subscriptions/<id>/links", methods=["GET", "POST"])
@needs(Right.READ, to_post=Right.MANAGE)
def links(id: str) -> str:
    row, created = queries.get_subscription(_number(id)), None
    if request.method == "POST":
        fields = read_posted(portal_links.NewPortalLink)
        created = portal_links.create_portal_link(Owner(row.id), fields, Actor.CONSOLE, request.root_url)
    page = portal_links.list_portal_links(Owner(row.id), read_page_query())
    return render_template("console/links.html", sub=show_subscription(row), page=page, created=created)


@blueprint.post("/subscriptions/<id>/links/<link_id>/revoke")
@needs(Right.MANAGE)
def revoke_link(id: str, link_id: str) -> ResponseReturnValue:
    portal_links.revoke_portal_links(Owner(_number(id)), Kind.PORTAL_LINK.require(link_id))
    return done(gettext("The link is revoked, and whoever used it is signed out."), url_for(".links", id=id))
