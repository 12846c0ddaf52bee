"""Actions that the console and the portal both offer, with the questions that they ask first."""

from collections.abc import Callable, Collection
from datetime import UTC, datetime
from typing import Any

from flask import request, url_for
from flask.typing import ResponseReturnValue

from app.domain.deliveries.models import Delivery
from app.domain.replays.models import Include
from app.domain.subscriptions.inputs import Rotation, SubscriptionChange
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.status import why_off
from app.edges.pages.areas import Offer, done
from app.edges.pages.formatting import counted
from app.edges.pages.forms import Form, read_posted
from app.edges.pages.questions import Question, is_confirmed
from app.edges.presenting.times import local_time
from app.edges.rights import current_caller
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.workflows.management import deliveries, subscriptions
from app.workflows.replay import requests as replays

_MAX_SELECTED = 500


def selected_deliveries() -> list[int]:
    return [Kind.DELIVERY.require(text) for text in dict.fromkeys(request.form.getlist("ids")[:_MAX_SELECTED])]


def report_bulk(bulk: deliveries.Bulk, did: str) -> ResponseReturnValue:
    if not bulk.done and not bulk.refusals:
        return done("Select some deliveries first.", url_for(".deliveries"), "warning")
    parts = [f"{did} {counted(len(bulk.done), 'delivery', 'deliveries')}."]
    if bulk.refusals:
        parts += [f"Skipped {counted(len(bulk.refusals), 'delivery', 'deliveries')}.", *dict.fromkeys(bulk.refusals)]
    return done(" ".join(parts), url_for(".deliveries"), "warning" if bulk.refusals else "success")


def retry_selected(retry: Callable[[int], Delivery], among: Collection[int] | None = None) -> ResponseReturnValue:
    ids = selected_deliveries()
    if not is_confirmed() and (delivered := deliveries.count_delivered(ids, among=among)):
        were = "was" if delivered == 1 else "were"
        warning = (
            f"{delivered:,} of the {len(ids):,} selected {were} already delivered, and would arrive a second time."
        )
        raise Question(warning, "Retry all the same")
    return report_bulk(deliveries.for_each(ids, retry), "Queued one more attempt of")


def rotate(row: Subscription) -> subscriptions.Saved:
    until = row.previous_secret_expires_at
    if until and until > datetime.now(UTC) and not row.snapshot.key_names and not is_confirmed():
        raise Question(
            f"The secret from before the last rotation still signs until {local_time(until)}. Rotating again stops it "
            "at once, and a receiver that still has only that one will refuse every request.",
            "Rotate all the same",
        )
    return subscriptions.rotate_secret(row.id, read_posted(Rotation), current_caller().actor)


def _some(count: replays.ReplayCount, number: int, noun: str) -> str:
    return ("" if count.is_whole else "at least ") + counted(number, noun)


def replay_form() -> Form:
    return Form({"include": replays.NewReplay().include} | request.args.to_dict())


def start_replay(row: Subscription, form: Form, onward: str) -> ResponseReturnValue:
    values: dict[str, Any] = {name: form[name].strip() or None for name in ("since", "until", "event_type")}
    fields, actor = validate(replays.NewReplay, values | {"include": form.entries("include")}), current_caller().actor
    if Include.MISSING in fields.include and not is_confirmed():
        count = replays.count_replay(row.id, fields, actor)
        if count.missing or not count.is_whole:
            text = f"This sends {_some(count, count.missing, 'event')} that this subscription never had"
            text += f", and {_some(count, count.again, 'other')} again." if count.again else "."
            text += f" {count.older:,} of them came before it was created." if count.older else ""
            raise Question(text, "Send them")
    replays.start_replay(row.id, fields, actor)
    return done("The replay has started.", onward)


def switch(
    row: Subscription, change: Callable[[SubscriptionChange], Subscription], onward: str, replay_url: str
) -> ResponseReturnValue:
    off_since = row.switched_off_at
    row = change(read_posted(SubscriptionChange))
    if status := why_off(row.snapshot, is_partner_suspended=row.is_partner_suspended):
        return done(f"The subscription is {status}.", onward)
    message = "The subscription is on, and the deliveries that waited are being sent."
    if off_since is None:
        return done(message, onward)
    missed = {"include": "missing", "since": off_since.isoformat(), "until": datetime.now(UTC).isoformat()}
    count = replays.count_replay(row.id, validate(replays.NewReplay, missed), current_caller().actor)
    if count.is_whole and not count.missing:
        return done(f"{message} No missed event is left to send.", onward)
    message += (
        f" It missed {_some(count, count.missing, 'event')} while it was off, which will not come unless you ask."
    )
    return done(message, onward, "warning", Offer("Send the missed events", replay_url, missed | {"confirmed": "yes"}))
