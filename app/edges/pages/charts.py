"""Laying out a chart for `charts.html`, which draws it as SVG. Positions are percentages, so a chart fits any width."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from babel.dates import format_skeleton

from app.edges.pages.formatting import duration, number
from app.edges.pages.periods import as_filter
from app.edges.presenting import current_language
from app.edges.presenting.times import in_local_zone

DAY = timedelta(days=1)
_MAX_LABELS = 4
_LOWEST_BAR_PERCENT = 1.5
"""One failure among thousands of successes can still be seen and clicked."""

Link = Callable[..., str]
"""Gives the URL of the list of deliveries with these filters."""


class Step(NamedTuple):
    """The stretch of time that one bar or point stands for."""

    start: datetime
    length: timedelta

    @property
    def label(self) -> str:
        if self.length == DAY:
            return format_skeleton("MMMd", self.start.date(), locale=current_language())
        return in_local_zone(self.start).strftime("%H:%M")

    @property
    def filters(self) -> dict[str, str]:
        return {"since": as_filter(self.start), "until": as_filter(self.start + self.length)}


class Series(NamedTuple):
    name: str
    tone: str
    values: Sequence[float | None]
    overall: str
    state: str | None = None
    """The state of the deliveries that the series leads to. With None, it leads to those of any state."""


class Key(NamedTuple):
    name: str
    tone: str
    overall: str
    url: str


class Mark(NamedTuple):
    """A bar, or a point of a line."""

    name: str
    tone: str
    value: str
    url: str
    top: float
    height: float = 0
    previous_top: float | None = None


class Column(NamedTuple):
    label: str
    shows_label: bool
    marks: list[Mark]


class Chart(NamedTuple):
    keys: list[Key]
    ticks: list[tuple[str, float]]
    columns: list[Column]
    """Empty if there is nothing to draw."""


def last_steps(count: int, length: timedelta) -> list[Step]:
    """Return whole UTC minutes, hours or days, of which the last is the current one."""
    now = datetime.now(UTC)
    latest = now - (now - datetime.fromtimestamp(0, UTC)) % length
    return [Step(latest - back * length, length) for back in reversed(range(count))]


def whole(value: float) -> str:
    return number(round(value))


def _ticks(highest: float, least_step: float) -> list[float]:
    """Return round numbers from 0 to just past `highest`."""
    steps = (least_step * digit * 10**power for power in range(15) for digit in (1, 2, 5))
    step = next(step for step in steps if 4 * step >= highest)
    return [step * n for n in range(int(-(-highest // step)) + 1)]


def _keys(steps: list[Step], series: list[Series], link: Link) -> list[Key]:
    since = steps[0].filters["since"]
    return [Key(each.name, each.tone, each.overall, link(state=each.state, since=since)) for each in series]


def _columns(steps: list[Step], marks_at: Callable[[int], list[Mark]]) -> list[Column]:
    every = -(-len(steps) // _MAX_LABELS)
    return [
        Column(step.label, (len(steps) - 1 - place) % every == 0, marks_at(place)) for place, step in enumerate(steps)
    ]


def stacked_bars(steps: list[Step], series: list[Series], link: Link) -> Chart:
    highest = max(sum(each.values[place] or 0 for each in series) for place in range(len(steps)))
    if not highest:
        return Chart(_keys(steps, series, link), [], [])
    ticks = _ticks(highest, 1)

    def bars_at(place: int) -> list[Mark]:
        bars, top = [], 100.0
        for each in series:
            if value := each.values[place]:
                height = max(100 * value / ticks[-1], _LOWEST_BAR_PERCENT)
                top -= height
                url = link(state=each.state, **steps[place].filters)
                bars.append(Mark(each.name, each.tone, whole(value), url, top, height))
        return bars

    labelled = [(whole(tick), 100 - 100 * tick / ticks[-1]) for tick in ticks]
    return Chart(_keys(steps, series, link), labelled, _columns(steps, bars_at))


def duration_lines(steps: list[Step], series: list[Series], link: Link) -> Chart:
    highest = max(value or 0 for each in series for value in each.values)
    if not highest:
        return Chart(_keys(steps, series, link), [], [])
    ticks = _ticks(highest, 0.001)

    def top_of(seconds: float) -> float:
        return 100 - 100 * seconds / ticks[-1]

    def points_at(place: int) -> list[Mark]:
        points = []
        for each in series:
            if (value := each.values[place]) is not None:
                previous = each.values[place - 1] if place else None
                previous_top = None if previous is None else top_of(previous)
                url = link(state=each.state, **steps[place].filters)
                points.append(Mark(each.name, each.tone, duration(value), url, top_of(value), 0, previous_top))
        return points

    labelled = [(duration(tick), top_of(tick)) for tick in ticks]
    return Chart(_keys(steps, series, link), labelled, _columns(steps, points_at))
