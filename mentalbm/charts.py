"""What a figure shows, as plain data. The page, every export and the handout draw these.

Colours are a theme's roles: "text", "muted", "accent", a code's name or `series_colour(i)`.
All text is drawn as plain text. A `pick` is any value, reported when its mark is clicked.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from mentalbm.analysis.statistics import Cell, Quantity
from mentalbm.arrays import Array
from mentalbm.jobs.steps import Steps
from mentalbm.model.codes import BUILT_IN_CODES, Code, get_code
from mentalbm.model.drawn import MAX_DRAWN
from mentalbm.model.layout import Layout
from mentalbm.model.protocol import Trajectory, Unit

NOT_CODES = ("series5", "series6", "series7", "series8", "series9")
DRAWN = tuple(f"drawn{place}" for place in range(MAX_DRAWN))  # by a drawn code's place


def series_colour(index: int) -> str:
    """A role for the index-th of several series that are not codes."""
    return NOT_CODES[index % len(NOT_CODES)]


def code_colour(code: str | Code) -> str:
    """The role for its colour and marker. A user's name for a code is never a role."""
    code = get_code(code)
    return code.name if code.name in BUILT_IN_CODES else DRAWN[code.place]


@dataclass(frozen=True)
class Axis:
    label: str
    span: tuple[float, float] | None = None  # None fits the data
    name: str = field(default="", kw_only=True)  # for readouts and tables, in place of the label
    log: bool = False
    whole: bool = False  # ticks only at whole numbers
    percent: bool = False  # the data are shares from 0 to 1
    names: tuple[tuple[float, str], ...] = ()  # ticks of our own choosing, such as categories
    quiet: bool = False  # the ticks are not written: the panel beside it has the same ones
    shared: bool = False  # an upright axis that goes quiet if the plot to its left has it too


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    x: Array
    y: Array  # NaN leaves a gap
    colour: str = "text"
    line: Literal["solid", "dashed", "faint", "none"] = "solid"
    marker: Literal["filled", "hollow", "large", "none"] = "none"
    bars: Literal["up", "across", "none"] = "none"  # from zero to each point
    low: Array | None = None  # a 95% interval
    high: Array | None = None
    interval: Literal["band", "whiskers", "across"] = "band"  # "across" is an interval of x
    in_legend: bool = True
    derived: bool = False  # only repeats points of another series, so a CSV leaves it out
    silent: bool = field(default=False, kw_only=True)  # the pointer passes it by
    names: Sequence[str] = ()  # of the points, for the readout and the CSV
    show_names: bool = False
    picks: Sequence[object] = ()
    hollow: Sequence[bool] = ()  # single markers or bars that are drawn as outlines
    shift: float = 0  # drawn this far along the y axis, to stand clear of others in its category
    tags: Sequence[str] = ()  # written after each point and its interval


def legend_entry(label: str, colour: str = "text", **style: Any) -> Series:
    """A series with no points, which only explains a kind of mark."""
    return Series(label, np.empty(0), np.empty(0), colour, **style)


@dataclass(frozen=True)
class Rule:
    """A line across the plot at one value of an axis."""

    axis: Literal["x", "y"]
    value: float
    label: str = ""
    colour: str = "muted"


@dataclass(frozen=True, eq=False)
class Plot:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series] = ()
    rules: Sequence[Rule] = ()
    note: str = ""  # under the title
    swatch: str = ""  # a colour, whose marker goes before the title
    empty: str = ""  # said in the middle of a plot with nothing to show
    hint: str = ""  # what the pointer can do here; said in the middle, but never in an export
    headroom: bool = False  # leaves room for an upright rule's label, to stay level with others
    end_labels: bool = False  # instead of a key, each line is named where it ends
    headline: bool = False  # the note's first line is the finding, and is written to be seen


@dataclass(frozen=True)
class Scale:
    """Values to colours. It runs through the neutral colour at 0 if it starts below 0."""

    label: str
    low: float
    high: float


@dataclass(frozen=True)
class Edge:
    """The rows or the columns of a grid."""

    label: str
    names: Sequence[str] = ()  # one for each; thinned out to fit
    groups: Sequence[tuple[str, int]] = ()  # instead of names: a name and a size for each block

    def spans(self) -> Iterator[tuple[str, range]]:
        """Each group's name and indices."""
        start = 0
        for name, size in self.groups:
            yield name, range(start, start + size)
            start += size

    def name(self, index: int) -> str:
        """For the readout and the CSV."""
        for name, span in self.spans():
            if index in span:
                return f"{name} {index - span.start + 1}"
        return self.names[index] if self.names else str(index + 1)


