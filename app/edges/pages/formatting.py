"""Values as people read them. Only `when`, `ago` and `highlighted` make markup; the rest stays text, and is escaped."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode

from flask import request
from markupsafe import Markup

from app.domain.events.models import Reason
from app.domain.subscriptions.authentication import unsent_warnings
from app.domain.subscriptions.destinations import labelled_options
from app.edges.pages.highlighting import highlighted, indented
from app.edges.presenting.times import local_time
from app.foundation.paging import MAX_COUNTED
from app.foundation.settings import get_settings

_UNITS = ((86_400, "d"), (3600, "h"), (60, "min"), (1, "s"))


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.0f} ms"
    size, unit = next(((size, unit) for size, unit in _UNITS if seconds >= size), _UNITS[-1])
    return f"{round(seconds / size, 1 if seconds < 10 * size else None):g} {unit}"


def when(moment: datetime) -> Markup:
    return Markup('<time datetime="{}">{}</time>').format(moment.isoformat(), local_time(moment))


def ago(moment: datetime) -> Markup:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    span = duration(round(abs(seconds)))
    text = "just now" if abs(seconds) < 1 else f"{span} ago" if seconds > 0 else f"in {span}"
    return Markup('<time datetime="{}" title="{}">{}</time>').format(moment.isoformat(), local_time(moment), text)


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def percent(fraction: float) -> str:
    """The figure is rounded down, so it is never 100% if anything failed."""
    return f"{int(fraction * 1000 + 1e-6) / 10:g}%"


def _plain_member(value: object) -> str:
    return f"({plain(value)})" if isinstance(value, dict | list) else str(value)


def plain(value: object) -> str:
    """Return a setting's value as plain words."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value in (None, "", [], {}):
        return "none"
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_plain_member(item)}" for name, item in value.items() if item is not None)
    return ", ".join(map(plain, value)) if isinstance(value, list) else str(value)


def here(**changes: object) -> str:
    """Return this page's URL with these query parameters changed. A value of None removes its parameter."""
    # A field that the user emptied stays in the query, since the page's default would otherwise take its place.
    kept = {name: value for name, value in request.args.items() if name not in changes}
    query = urlencode(kept | {name: value for name, value in changes.items() if value})
    return request.script_root + request.path + (f"?{query}" if query else "")


FILTERS: dict[str, Callable[..., Any]] = {
    **{function.__name__: function for function in (duration, when, ago, counted, percent, plain)},
    "indented": indented,
    "highlighted": highlighted,
    "unsent_warnings": unsent_warnings,
    "labelled_options": labelled_options,
    "reason_words": lambda reason: str(Reason(reason).phrase),
    "number": "{:,}".format,
    "words": lambda name: str(name).replace("_", " "),
}
GLOBALS: dict[str, Callable[..., Any]] = {
    "here": here,
    "most_counted": lambda: MAX_COUNTED,
    "now": lambda: datetime.now(UTC),
    "time_zone": lambda: get_settings().webhook_timezone.key,
}
TESTS: dict[str, Callable[..., Any]] = {"picker_time": re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d)?").fullmatch}
