"""The search box, events, and rejected events."""

from datetime import timedelta
from typing import Annotated, Any

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, ngettext

from app.domain.access.rights import Actor, Right
from app.domain.event_types.registry import all_codes, find_event_type
from app.domain.events import queries
from app.domain.events.models import Reason
from app.domain.partners.naming import find_by_part
from app.domain.partners.queries import PartnerView, get_partner, show_partner
from app.domain.subscriptions.queries import SubscriptionQuery, SubscriptionView, get_subscription, list_subscriptions
from app.edges.console.access import blueprint
from app.edges.pages.areas import done
from app.edges.pages.formatting import number
from app.edges.pages.forms import Form, read_posted, say
from app.edges.pages.periods import quick_periods
from app.edges.rights import current_caller, needs
from app.errors import NotFound, Problem
from app.foundation.fields import AnyCase, Name, storable, validate
from app.foundation.ids import Kind, without_invisibles
from app.foundation.paging import Input, SubscriptionId
from app.workflows.explain.search import Explanation, explain, explain_rejection
from app.workflows.explain.timeline import timelines
from app.workflows.intake import reprocessing
from app.workflows.management import rejections
from app.workflows.replay.batches import replay_event
from app.workflows.replay.resuming import switch_on_for_event

_MAX_NAMED = 10


class _Recipient(Input):
    subscription_id: SubscriptionId


class _Rejections(Input):
    reason: Reason
    type: Name | None = None


class _ListedRejections(queries.RejectedEventQuery):
    reason: Annotated[Reason, AnyCase]


def _story(answer: Explanation) -> dict[str, Any]:
    verdicts = [verdict for event in answer.events for verdict in event.verdicts]
    return {
        "answer": answer,
        "timelines": timelines(verdict.delivery_id for verdict in verdicts if verdict.delivery_id),
        "is_moving": any(v.delivery_id and (v.verdict != "delivered" or v.action) for v in verdicts),
        "registered": {code.lower() for code in all_codes()},
    }


def _find_by_name(text: str) -> tuple[list[PartnerView], list[SubscriptionView]]:
    if not text.strip():
        return [], []
    partners = find_by_part(Kind.PARTNER, text.strip(), _MAX_NAMED)
    subscribers = list_subscriptions(SubscriptionQuery(q=text, limit=_MAX_NAMED), current_caller()).data
    return [show_partner(get_partner(Kind.PARTNER.require(found.id))) for found in partners], subscribers


@blueprint.get("/search")
@needs(Right.READ)
def search() -> ResponseReturnValue:
    text = storable(request.args.get("q", "")).strip()[:2000]
    if not text:
        return render_template("console/search.html", text="", answer=None)
    if Kind.SUBSCRIPTION.read(text) is not None:
        return redirect(url_for(".subscription", id=without_invisibles(text).lower()))
    if Kind.PARTNER.read(text) is not None:
        return redirect(url_for(".partner", id=without_invisibles(text).lower()))
    answer = explain(text, current_caller())
    partners, subscribers = ([], []) if answer.events else _find_by_name(without_invisibles(text)[:255])
    return render_template("console/search.html", text=text, partners=partners, named=subscribers, **_story(answer))


@blueprint.get("/events")
@needs(Right.READ)
def events() -> ResponseReturnValue:
    form, page = Form.of_query(), None
    with form.catching():
        page = queries.list_events(validate(queries.EventQuery, form.values))
    return form.render("console/events.html", page=page, codes=all_codes(), periods=quick_periods())


@blueprint.get("/events/<id>")
@needs(Right.READ)
def event(id: str) -> str:
    row = queries.get_event(Kind.EVENT.require(id))
    public_id = Kind.EVENT.show(row.id)
    story = _story(explain(public_id, current_caller()))
    return render_template(
        "console/event.html", id=public_id, data=queries.show_event_text(row), erased_at=row.erased_at, **story
    )


@blueprint.post("/events/<id>/send")
@needs(Right.OPERATE)
def send_missing(id: str) -> ResponseReturnValue:
    recipient = read_posted(_Recipient).subscription_id
    replay_event(Kind.EVENT.require(id), recipient, Actor.CONSOLE)
    message = gettext("The event is queued for %(name)s.", name=get_subscription(recipient).subscriber_name)
    return done(message, url_for(".event", id=id))


