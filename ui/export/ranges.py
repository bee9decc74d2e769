"""The ranges of axes that a user types for an export."""

from dataclasses import replace

import numpy as np

from mentalbm.charts import Axis, Figure, Panel, Plot, panels_of, with_panels
from mentalbm.errors import InputError
from mentalbm.model.numerals import read_number

_LARGEST, _NARROWEST = 1e9, 1e-6


def main_axis(figure: Figure, side: str) -> Axis | None:
    """The first "x" or "y" axis that has numbers on it."""
    axes = (getattr(panel, side) for panel in panels_of(figure.content) if isinstance(panel, Plot))
    return next((axis for axis in axes if not axis.names), None)


def with_range(figure: Figure, side: str, low: str, high: str) -> Figure:
    """For every plot that shares the main axis. An end that is left empty stays where it was."""
    main = main_axis(figure, side)
    if main is None or not (low + high).strip():
        return figure

    plots = [panel for panel in panels_of(figure.content) if isinstance(panel, Plot)]
    plots = [p for p in plots if getattr(p, side).label == main.label or getattr(p, side).quiet]
    data = np.concatenate([[], *(getattr(line, side) for plot in plots for line in plot.series)])
    data = data[np.isfinite(data)]
    usual = main.span or ((data.min(), data.max()) if len(data) else (0, 1))
    span = _end(low, min(usual), main), _end(high, max(usual), main)
    if span[1] - span[0] < _NARROWEST:
        raise InputError(f"The range of “{main.label}” must start below its end.")
    if main.log and span[0] <= 0:
        raise InputError(f"“{main.label}” is on a log scale, so it must start above 0.")

    def change(panel: Panel) -> Panel:
        if not isinstance(panel, Plot) or panel not in plots:
            return panel
        axis = replace(getattr(panel, side), span=span)
        return replace(panel, x=axis) if side == "x" else replace(panel, y=axis)

    return with_panels(figure, change)


def _end(text: str, usual: float, axis: Axis) -> float:
    if not text.strip():
        return float(usual)
    value = read_number(text.rstrip("% "))
    if not abs(value) <= _LARGEST:
        raise InputError(f"“{text}” cannot be the end of an axis. Type a number, such as 0 or 2.5.")
    return value / 100 if axis.percent else value
