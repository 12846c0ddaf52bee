"""What the console and the portal both show of a subscription."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any

from flask import request, url_for
from flask.typing import ResponseReturnValue

from app.domain.subscriptions.credentials import MASK
from app.edges.pages.areas import done
from app.edges.pages.formatting import counted
from app.edges.pages.forms import Form
from app.errors import Invalid
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.workflows.management.deliveries import Bulk
from app.workflows.monitoring.reports import ReportQuery, ReportRow, build_report
from app.workflows.replay.requests import NewReplay

RECENT_DAYS = 7
_MOST_SELECTED = 500


def sum_up(rows: list[ReportRow]) -> dict[str, int]:
    names = ("total", "pending", "delivered", "retrying", "dead", "ended", "attempts")
    return {name: sum(getattr(row, name) for row in rows) for name in names}


def recent_counts(subscription_id: int) -> dict[str, int]:
    """In whole UTC days, which are read from the running counts and not from the deliveries."""
    since = datetime.now(UTC).date() - timedelta(days=RECENT_DAYS - 1)
    query = {"since": f"{since}T00:00Z", "subscription_id": Kind.SUBSCRIPTION.show(subscription_id)}
    return sum_up(build_report(validate(ReportQuery, query)).data)


def event_choices(codes: Iterable[str]) -> list[str]:
    """The codes, each family of them led by its pattern."""
    choices: list[str] = []
    for code in codes:
        cut = max(code.rfind("."), code.rfind(":"))
        choices += [f"{code[: cut + 1].lower()}*", code] if cut > 0 else [code]
    return list(dict.fromkeys(choices))


def show_headers(names: Iterable[str]) -> str:
    return "\n".join(f"{name}: {MASK}" for name in names)


def _split_headers(text: str) -> dict[str, str]:
    headers = {}
    for number, line in enumerate(text.split("\n"), 1):
        name, colon, value = line.partition(":")
        if colon:
            headers[name.strip()] = value.strip()
        elif line.strip():
            raise Invalid(f"Line {number} is not of the form Name: value.", "headers")
    return headers


def read_headers(form: Form) -> dict[str, str | None]:
    """Those that were shown, and are no longer there, are null."""
    typed = _split_headers(form["headers"])
    kept = {name.lower() for name in typed}
    removed = [name for name in _split_headers(form.shown.get("headers", "")) if name.lower() not in kept]
    return {**dict.fromkeys(removed), **typed}


def replay_form() -> Form:
    return Form({"include": NewReplay().include} | request.args.to_dict())


def read_replay(form: Form) -> NewReplay:
    values: dict[str, Any] = {name: form[name].strip() or None for name in ("since", "until")}
    return validate(NewReplay, values | {"include": form.entries("include")})


def selected_deliveries() -> list[int]:
    return [Kind.DELIVERY.require(text) for text in dict.fromkeys(request.form.getlist("ids")[:_MOST_SELECTED])]


def report_bulk(bulk: Bulk, message: str) -> ResponseReturnValue:
    if not bulk.done and not bulk.refusals:
        return done("Select some deliveries first.", url_for(".deliveries"), "warning")
    parts = [message] if bulk.done else []
    if bulk.refusals:
        parts += [f"Skipped {counted(len(bulk.refusals), 'delivery', 'deliveries')}.", *dict.fromkeys(bulk.refusals)]
    return done(" ".join(parts), url_for(".deliveries"), "warning" if bulk.refusals else "success")
