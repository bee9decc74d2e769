"""Figures as plain data, so that one renderer can draw every experiment.

In every panel x is what was varied and y is what was measured. Missing values are NaN.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from mentalbm.analysis.statistics import Estimate
from mentalbm.errors import InputError

Numbers = tuple[float, ...]

# lines:    each series joined in order of x, with a band from low to high
# bars:     turned on its side: x's categories run downward, and y runs to the right from 0
# columns:  upright bars, one for each of x's categories
# dots:     like bars, but a dot with a whisker from low to high
# scatter:  single points, with the series' `names` (or else its label) beside them
# heat map: `cells` coloured by the `colour` axis, with any series as marks on top
Kind = Literal["lines", "bars", "columns", "dots", "scatter", "heat map"]


def numbers(values: Iterable[float]) -> Numbers:
    """Plain floats. All NaNs become one object, so that equal results compare equal."""
    return tuple(float(value) if math.isfinite(value) else math.nan for value in values)


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise InputError(complaint)


@dataclass(frozen=True)
class Axis:
    label: str  # with its unit, as it is shown
    range: tuple[float, float] | None = None  # None: fit the data
    log: bool = False
    categories: tuple[str, ...] = ()  # if given, positions 0, 1, ... carry these names
    reference: float | None = None  # a level to mark with a line
    reference_label: str = ""
    unit: Literal["number", "percent", "r"] = "number"  # decides how a value is written
    short: str = ""  # the label in one word, for a small plot

    def __post_init__(self) -> None:
        low, high = self.range or (1, 2)
        require(low < high, f"the range of the axis {self.label!r} is empty")
        require(self.reference == self.reference, f"the reference of {self.label!r} is no number")
        self.check([*(self.range or ())] if self.log else [])

    def check(self, positions: Iterable[float]) -> None:
        for at in positions:
            if self.categories:
                require(at in range(len(self.categories)), f"{self.label!r} has no category {at}")
            require(not (self.log and at <= 0), f"the log axis {self.label!r} cannot show {at}")

    def name(self, position: float) -> str | float:
        return self.categories[int(position)] if self.categories else position


def percent_axis(label: str, reference: float | None = None, reference_label: str = "") -> Axis:
    return Axis(f"{label} (%)", (0, 100), False, (), reference, reference_label, "percent")


def r_axis(label: str) -> Axis:
    """For a correlation."""
    return Axis(label, (-1, 1), reference=0, unit="r")


@dataclass(frozen=True)
class Series:
    """Each of low, high, partial and names is empty, or has an entry for every point."""

    label: str
    x: Numbers
    y: Numbers
    low: Numbers = ()  # the 95% interval of y
    high: Numbers = ()
    code: str | None = None  # gives its colour and marker
    partial: tuple[bool, ...] = ()  # the point rests on a partial table: draw it hollow
    names: tuple[str, ...] = ()  # to write beside the points
    muted: bool = False  # a baseline for the others: dashed, or paler
    people: bool = False  # measured in people, and not in networks

    def __post_init__(self) -> None:
        extras = {len(each) for each in (self.low, self.partial, self.names)} - {0}
        even = extras | {len(self.y)} == {len(self.x)} and len(self.low) == len(self.high)
        require(even, f"the lists of the series {self.label!r} differ in length")

    @staticmethod
    def of(
        label: str,
        y: Sequence[Estimate],
        x: Iterable[float] | None = None,
        code: str | None = None,
        partial: Iterable[bool] = (),
        muted: bool = False,
    ) -> "Series":
        """From estimates; with no x, one for each category in turn."""
        return Series(
            label,
            numbers(range(len(y)) if x is None else x),
            numbers(each.value for each in y),
            numbers(each.low for each in y),
            numbers(each.high for each in y),
            code,
            tuple(map(bool, partial)),
            muted=muted,
        )


@dataclass(frozen=True)
class Panel:
    kind: Kind
    title: str
    x: Axis
    y: Axis
    series: tuple[Series, ...] = ()
    cells: tuple[Numbers, ...] = ()  # heat map: a row for each category of y, from the bottom
    colour: Axis | None = None  # heat map: what the colours mean, and their range
    note: str = ""  # what it shows in one figure, or why it is empty
    detail: str = ""  # more about that figure

    @property
    def whole_note(self) -> str:
        return f"{self.note} ({self.detail})" if self.detail else self.note

    def __post_init__(self) -> None:
        for each in self.series:
            self.x.check(each.x)
            self.y.check(each.y)
        if self.kind in ("bars", "columns", "dots"):
            require(bool(self.x.categories), f"the panel {self.title!r} names no categories")
        if self.kind == "heat map":
            shape = [len(self.x.categories)] * len(self.y.categories)
            fits = bool(self.cells) and [len(row) for row in self.cells] == shape
            require(fits, f"the cells of {self.title!r} do not match its axes")
            require(self.colour is not None, f"the heat map {self.title!r} has no colour scale")
        else:
            require(not self.cells, f"the panel {self.title!r} has cells but is no heat map")

    def rows(self) -> Iterator[list[object]]:
        """For each point: the last six columns of `CSV_HEADER`."""
        for name, row in zip(self.y.categories, self.cells, strict=False):
            for x, value in zip(self.x.categories, row, strict=True):
                yield [name, x, value, None, None, None]
        for each in self.series:
            for i, (at, y) in enumerate(zip(each.x, each.y, strict=True)):
                label = f"{each.label}: {each.names[i]}" if each.names else each.label
                interval = (each.low[i], each.high[i]) if each.low else (None, None)
                partial = int(each.partial[i]) if each.partial else None
                yield [label, self.x.name(at), self.y.name(y), *interval, partial]


CSV_HEADER = ("chart", "panel", "x_axis", "y_axis", "series", "x", "y", "low", "high", "partial")


@dataclass(frozen=True)
class Chart:
    """Panels stand side by side. Bars or dots with the same categories can share their names."""

    title: str
    panels: tuple[Panel, ...]

    def __post_init__(self) -> None:
        require(bool(self.panels), f"the chart {self.title!r} has no panels")

    def rows(self) -> Iterator[list[object]]:
        """The plotted numbers, a row a point, under `CSV_HEADER`."""
        for panel in self.panels:
            for row in panel.rows():
                yield [
                    self.title,
                    panel.title,
                    panel.x.label,
                    (panel.colour or panel.y).label,
                    *row,
                ]
