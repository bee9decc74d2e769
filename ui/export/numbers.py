"""The numbers that a figure plots, as rows of one table."""

import re
from collections.abc import Iterator

import numpy as np

from mentalbm import charts
from mentalbm.charts import Axis, Figure, Grid, Panel, Plot, Scale, Table, panels_of

from ..figures.naming import unit_name

HEADER = ["panel", "series", "name", "x_axis", "x", "y_axis", "y", "low", "high"]
Row = list[object]


def figure_rows(figure: Figure) -> Iterator[Row]:
    if isinstance(figure.content, Table):
        yield from figure.content.records()
        return
    yield list(HEADER)
    for panel in panels_of(figure.content):
        for row in _panel_rows(panel):
            yield [panel.title, *row, *[None] * (len(HEADER) - 1 - len(row))]


def _number_or_text(cell: str) -> object:
    """A name such as "007" or "nan" stays as the user wrote it."""
    return float(cell) if re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", cell) else cell


def _panel_rows(panel: Panel) -> Iterator[Row]:
    match panel:
        case Plot():
            yield from _plot_rows(panel)
        case Grid():
            yield from _grid_rows(panel)
        case charts.Pattern():
            for unit, activity in enumerate(panel.activity.tolist(), start=1):
                yield [None, None, "unit", unit, "activity", activity]
        case charts.Lane():
            layers = [*(activities for _, activities in panel.operands), panel.hidden, panel.result]
            for name, layer in zip(("first", "second", "hidden", "answer"), layers, strict=True):
                for unit, activity in enumerate(layer.tolist(), start=1):
                    yield [name, panel.status, "unit", unit, "activity", activity]
        case charts.Wiring():
            measure = "change" if panel.changes else "weight"
            for to, weights in zip(("hidden", "visible"), panel.links, strict=True):
                for (unit, other), weight in np.ndenumerate(weights):
                    name = unit_name(panel.layout, ("visible", unit))
                    yield [to, name, f"{to} unit", other + 1, measure, float(weight)]
        case charts.Gallery():
            for (unit, a, b), activity in np.ndenumerate(panel.pictures):
                names = f"Hidden unit {unit + 1}", f"first operand {a + 1}"
                yield [*names, "second operand", b + 1, "activity", float(activity)]
        case charts.CodeTile():
            yield [panel.result, "; ".join(filter(None, [panel.learning, panel.reason]))]
        case charts.Statement():
            yield [panel.judgement, panel.text]
        case charts.Diagram():
            t, frame = panel.trajectory, int(panel.position)
            for kind, layer in (("visible", t.visible), ("hidden", t.hidden)):
                for unit, activity in enumerate(layer[frame].tolist()):
                    name = unit_name(panel.layout, (kind, unit))
                    yield [kind, name, "step", frame / t.frames_per_step, "activity", activity]


def _on(axis: Axis, value: float) -> Row:
    name = dict(axis.names).get(value)
    return [axis.name or axis.label, value if name is None else _number_or_text(name)]


def _plot_rows(plot: Plot) -> Iterator[Row]:
    for series in (series for series in plot.series if not series.derived):
        for i, (x, y) in enumerate(zip(series.x.tolist(), series.y.tolist(), strict=True)):
            name = series.names[i] if series.names else None
            ends = [None if end is None else float(end[i]) for end in (series.low, series.high)]
            yield [series.label, name, *_on(plot.x, x), *_on(plot.y, y), *ends]


def _grid_rows(grid: Grid) -> Iterator[Row]:
    for (row, column), value in np.ndenumerate(grid.values):
        down = f"{grid.rows.label} {grid.rows.name(row)}".strip()
        across = [grid.columns.label, _number_or_text(grid.columns.name(column))]
        if isinstance(grid.scale, Scale):
            yield [down, None, *across, grid.scale.label, float(value)]
        else:
            text = _number_or_text(grid.texts[row][column]) if grid.texts else None
            yield [down, grid.scale[int(value)][0], *across, "shown", text]
