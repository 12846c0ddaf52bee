"""Periods that are chosen with one click, and times as a filter's field holds them."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from flask import request
from flask_babel import gettext

from app.edges.pages.formatting import here
from app.errors import Invalid
from app.foundation.fields import validate
from app.foundation.paging import Period
from app.foundation.settings import get_settings

_CHOSEN_WITHIN = 0.1
"""A period's link holds a fixed time. It counts as chosen until the period has grown by this fraction."""


class Choice(NamedTuple):
    label: str
    url: str
    is_chosen: bool


def as_filter(moment: datetime) -> str:
    """Return the local minute, which the browser's picker can show. One that the clocks repeat gets its offset."""
    local = moment.astimezone(get_settings().webhook_timezone)
    is_repeated = local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset()
    return (local if is_repeated else local.replace(tzinfo=None)).isoformat(timespec="minutes")


def _age_of_period() -> timedelta | None:
    """Return how long ago this page's period began, if it has a start and no end."""
    with suppress(Invalid):
        if request.args.get("since") and not request.args.get("until"):
            since = validate(Period, {"since": request.args["since"]}).since
            return datetime.now(UTC) - since if since else None
    return None


def quick_periods(failures_began: datetime | None = None) -> list[Choice]:
    """Return links to this page with other values of `since` and `until`."""
    lengths = {
        gettext("Last hour"): timedelta(hours=1),
        gettext("24 hours"): timedelta(days=1),
        gettext("7 days"): timedelta(days=7),
    }

    def choice(label: str, since: str | None, *, is_chosen: bool) -> Choice:
        return Choice(label, here(since=since, until=None, cursor=None), is_chosen)

    now, age = datetime.now(UTC), _age_of_period()
    is_since_failures = bool(age and failures_began and request.args["since"] == as_filter(failures_began))
    has_period = bool(request.args.get("since") or request.args.get("until"))
    choices = [choice(gettext("Any time"), None, is_chosen=not has_period)]
    for label, length in lengths.items():
        fits = age is not None and 0 <= age / length - 1 < _CHOSEN_WITHIN
        choices.append(choice(label, as_filter(now - length), is_chosen=fits and not is_since_failures))
    if failures_began:
        label = gettext("Since the failures began")
        choices.append(choice(label, as_filter(failures_began), is_chosen=is_since_failures))
    return choices
