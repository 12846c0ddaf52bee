"""The overview's charts: drawn by pygal from the running sums, and coloured by our style sheet."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from xml.etree import ElementTree

from markupsafe import Markup

from app.domain.sums.queries import Grain, Tally, series
from app.edges.pages.formatting import duration
from app.edges.presenting.times import local_time

Values = Sequence[float | None]


class Span(NamedTuple):
    label: str
    grain: Grain
    step: timedelta
    steps: int


SPANS = {
    "hour": Span("Last hour", "minute", timedelta(minutes=1), 60),
    "day": Span("24 hours", "hour", timedelta(hours=1), 24),
    "month": Span("30 days, UTC", "day", timedelta(days=1), 30),
}


class Series(NamedTuple):
    name: str
    tone: str
    values: Values
    overall: str


class Chart(NamedTuple):
    title: str
    series: list[Series]
    svg: Markup | None
    """The chart, or None if there is nothing to draw."""
    if_empty: str


def _whole(value: float) -> str:
    return f"{value:,.0f}"


def _ticks(highest: float, least_step: float) -> list[float]:
    """Return round numbers from 0 to just past `highest`."""
    steps = (least_step * digit * 10**power for power in range(15) for digit in (1, 2, 5))
    step = next(step for step in steps if 4 * step >= highest)
    return [step * n for n in range(int(-(-highest // step)) + 1)]


def _draw(labels: list[str], lines: list[Series], *, is_time: bool) -> Markup | None:
    import pygal  # pygal is slow to import, and only this page needs it.

    columns = [[value or 0 for value in column] for column in zip(*(line.values for line in lines), strict=True)]
    highest = max(map(max if is_time else sum, columns))
    if not highest:
        return None
    show: Callable[[float], str] = duration if is_time else _whole
    chart = (pygal.Line if is_time else pygal.StackedBar)(
        width=380, height=180, margin=6, margin_right=18, spacing=6, show_legend=False, js=[], css=[],
        x_labels=labels, x_labels_major=labels[:: -(len(labels) // 4)], show_minor_x_labels=False, truncate_label=-1,
        y_labels=_ticks(highest, 0.001 if is_time else 1), value_formatter=show, allow_interruptions=True, dots_size=2,
    )  # fmt: skip
    for line in lines:
        chart.add(line.name, line.values)
    root = ElementTree.fromstring(chart.render())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib.pop("style", None)
    _fit_to_page(root, lines)
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def _fit_to_page(root: ElementTree.Element, lines: list[Series]) -> None:
    """The content security policy forbids pygal's inline style and script, so classes and tooltips replace them."""
    root.attrib = {"viewBox": root.attrib["viewBox"], "aria-hidden": "true"}
    for element in (*root.findall("defs"), *root.findall("title")):
        root.remove(element)
    for group in list(root.iter("g")):
        classes = group.get("class", "").split()
        for number, line in enumerate(lines):
            if f"serie-{number}" in classes:
                group.set("class", f"series is-{line.tone}")
                for point in group.findall(".//g[desc]"):
                    notes = {note.get("class", "").strip(): note.text for note in point.findall("desc")}
                    point[:] = [child for child in point if child.tag != "desc"]
                    ElementTree.SubElement(point, "title").text = f"{notes['x_label']} {line.name}: {notes['value']}"


def _counts(name: str, tone: str, tallies: list[Tally]) -> Series:
    return Series(name, tone, [max(tally.number, 0) or None for tally in tallies], _whole(_sum(tallies).number))


def _means(name: str, tone: str, tallies: list[Tally]) -> Series:
    count, seconds = _sum(tallies)
    means = [tally.total / tally.number if tally.number > 0 else None for tally in tallies]
    return Series(name, tone, means, duration(seconds / count) if count else "none")


def _sum(tallies: Iterable[Tally]) -> Tally:
    listed = list(tallies)
    return Tally(sum(tally.number for tally in listed), sum(tally.total for tally in listed))


def draw_charts(span: Span) -> list[Chart]:
    now = datetime.now(UTC)
    latest = now - (now - datetime.fromtimestamp(0, UTC)) % span.step
    starts = [latest - back * span.step for back in reversed(range(span.steps))]
    found = series(span.grain, starts[0])
    labels = [f"{start:%b %d}" if span.grain == "day" else local_time(start, "%H:%M") for start in starts]

    def over_time(name: str, wanted: Callable[[str], bool] = lambda _: True) -> list[Tally]:
        return [_sum(tally for label, tally in found[start][name].items() if wanted(label)) for start in starts]

    answered = ("http_status", "bad_reply")
    delivered = [_counts("Delivered", "good", over_time("arrived"))]
    failures = [
        _counts("Error replies", "bad", over_time("attempts", lambda label: label in answered)),
        _counts("No reply", "warning", over_time("attempts", lambda label: label not in (*answered, "delivered"))),
    ]
    latency = [
        _means("To deliver", "neutral", over_time("arrived")),
        _means("One attempt", "good", over_time("attempts")),
    ]
    return [
        Chart("Deliveries", delivered, _draw(labels, delivered, is_time=False), "Nothing was delivered"),
        Chart("Failed attempts", failures, _draw(labels, failures, is_time=False), "No attempt failed"),
        Chart("Mean latency", latency, _draw(labels, latency, is_time=True), "Nothing was sent"),
    ]
