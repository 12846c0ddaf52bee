"""The overview's charts, from the running sums."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from flask import url_for
from flask_babel import gettext

from app.domain.deliveries.models import State
from app.domain.sums.queries import Grain, Tally, series
from app.edges.pages.charts import DAY, Chart, Series, duration_lines, last_steps, stacked_bars, whole
from app.edges.pages.formatting import duration
from app.foundation.languages import translatable

_ANSWERED = ("http_status", "bad_reply")


class Span(NamedTuple):
    label: str
    grain: Grain
    step: timedelta
    steps: int


SPANS = {
    "hour": Span(translatable("Last hour"), "minute", timedelta(minutes=1), 60),
    "day": Span(translatable("24 hours"), "hour", timedelta(hours=1), 24),
    "month": Span(translatable("30 days, UTC"), "day", DAY, 30),
}


class Panel(NamedTuple):
    title: str
    chart: Chart
    if_empty: str


def _counts(name: str, tone: str, tallies: list[Tally], state: State | None = None) -> Series:
    return Series(name, tone, [max(tally.number, 0) for tally in tallies], whole(_sum(tallies).number), state)


def _means(name: str, tone: str, tallies: list[Tally], state: State | None = None) -> Series:
    count, seconds = _sum(tallies)
    means = [tally.total / tally.number if tally.number > 0 else None for tally in tallies]
    return Series(name, tone, means, duration(seconds / count) if count else "–", state)


def _sum(tallies: Iterable[Tally]) -> Tally:
    listed = list(tallies)
    return Tally(sum(tally.number for tally in listed), sum(tally.total for tally in listed))


def draw_charts(span: Span) -> list[Panel]:
    steps = last_steps(span.steps, span.step)
    found = series(span.grain, steps[0].start)

    def over_time(name: str, wanted: Callable[[str], bool] = lambda _: True) -> list[Tally]:
        return [_sum(tally for label, tally in found[step.start][name].items() if wanted(label)) for step in steps]

    answered = over_time("attempts", lambda label: label in _ANSWERED)
    unanswered = over_time("attempts", lambda label: label not in (*_ANSWERED, "delivered"))
    delivered = [_counts(gettext("Delivered"), "good", over_time("arrived"), State.DELIVERED)]
    failures = [_counts(gettext("Error replies"), "bad", answered), _counts(gettext("No reply"), "warning", unanswered)]
    latency = [
        _means(gettext("To deliver"), "neutral", over_time("arrived"), State.DELIVERED),
        _means(gettext("One attempt"), "good", over_time("attempts")),
    ]
    link = partial(url_for, ".deliveries")
    return [
        Panel(
            gettext("Deliveries"),
            stacked_bars(steps, delivered, link),
            gettext("Nothing was delivered in this period."),
        ),
        Panel(
            gettext("Failed attempts"),
            stacked_bars(steps, failures, link),
            gettext("No attempt failed in this period."),
        ),
        Panel(
            gettext("Mean latency"), duration_lines(steps, latency, link), gettext("Nothing was sent in this period.")
        ),
    ]