@dataclass(frozen=True, eq=False)
class Grid:
    """A heat map or a table of coloured cells. Row 0 is at the top, unless `rows_rise`."""

    title: str
    values: Array  # (rows, columns); NaN is an empty cell
    rows: Edge
    columns: Edge
    scale: Scale | Sequence[tuple[str, str]]  # or a (label, colour) for each value 0, 1, 2...
    note: str = ""
    swatch: str = ""
    texts: Sequence[Sequence[str]] = ()  # written in the cells, where they fit
    struck: Array | None = None  # cells that get a corner mark, so that colour is not all
    selected: Sequence[tuple[int, int | None]] = ()  # cells; with no column, whole rows
    square: bool = False
    rows_rise: bool = False
    readout: Callable[[int, int], str] | None = None
    pick: Callable[[int, int], object] | None = None


@dataclass(frozen=True, eq=False)
class Pattern:
    """A card that shows one row of units."""

    title: str
    tag: str
    note: str
    activity: Array
    colour: str
    selected: bool = False
    pick: object = None
    labels: Sequence[str] = ()  # written on the units


@dataclass(frozen=True, eq=False)
class CodeTile:
    """A code's patterns as a small picture, beside a few words on what its networks did."""

    title: str
    patterns: Array  # (numbers, units)
    colour: str
    result: str
    tone: str  # the colour of the result
    learning: str = ""
    reason: str = ""  # for a failure
    readout: str = ""
    progress: float = 0  # the share of its networks that have finished
    selected: bool = False
    pick: object = None


@dataclass(frozen=True, eq=False)
class Diagram:
    """A network at one moment of its settling."""

    title: str
    note: str
    layout: Layout
    links: tuple[Array, Array]  # (visible, hidden) and (visible, visible)
    trajectory: Trajectory
    position: float  # in frames; between two frames, activity is on its way
    colour: str
    tone: str = "text"  # the colour of the title
    selected: Unit | None = None
    captions: Mapping[int, str] = field(default_factory=dict)  # by field, instead of the usual
    silenced: Sequence[int] = ()  # hidden units that damage has switched off
    equation: Sequence[tuple[str, str]] = ()  # the selected unit's: each term, and what it is
    # The numbers that can be dragged, by slot; 0 is an answer that has not been proposed yet.
    # A drag picks ("number", slot, number), and a click on a unit picks the unit.
    handles: Mapping[int, int] = field(default_factory=dict)
    active: int | None = None  # the slot of the handle that the keys would move


@dataclass(frozen=True, eq=False)
class Gallery:
    """Each hidden unit's response to the table, as a small picture. A click picks the unit."""

    title: str
    note: str
    pictures: Array  # (units, first operands, second operands)
    order: Sequence[int]  # of the units, as they are shown
    habits: Sequence[str]  # by unit: what it does, for the readout
    colour: str
    marked: tuple[int, int]  # the cell that has a dot in every picture
    selected: int | None = None


@dataclass(frozen=True, eq=False)
class Lane:
    """One problem of a race, at one moment. A drag picks (index, slot, number)."""

    title: str
    reading: str  # the answer so far, which follows the title
    settled: bool
    status: str
    tone: str  # the colour of the status and of the clock
    time: float  # how far the clock has run, from 0 to 1
    operands: Sequence[tuple[int, Array]]  # each number, with the activity of its units
    hidden: Array
    result: Array
    colour: str
    index: int  # among the lanes
    active: int | None = None  # the slot of the operand that the keys would move


@dataclass(frozen=True, eq=False)
class Wiring:
    """A network with its layers named, and its links drawn by their weights."""

    title: str
    layout: Layout
    links: tuple[Array, Array]  # (visible, hidden) and (visible, visible)
    visible: Array  # activities, from 0 to 1
    hidden: Array
    colour: str
    numbers: Sequence[str] = ()  # by slot: what its units show
    fact: Array | None = None  # visible activities that are drawn as outlines, to compare with
    changes: bool = False  # `links` are what one fact adds to the weights
    travelled: float = 0  # by activity on its way: up the links from 0 to 1, down from 0 to -1


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    rows: Sequence[Sequence[Cell]]  # the first is the header
    swatches: Sequence[str] = ()  # a colour for each row under the header
    note: str = ""  # a paragraph under the table
    height: float = 0  # in ems; at the foot of a column, it takes no more than this

    def records(self) -> list[list[object]]:
        """For a spreadsheet: numbers as numbers, and an interval's ends in columns of their own."""
        columns: list[list[object]] = []
        for heading, *cells in zip(*self.rows, strict=True):
            columns.append([str(heading), *(getattr(cell, "value", cell) for cell in cells)])
            if any(isinstance(cell, Quantity) and not math.isnan(cell.low) for cell in cells):
                for end in ("low", "high"):
                    columns.append([f"{heading}, {end}", *(getattr(c, end, None) for c in cells)])
        return [list(record) for record in zip(*columns, strict=True)]


