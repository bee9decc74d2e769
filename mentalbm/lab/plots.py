"""The two shapes of plot that experiments make, out of the ordinary parts of `mentalbm.charts`.

A percentage runs from 0 to 100, and a missing value is NaN.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace

import numpy as np

from mentalbm.analysis.statistics import Estimate, Quantity, percent, signed
from mentalbm.analysis.summary import PARTIAL
from mentalbm.charts import Axis, Plot, Rule, Series

PERCENT, CORRELATION = (0.0, 100.0), (-1.0, 1.0)  # spans, which decide how a value is written
RIGHT = Axis("Facts right (%)", PERCENT)
SIZE_R = Axis("Slows with size (r)", CORRELATION)
PEOPLE_R = Axis("Fit to people (r)", CORRELATION)
SUM, STEPS, MILLISECONDS = Axis("Sum", whole=True), Axis("Time (steps)"), Axis("Time (ms)")
_DODGE = 0.3  # of a row, between the series that share it


def written(value: float, axis: Axis) -> str:
    if axis.span == PERCENT:
        return percent(value / 100)
    if axis.span == CORRELATION or math.isnan(value):
        return signed(value)
    return f"{value:z,.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f}"


def cell(estimate: Estimate, axis: Axis = RIGHT) -> Quantity:
    """For a table. A spreadsheet gets a percentage as a share, as from every other table."""
    numbers = astuple(estimate)
    value, low, high = (written(number, axis) for number in numbers)
    text = value if math.isnan(estimate.low) else f"{value} [{low}, {high}]".replace("%,", ",")
    return Quantity(text, *(number / (100 if axis.span == PERCENT else 1) for number in numbers))


def categories(label: str, names: Iterable[str]) -> Axis:
    places = tuple((float(place), name) for place, name in enumerate(names))
    return Axis(label, (-0.5, len(places) - 0.5), names=places)


def series(
    label: str,
    values: Sequence[Estimate],
    colour: str,
    places: Iterable[float] | None = None,
    partial: Sequence[bool] = (),
) -> Series:
    """With no places, a value for each category. Hollow is a partial table; "muted" a baseline."""
    x = np.array([*(range(len(values)) if places is None else places)], float)
    y, low, high = np.reshape([*map(astuple, values)], (-1, 3)).T
    names = [f"{label} ({PARTIAL})" if is_partial else label for is_partial in partial]
    line = Series(label, x, y, colour, marker="filled", low=low, high=high, hollow=tuple(partial))
    return replace(line, names=names, line="dashed" if colour == "muted" else "solid")


def line_plot(
    title: str, x: Axis, y: Axis, lines: Iterable[Series], rules: Sequence[Rule] = ()
) -> Plot:
    """What was varied runs across, and what was measured upward."""
    zero = [Rule("y", 0.0)] if y.span == CORRELATION else []
    return Plot(title, x, y, tuple(lines), (*rules, *zero))


def scatter(points: Series) -> Series:
    """For a `line_plot`: single points, which are named where they lie if they have names."""
    shown = bool(points.names)
    return replace(points, line="none", interval="whiskers", in_legend=False, show_names=shown)


def row_plot(
    title: str, rows: Axis, measured: Axis, marks: Sequence[Series], rules: Sequence[Rule] = ()
) -> Plot:
    """Turned on its side: a row for each category, from the top, with a bar or dots in it."""
    places = [place for mark in marks for place in mark.x]
    shared = len(set(places)) < len(places)

    def turned(index: int, mark: Series) -> Series:
        mark = replace(mark, x=mark.y, y=mark.x, line="none", interval="across", in_legend=shared)
        if shared:
            step = min(_DODGE, 0.7 / len(marks))
            return replace(mark, shift=(index - (len(marks) - 1) / 2) * step)
        figures = [written(x, measured).replace("-", "−") for x in mark.x]
        mark = replace(mark, tags=mark.tags or figures)
        return mark if measured.log else replace(mark, bars="across", marker="none")

    zero = [Rule("x", 0.0)] if measured.span == CORRELATION else []
    down = replace(rows, span=(len(rows.names) - 0.5, -0.5))
    drawn = tuple(turned(index, mark) for index, mark in enumerate(marks))
    return Plot(title, measured, down, drawn, (*rules, *zero))