@blueprint.post("/events/<id>/switch-on")
@needs(Right.MANAGE)
def switch_on_and_send(id: str) -> ResponseReturnValue:
    recipient = read_posted(_Recipient).subscription_id
    switch_on_for_event(Kind.EVENT.require(id), recipient, Actor.CONSOLE)
    message = gettext(
        "%(name)s is switched on, and this event is queued. To send others that it missed, replay them.",
        name=get_subscription(recipient).subscriber_name,
    )
    return done(message, url_for(".event", id=id))


def _pin_filters(form: Form, query: queries.RejectedEventQuery) -> dict[str, str] | None:
    """Return filters that select what the list holds now, and nothing that is rejected later."""
    if query.reason is None or query.reprocessed or query.dismissed:
        return None
    newest = queries.list_rejected_events(query.model_copy(update={"limit": 1, "cursor": None})).data
    if not newest:
        return None
    filters = {name: text for name, text in form.filled().items() if name not in ("limit", "cursor")}
    return filters | {"until": (newest[0].created_at + timedelta(microseconds=1)).isoformat()}


@blueprint.get("/rejected")
@needs(Right.READ)
def rejected_events() -> ResponseReturnValue:
    form, page, listed = Form.of_query(), None, None
    with form.catching():
        query = validate(queries.RejectedEventQuery, form.values)
        page = queries.list_rejected_events(query)
        listed = _pin_filters(form, query)
    registered = {code.lower() for code in all_codes()}
    reasons = {reason.value: say(reason.phrase) for reason in Reason}
    return form.render("console/rejected_events.html", page=page, listed=listed, reasons=reasons, registered=registered)


@blueprint.get("/rejected/<id>")
@needs(Right.READ)
def rejected_event(id: str) -> str:
    row = queries.get_rejected_event(Kind.REJECTED_EVENT.require(id))
    return render_template(
        "console/rejected_event.html",
        rejection=explain_rejection(row),
        whole=queries.show_rejected_event(row, None),
        registered={row.type.lower()} if find_event_type(row.type) else set(),
    )


@blueprint.post("/rejected/<id>/reprocess")
@needs(Right.OPERATE)
def reprocess(id: str) -> ResponseReturnValue:
    try:
        accepted = reprocessing.reprocess(Kind.REJECTED_EVENT.require(id))
    except NotFound:
        raise
    except Problem as problem:
        return done(
            gettext("It is still rejected. %(cause)s", cause=say(problem.phrase)),
            url_for(".rejected_event", id=id),
            "warning",
        )
    return done(gettext("The event is accepted."), url_for(".event", id=Kind.EVENT.show(accepted.event_id)))


@blueprint.post("/rejected/<id>/dismiss")
@needs(Right.OPERATE)
def dismiss(id: str) -> ResponseReturnValue:
    rejections.dismiss(Kind.REJECTED_EVENT.require(id))
    return done(gettext("It is dismissed. You can still find it among the dismissed."), url_for(".rejected_events"))


@blueprint.post("/rejected/dismiss")
@needs(Right.OPERATE)
def dismiss_all() -> ResponseReturnValue:
    count = rejections.dismiss_all(read_posted(_ListedRejections))
    sentences = [ngettext("Dismissed %(count)s event.", "Dismissed %(count)s events.", count, count=number(count))]
    if count == rejections.MAX_DISMISSED:
        sentences.append(gettext("More may be left."))
    return done(" ".join(sentences), url_for(".rejected_events"))


@blueprint.post("/rejected/reprocess")
@needs(Right.OPERATE)
def reprocess_all() -> ResponseReturnValue:
    chosen = read_posted(_Rejections)
    return reprocess_and_report(chosen.reason, chosen.type, "", url_for(".rejected_events"))


def _say_reprocessed(accepted: int, rejected: int) -> str:
    total = accepted + rejected
    counts = {"count": number(total), "accepted": number(accepted), "rejected": number(rejected)}
    if rejected:
        return ngettext(
            "Reprocessed %(count)s event: %(accepted)s accepted, %(rejected)s still rejected.",
            "Reprocessed %(count)s events: %(accepted)s accepted, %(rejected)s still rejected.",
            total,
            **counts,
        )
    return ngettext(
        "Reprocessed %(count)s event: %(accepted)s accepted.",
        "Reprocessed %(count)s events: %(accepted)s accepted.",
        total,
        **counts,
    )


def reprocess_and_report(reason: Reason, event_type: str | None, preface: str, url: str) -> ResponseReturnValue:
    accepted, rejected, after = reprocessing.reprocess_all(reason, event_type)
    sentences = [preface, _say_reprocessed(accepted, rejected)]
    if after:
        sentences.append(gettext("More are left: reprocess them from Rejected."))
    return done(" ".join(sentences).strip(), url, "warning" if rejected or after else "success")