@dataclass(frozen=True)
class Statement:
    """A heading, a word that judges it, and a sentence that says why."""

    title: str
    judgement: str
    tone: str  # the colour of the judgement
    text: str
    pick: object = None


Panel = Plot | Grid | Pattern | CodeTile | Diagram | Gallery | Lane | Table | Statement | Wiring


@dataclass(frozen=True, eq=False)
class Group:
    """Panels side by side, one above the other, or tiled in whichever way fits best."""

    direction: Literal["row", "column", "tiles"]
    parts: Sequence["Panel | Group"]
    weights: Sequence[float] = ()  # equal if not given
    tile_shape: float = 1.1  # the width of an ideal tile over its height
    row_from: float = 0  # a row in a place less wide than this, over its height, is a column


def row(*parts: Panel | Group, weights: Sequence[float] = ()) -> Group:
    return Group("row", parts, weights)


def column(*parts: Panel | Group, weights: Sequence[float] = ()) -> Group:
    return Group("column", parts, weights)


def tiles(parts: Sequence[Panel | Group]) -> Group:
    return Group("tiles", parts)


def panels_of(part: Panel | Group) -> Iterator[Panel]:
    if isinstance(part, Group):
        for inner in part.parts:
            yield from panels_of(inner)
    else:
        yield part


@dataclass(frozen=True)
class Repeat:
    """How to compute a result again, outside the window."""

    command: str
    python: str
    sheets: tuple[Code, ...] = ()  # drawn codes that the command reads from files
    python_reads_sheets: bool = False
    check: Callable[[], Steps[None]] | None = None  # tries it, and refuses if the result differs


@dataclass(frozen=True, eq=False)
class Figure:
    name: str  # for file names
    title: str  # the finding, in one plain sentence; it heads the figure on screen and in exports
    description: str  # one sentence on what it shows now, for screen readers and metadata
    content: Panel | Group
    caption: str = ""  # preset, changed settings and seeds; an export may leave it out
    credit: str = ""  # for people's data; always drawn
    key: Sequence[Series] = ()  # a legend for all the panels
    settings: Mapping[str, object] = field(default_factory=dict)  # for the file's metadata
    caveat: str = ""  # one sentence on what was fitted, damaged or set by hand; always drawn
    study: str = ""  # the name of the study that it shows, for an export's title
    repeat: Callable[[], Repeat] | None = None  # from repeat.py; it may refuse
    details: str = ""  # r, intervals and method: behind Details, and in an export's metadata
    detail_panels: Panel | Group | None = None  # drawn under the content while Details is open


def with_detail_panels(figure: Figure) -> Figure:
    """The figure as it is drawn while its Details are open."""
    if figure.detail_panels is None:
        return figure
    return replace(figure, content=column(figure.content, figure.detail_panels), detail_panels=None)


def with_panels(figure: Figure, change: Callable[[Panel], Panel]) -> Figure:
    """The same layout, with each panel as `change` makes it."""

    def changed(part: Panel | Group) -> Panel | Group:
        if isinstance(part, Group):
            return replace(part, parts=[changed(inner) for inner in part.parts])
        return change(part)

    return replace(figure, content=changed(figure.content))


def alone(figure: Figure, index: int) -> Figure:
    """One panel, by its place in `panels_of`, with the whole figure's credit and caveat."""
    panel = list(panels_of(figure.content))[index]
    if isinstance(panel, Plot):
        panel = replace(panel, y=replace(panel.y, quiet=False))
    title = panel.title or figure.title
    key = [entry for entry in figure.key if _explains(entry, panel)]
    name = f"{figure.name}-{index + 1}"
    return replace(figure, name=name, title=title, content=panel, key=key, detail_panels=None)


def _explains(entry: Series, panel: Panel) -> bool:
    """False for a kind of mark that only other panels have."""
    drawn = panel.series if isinstance(panel, Plot) else ()
    if entry.marker == "hollow":
        return any(series.marker == "hollow" or any(series.hollow) for series in drawn)
    if entry.line in ("dashed", "faint"):
        return any(series.line == entry.line for series in drawn)
    if entry.bars != "none" and isinstance(panel, Plot):
        return any(series.bars != "none" for series in drawn)
    return True
