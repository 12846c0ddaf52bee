"""Values as people read them. Only `when`, `ago` and `highlighted` make markup; the rest stays text, and is escaped."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode

from babel.numbers import format_decimal, format_percent
from flask import request
from flask_babel import gettext
from jinja2 import pass_context
from markupsafe import Markup

from app.domain.subscriptions.authentication import unsent_warnings
from app.domain.subscriptions.destinations import labelled_options
from app.edges.pages.highlighting import highlighted, indented
from app.edges.pages.names import named, with_names
from app.edges.presenting import current_language
from app.edges.presenting.times import local_time
from app.foundation.languages import translatable
from app.foundation.paging import MAX_COUNTED
from app.foundation.settings import get_settings

_UNITS = (
    (86_400, translatable("%(number)s d")),
    (3600, translatable("%(number)s h")),
    (60, translatable("%(number)s min")),
    (1, translatable("%(number)s s")),
)


def number(value: float) -> str:
    return format_decimal(value, locale=current_language())


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return str(gettext("%(number)s ms", number=round(seconds * 1000)))
    size, unit = next(((size, unit) for size, unit in _UNITS if seconds >= size), _UNITS[-1])
    return str(gettext(unit, number=number(round(seconds / size, 1 if seconds < 10 * size else None))))


def when(moment: datetime) -> Markup:
    return Markup('<time datetime="{}">{}</time>').format(moment.isoformat(), local_time(moment))


def ago(moment: datetime) -> Markup:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    span = duration(round(abs(seconds)))
    if abs(seconds) < 1:
        text = gettext("just now")
    else:
        text = gettext("%(span)s ago", span=span) if seconds > 0 else gettext("in %(span)s", span=span)
    return Markup('<time datetime="{}" title="{}">{}</time>').format(moment.isoformat(), local_time(moment), text)


def percent(fraction: float) -> str:
    """The figure is rounded down, so it is never 100% if anything failed."""
    return format_percent(int(fraction * 1000 + 1e-6) / 1000, locale=current_language(), decimal_quantization=False)


def _plain_member(value: object) -> str:
    return f"({plain(value)})" if isinstance(value, dict | list) else str(value)


def plain(value: object) -> str:
    """Return a setting's value as plain words."""
    if isinstance(value, bool):
        return str(gettext("yes") if value else gettext("no"))
    if value in (None, "", [], {}):
        return str(gettext("none"))
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_plain_member(item)}" for name, item in value.items() if item is not None)
    return ", ".join(map(plain, value)) if isinstance(value, list) else str(value)


def here(**changes: object) -> str:
    """Return this page's URL with these query parameters changed. A value of None removes its parameter."""
    # A field that the user emptied stays in the query, since the page's default would otherwise take its place.
    kept = {name: value for name, value in request.args.items() if name not in changes}
    query = urlencode(kept | {name: value for name, value in changes.items() if value})
    return request.script_root + request.path + (f"?{query}" if query else "")


def _for_each_page(function: Callable[..., Any]) -> Callable[..., Any]:
    """Jinja would otherwise apply a filter to a constant only once, in the language of the first reader."""
    return pass_context(lambda _context, *arguments: function(*arguments))


_IN_PAGES_LANGUAGE = (number, duration, when, ago, percent, plain, named, with_names)
FILTERS: dict[str, Callable[..., Any]] = {
    **{function.__name__: _for_each_page(function) for function in _IN_PAGES_LANGUAGE},
    "indented": indented,
    "highlighted": highlighted,
    "unsent_warnings": unsent_warnings,
    "labelled_options": labelled_options,
}
GLOBALS: dict[str, Callable[..., Any]] = {
    "here": here,
    "most_counted": lambda: MAX_COUNTED,
    "now": lambda: datetime.now(UTC),
    "time_zone": lambda: get_settings().webhook_timezone.key,
}
TESTS: dict[str, Callable[..., Any]] = {"picker_time": re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d)?").fullmatch}
