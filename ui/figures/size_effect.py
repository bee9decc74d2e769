"""Reaction time against problem size, drawn alike for networks and for people."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mentalbm.analysis.curves import MOST_PROBLEMS, Times, size_curve
from mentalbm.analysis.statistics import pearson, signed
from mentalbm.analysis.summary import REVERSED, STRONG, UNCLEAR, WEAK
from mentalbm.analysis.verdicts import FEWEST_NETWORKS
from mentalbm.charts import Axis, Plot, Series, legend_entry
from mentalbm.human.table import HumanTable
from mentalbm.model.codes import Code
from mentalbm.model.operations import OPERATIONS

ONLY_PART = "knows only part"  # of the table
TITLE = "Reaction time by problem size"
STEPS, MILLISECONDS, Z_SCORES = Axis("time (steps)"), Axis("time (ms)"), Axis("time (rescaled)")
BAND_KEY = legend_entry("average (95% band)", "muted", low=np.empty(0))
FIT_KEY = legend_entry("fitted line", "muted", line="dashed")
TIES_KEY = legend_entry("ties, such as 7 + 7", line="none", marker="hollow")
TRENDS = {
    STRONG: "slows with size",
    WEAK: "slows a little",
    UNCLEAR: "no clear slowing",
    REVERSED: "speeds up",
}
MOST_BANDS = 3  # on one plot; more of them hide each other and the lines
_SIZE_LABELS = {"min": "smaller operand", "sum²": "sum squared"}


@dataclass(frozen=True, eq=False)
class LabelledTimes:
    """One curve's times, of networks or of people, with the name and colour to draw them in."""

    label: str
    colour: str
    times: Times
    operation: str
    are_people: bool = False  # so the times are ms, not steps
    note: str = ""  # how many were timed
    subject: str = ""  # of a sentence about them
    singly: bool = False  # on a plot of its own, each problem gets a dot: one person's are trials

    @staticmethod
    def of_people(table: HumanTable, leave_out_ties: bool = False) -> "LabelledTimes":
        times = Times.of_people(table).without_ties(leave_out_ties)
        return LabelledTimes(table.title, "text", times, table.operation, are_people=True)


def code_label(code: Code, partial: bool) -> str:
    return f"{code.title} ({ONLY_PART})" if partial else code.title


def size_axis(predictor: str) -> Axis:
    return Axis(_SIZE_LABELS.get(predictor, predictor), whole=True)


def problem_names(times: Times, operation: str) -> list[str]:
    return [OPERATIONS[operation].written(a, b) for a, b in times.operands.tolist()]


def size_series(source: LabelledTimes, predictor: str) -> list[Series]:
    """The mean at each size with its band, the fitted line, and any ties, which are drawn apart.

    Ties are far faster in people, and would make a sawtooth of the line.
    """
    label, colour, ties = source.label, source.colour, source.times.ties()
    curve = size_curve(source.times.without_ties(), predictor)
    mean = Series(label, curve.sizes, curve.means, colour, marker="filled")
    fit = Series(f"{label}, fitted line", curve.sizes, curve.fit, "muted", "dashed")
    # The band of a few networks would fill the plot while a study arrives.
    if len(source.times.rows) >= (2 if source.are_people else FEWEST_NETWORKS):
        mean = replace(mean, low=curve.low, high=curve.high)
    series = [mean, replace(fit, in_legend=False)]
    if len(ties.operands):
        names = [f"{label}: {name}" for name in problem_names(ties, source.operation)]
        dots = Series(f"{label}, ties", ties.sizes(predictor), ties.means, colour, "none", "hollow")
        series.append(replace(dots, in_legend=False, names=names))
    return series


def overlay_series(
    sources: Sequence[LabelledTimes], predictor: str, z_scores: bool = True
) -> list[Series]:
    """Several curves for one plot, with no fitted lines."""
    series = []
    for source in sources:
        scaled = replace(source, times=source.times.z_scores()) if z_scores else source
        mean, _, *ties = size_series(scaled, predictor)
        if len(sources) > MOST_BANDS:
            mean = replace(mean, low=None, high=None)
        series += [mean, *ties]
    return series


def key_to(plots: Sequence[Plot]) -> list[Series]:
    """The key's entries for those kinds of mark that are drawn."""
    drawn = [line for plot in plots for line in plot.series if len(line.x)]
    kinds = {
        BAND_KEY: any(line.low is not None and np.isfinite(line.low).any() for line in drawn),
        FIT_KEY: any((line.line, line.colour) == (FIT_KEY.line, FIT_KEY.colour) for line in drawn),
        TIES_KEY: any(line.marker == TIES_KEY.marker or any(line.hollow) for line in drawn),
    }
    return [entry for entry, is_drawn in kinds.items() if is_drawn]


def r_with_and_without_ties(times: Times, predictor: str) -> str:
    def r(some: Times) -> str:
        return f"r = {signed(float(pearson(some.sizes(predictor), some.means)))}"

    without = f"{r(times.without_ties())} without ties"
    return f"{r(times)}, and {without}" if len(times.ties().operands) else without


def size_plot(source: LabelledTimes, predictor: str) -> Plot:
    x, y = size_axis(predictor), MILLISECONDS if source.are_people else STEPS
    plot = Plot(source.label, x, y, note=source.note, swatch=source.colour)
    if len(source.times.operands) > MOST_PROBLEMS:
        return replace(plot, empty=f"Over {MOST_PROBLEMS:,} problems are too many to plot")
    if np.isnan(source.times.rows).all():
        return replace(plot, empty="No right answer to these problems")
    curve, *others = size_series(source, predictor)
    if source.singly:
        rest = source.times.without_ties()
        dots = Series(source.label, rest.sizes(predictor), rest.means, source.colour, "none")
        curve = replace(dots, marker="filled", names=problem_names(rest, source.operation))
    return replace(plot, series=[curve, *others])
