"""Actions that the console and the portal both offer, with the questions that they ask first."""

from collections.abc import Callable, Collection, Iterator
from datetime import UTC, datetime
from typing import Any

from flask import request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, ngettext

from app.domain.deliveries.models import Delivery
from app.domain.replays.models import Include, ReplayState
from app.domain.subscriptions.inputs import Rotation, SubscriptionChange
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.status import SubscriptionStatus, why_off
from app.edges.pages.areas import done
from app.edges.pages.forms import Form, read_posted, say
from app.edges.pages.questions import Question, is_confirmed
from app.edges.partner_limits import may_count_now
from app.edges.presenting.times import local_time
from app.edges.rights import current_caller
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.foundation.languages import translatable
from app.foundation.paging import Input
from app.foundation.settings import Moment
from app.workflows.management import deliveries, subscriptions
from app.workflows.replay import gaps
from app.workflows.replay import requests as replays

_MAX_SELECTED = 500
_IS_OFF = {
    SubscriptionStatus.DELETED: translatable("The subscription is deleted."),
    SubscriptionStatus.SUSPENDED: translatable("The subscription is suspended."),
    SubscriptionStatus.DISABLED: translatable("The subscription is disabled."),
    SubscriptionStatus.PAUSED: translatable("The subscription is paused."),
}


def selected_deliveries() -> list[int]:
    return [Kind.DELIVERY.require(text) for text in dict.fromkeys(request.form.getlist("ids")[:_MAX_SELECTED])]


def report_bulk(bulk: deliveries.Bulk, say_done: Callable[[int], str]) -> ResponseReturnValue:
    if not bulk.done and not bulk.refusals:
        return done(gettext("Select some deliveries first."), url_for(".deliveries"), "warning")
    parts = [say_done(len(bulk.done))]
    if bulk.refusals:
        parts += [
            ngettext("Skipped %(num)s delivery.", "Skipped %(num)s deliveries.", len(bulk.refusals)),
            *dict.fromkeys(map(say, bulk.refusals)),
        ]
    return done(" ".join(parts), url_for(".deliveries"), "warning" if bulk.refusals else "success")


def _ask_if_delivered(ids: list[int], among: Collection[int] | None) -> None:
    """The server asks, because the page that offered the retry may be older than the delivery's success."""
    if is_confirmed() or not (delivered := deliveries.count_delivered(ids, among=among)):
        return
    if len(ids) == 1:
        raise Question(gettext("This was already delivered, and would arrive a second time."), gettext("Send it again"))
    warning = ngettext(
        "%(num)s of the %(selected)s selected was already delivered, and would arrive a second time.",
        "%(num)s of the %(selected)s selected were already delivered, and would arrive a second time.",
        delivered,
        selected=len(ids),
    )
    raise Question(warning, gettext("Retry all the same"))


def retry_one(id: str, retry: Callable[[int], Delivery], among: Collection[int] | None = None) -> ResponseReturnValue:
    delivery_id = Kind.DELIVERY.require(id)
    _ask_if_delivered([delivery_id], among)
    name = retry(delivery_id).current_subscriber_name
    return done(gettext("One more attempt is queued for %(name)s.", name=name), url_for(".delivery", id=id))


def _say_queued(count: int) -> str:
    return str(
        ngettext(
            "Queued one more attempt of %(num)s delivery.", "Queued one more attempt of %(num)s deliveries.", count
        )
    )


def retry_selected(retry: Callable[[int], Delivery], among: Collection[int] | None = None) -> ResponseReturnValue:
    ids = selected_deliveries()
    _ask_if_delivered(ids, among)
    return report_bulk(deliveries.for_each(ids, retry), _say_queued)


def rotate(row: Subscription) -> subscriptions.Saved:
    until = row.previous_secret_expires_at
    if until and until > datetime.now(UTC) and not row.snapshot.key_names and not is_confirmed():
        raise Question(
            gettext(
                "The secret from before the last rotation still signs until %(time)s. Rotating again stops it "
                "at once, and a receiver that still has only that one will refuse every request.",
                time=local_time(until),
            ),
            gettext("Rotate all the same"),
        )
    return subscriptions.rotate_secret(row.id, read_posted(Rotation), current_caller().actor)


def _warn_of_replay(count: replays.ReplayCount) -> Iterator[str]:
    if count.missing:
        yield ngettext(
            "This sends %(num)s event that this subscription never had.",
            "This sends %(num)s events that this subscription never had.",
            count.missing,
        )
    if count.older:
        yield ngettext(
            "%(num)s of them came before it was created.", "%(num)s of them came before it was created.", count.older
        )
    if count.delivered:
        yield ngettext(
            "%(num)s event was already delivered, and would arrive a second time.",
            "%(num)s events were already delivered, and would arrive a second time.",
            count.delivered,
        )
    if failed := count.again - count.delivered:
        yield ngettext("%(num)s failed delivery is sent again.", "%(num)s failed deliveries are sent again.", failed)
    if not count.is_whole:
        yield gettext("The period is too long to count in full, so the replay may send more events than were counted.")


def replay_form() -> Form:
    return Form({"include": replays.NewReplay().include} | request.args.to_dict())


def start_replay(row: Subscription, form: Form, onward: str) -> ResponseReturnValue:
    values: dict[str, Any] = {name: form[name].strip() or None for name in ("since", "until", "event_type")}
    fields, actor = validate(replays.NewReplay, values | {"include": form.entries("include")}), current_caller().actor
    if {Include.MISSING, Include.DELIVERED}.intersection(fields.include) and not is_confirmed():
        count = replays.count_replay(row.id, fields, actor)
        if count.missing or count.delivered or not count.is_whole:
            raise Question(" ".join(_warn_of_replay(count)), gettext("Send them"))
    replays.start_replay(row.id, fields, actor)
    return done(gettext("The replay has started."), onward)


def say_cancelled(state: str) -> str:
    """A replay may have finished before the user could cancel it."""
    if state == ReplayState.DONE:
        return str(gettext("The replay is done. What it has queued is still sent."))
    return str(gettext("The replay is cancelled. What it has queued is still sent."))


def switch(change: Callable[[SubscriptionChange], Subscription], onward: str) -> ResponseReturnValue:
    row = change(read_posted(SubscriptionChange))
    if status := why_off(row.snapshot, is_partner_suspended=row.is_partner_suspended):
        return done(gettext(_IS_OFF[status]), onward)
    return done(gettext("The subscription is on, and the deliveries that waited are being sent."), onward)


def find_missed(row: Subscription) -> gaps.MissedEvents | None:
    """A live refresh leaves the reminder as it is, because counting may take a while."""
    if request.headers.get("X-Live"):
        return None
    return gaps.find_missed_events(row, current_caller().actor, may_count_now)


class _SeenGap(Input):
    switched_on_at: Moment


def dismiss_missed(row: Subscription, onward: str) -> ResponseReturnValue:
    gaps.dismiss_missed_events(row, read_posted(_SeenGap).switched_on_at, current_caller().actor)
    return done(gettext("The missed events will not be sent, unless you replay them."), onward)
