"""The counts, the error rate and the chart of an endpoint or of a partner, for the console and the portal."""

from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from flask import request, url_for
from flask_babel import gettext, ngettext

from app.domain.deliveries.activity import FAILED, count_by_day
from app.domain.deliveries.models import State
from app.edges.pages.charts import DAY, Chart, Series, last_steps, stacked_bars, whole
from app.edges.pages.formatting import here, percent
from app.edges.pages.periods import Choice

_DAYS = {"7": 7, "30": 30}
_LOWEST_SHOWN_RATE = 0.001


class Activity(NamedTuple):
    periods: list[Choice]
    chart: Chart
    error_rate: str | None
    """The share of the tried deliveries that have not arrived. None if nothing was tried."""


def _error_rate(counts: Counter[str]) -> str | None:
    failed = sum(counts[state] for state in FAILED)
    tried = failed + counts[State.DELIVERED]
    if not tried:
        return None
    return f"<{percent(_LOWEST_SHOWN_RATE)}" if 0 < failed / tried < _LOWEST_SHOWN_RATE else percent(failed / tried)


def read_activity(subscription_ids: Collection[int], **whose: Any) -> Activity:
    """`whose` narrows the list of deliveries that each count leads to, where the page's own scope does not."""
    days = _DAYS.get(request.args.get("days", ""), _DAYS["7"])
    steps = last_steps(days, DAY)
    by_day = count_by_day(subscription_ids, steps[0].start)
    counts = sum(by_day.values(), Counter[str]())
    series = [
        Series(name, tone, [by_day[step.start][state] for step in steps], whole(counts[state]), state)
        for name, tone, state in (
            (gettext("Delivered"), "good", State.DELIVERED),
            (gettext("Pending"), "neutral", State.PENDING),
            (gettext("Retrying"), "warning", State.RETRYING),
            (gettext("Dead"), "bad", State.DEAD),
        )
    ]
    chart = stacked_bars(steps, series, lambda **filters: url_for(".deliveries", **whose, **filters))
    periods = [
        Choice(ngettext("%(num)s day", "%(num)s days", count), here(days=count), count == days)
        for count in _DAYS.values()
    ]
    return Activity(periods, chart, _error_rate(counts))
