"""What the console and the portal both show of a subscription."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from flask_babel import gettext

from app.domain.event_types.codes import SYSTEM_CODES, is_pattern
from app.domain.event_types.registry import all_codes, all_event_types
from app.domain.subscriptions.credentials import MASK
from app.domain.subscriptions.queries import SubscriptionView
from app.domain.subscriptions.warnings import SEVERAL_FRANCHISES, looks_like_a_list
from app.edges.pages.forms import Form, say
from app.errors import Invalid
from app.foundation.phrases import Phrase
from app.workflows.lanes.scheduling.health import BREAKER_FAILURES
from app.workflows.monitoring.reports import ReportRow


def sum_up(rows: list[ReportRow]) -> dict[str, int]:
    names = ("total", "pending", "delivered", "retrying", "dead", "ended", "attempts")
    return {name: sum(getattr(row, name) for row in rows) for name in names}


def event_choices(codes: Iterable[str]) -> list[str]:
    """Return the codes, with a pattern such as `order.*` before each group of them."""
    choices: list[str] = []
    for code in codes:
        cut = max(map(code.rfind, ".:/"))
        choices += [f"{code[: cut + 1].lower()}*", code] if cut > 0 else [code]
    return list(dict.fromkeys(choices))


def describe_choices(entries: Iterable[str]) -> dict[str, str]:
    """Return what each code or pattern stands for."""
    descriptions = {row.code: row.description for row in all_event_types()}

    def describe(entry: str) -> str:
        if entry == "*":
            return str(gettext("Every event type, but for those that must be chosen by name"))
        if is_pattern(entry):
            return str(gettext("Every event type that begins with “%(start)s”", start=entry.removesuffix("*")))
        return say(Phrase("type_description", text=descriptions.get(entry, "")))

    return {entry: describe(entry) for entry in entries}


def every_choice() -> dict[str, str]:
    """Return all that the operator may choose. No pattern takes Hooklane's own events, so those come last."""
    codes = [code for code in all_codes() if code not in SYSTEM_CODES]
    return describe_choices(["*", *event_choices(codes), *SYSTEM_CODES])


def show_headers(names: Iterable[str]) -> str:
    return "\n".join(f"{name}: {MASK}" for name in names)


def _split_headers(text: str) -> dict[str, str]:
    headers = {}
    for number, line in enumerate(text.split("\n"), 1):
        name, colon, value = line.partition(":")
        if colon and name.strip() in headers:
            raise Invalid(Phrase("repeated_header_line", line=number, name=name.strip()[:100]), "headers")
        if colon:
            headers[name.strip()] = value.strip()
        elif line.strip():
            raise Invalid(Phrase("bad_header_line", line=number), "headers")
    return headers


def read_headers(form: Form) -> dict[str, str | None]:
    """Return the typed headers. A header that the user removed has the value None."""
    typed = _split_headers(form["headers"])
    kept = {name.lower() for name in typed}
    removed = [name for name in _split_headers(form.shown.get("headers", "")) if name.lower() not in kept]
    return {**dict.fromkeys(removed), **typed}


def check_one_franchise(fields: dict[str, Any]) -> None:
    if looks_like_a_list(fields.get("franchise_id")):
        raise Invalid(SEVERAL_FRANCHISES, "franchise_id")
    if looks_like_a_list(fields.get("store_id")):
        raise Invalid(Phrase("several_stores"), "store_id")


def held_by(sub: SubscriptionView) -> str | None:
    """Return what holds sending up, `breaker` or `retry_after`, if the receiver is the cause."""
    if sub.health.held_until is None or sub.health.held_until <= datetime.now(UTC):
        return None
    if sub.circuit_breaker and sub.health.failure_streak >= BREAKER_FAILURES:
        return "breaker"
    return "retry_after"
