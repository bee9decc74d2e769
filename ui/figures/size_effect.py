"""Reaction time against problem size, drawn the way that people's data need."""

from dataclasses import replace

import numpy as np

from mentalbm.analysis.curves import Times, size_curve
from mentalbm.analysis.effects import MOST_PROBLEMS, people_times
from mentalbm.analysis.statistics import signed
from mentalbm.human.table import HumanTable
from mentalbm.model.operations import OPERATIONS

from .spec import Axis, Plot, Series

_SIZE_LABELS = {"min": "smaller operand", "sum²": "sum squared"}
_NOTHING = np.empty(0)
BAND_KEY = Series("mean, 95% band", _NOTHING, _NOTHING, "muted", low=_NOTHING)
FIT_KEY = Series("fitted line", _NOTHING, _NOTHING, "muted", "dashed")
TIES_KEY = Series("ties (equal operands)", _NOTHING, _NOTHING, "text", "none", "hollow")


def size_axis(predictor: str) -> Axis:
    return Axis(_SIZE_LABELS.get(predictor, predictor), whole=True)


def problem_names(times: Times, operation: str) -> list[str]:
    return [f"{a} {OPERATIONS[operation].sign} {b}" for a, b in times.operands.tolist()]


def curve_series(times: Times, predictor: str, label: str, colour: str) -> tuple[Series, Series]:
    """The mean at each size with its band, and the fitted line."""
    curve = size_curve(times, predictor)
    mean = Series(label, curve.sizes, curve.means, colour, marker="filled")
    fit = Series(
        f"{label}, fitted line", curve.sizes, curve.fit, "muted", "dashed", in_legend=False
    )
    return replace(mean, low=curve.low, high=curve.high), fit


def ties_series(times: Times, predictor: str, label: str, colour: str, operation: str) -> Series:
    """Ties are far faster in people, and would make a sawtooth of the line."""
    ties = times.ties()
    return Series(
        f"{label}, ties", ties.sizes(predictor), ties.means, colour, "none", "hollow",
        in_legend=False, names=[f"{label}: {name}" for name in problem_names(ties, operation)],
    )  # fmt: skip


def people_plot(table: HumanTable, predictor: str = "sum", leave_out_ties: bool = False) -> Plot:
    y = Axis("time (ms)")
    if len(table.operands) > MOST_PROBLEMS:
        why = f"Its {len(table.operands):,} problems are too many to plot (over {MOST_PROBLEMS:,})"
        return Plot(table.title, size_axis(predictor), y, swatch="text", empty=why)
    times = people_times(table)
    series = list(curve_series(times.without_ties(), predictor, table.title, "text"))
    note = f"{signed(times.without_ties().size_r(predictor).value)} without ties"
    if not leave_out_ties and len(times.ties().operands):
        series.append(ties_series(times, predictor, table.title, "text", table.operation))
        note = f"{signed(times.size_r(predictor).value)}; {note}"
    return Plot(table.title, size_axis(predictor), y, series, note=f"r = {note}", swatch="text")
