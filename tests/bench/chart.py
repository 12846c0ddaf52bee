"""Draws the docs' chart from a run's `--json` file: `python -m tests.bench.chart FIGURES CHART`."""

import json
import statistics
import sys
from pathlib import Path

import pygal
from pygal.style import Style

_ROWS = {"busy": "Busy", "fan-out": "Fan-out", "spread": "Spread", "receivers": "Real receivers"}
_STYLE = Style(
    background="white",
    plot_background="white",
    foreground="#212529",
    colors=("#0d6efd", "#adb5bd", "#fd9843"),
    opacity=1,
    font_family="sans-serif",
    label_font_size=13,
    major_label_font_size=13,
    value_font_size=13,
)


def draw(figures, path):
    speeds = {}
    for row, contender, figure, values in figures:
        if row in _ROWS and figure == "per second":
            speeds.setdefault(contender, {})[row] = statistics.median(values)
    chart = pygal.Bar(
        title="Deliveries a second, from Kafka to the receiver",
        x_labels=list(_ROWS.values()),
        style=_STYLE,
        width=760,
        height=340,
        explicit_size=True,
        legend_at_bottom=True,
        legend_at_bottom_columns=len(speeds),
        show_y_labels=False,
        print_values=True,
        print_values_position="top",
        value_formatter="{:,.0f}".format,
        range=(0, 1.1 * max(speed for rows in speeds.values() for speed in rows.values())),
        js=[],
        no_prefix=True,
    )
    for contender, rows in speeds.items():
        chart.add(contender, [rows.get(row) for row in _ROWS])
    chart.render_to_file(path)


if __name__ == "__main__":
    draw(json.loads(Path(sys.argv[1]).read_text()), sys.argv[2])
