"""One problem asked many times under noise: histograms of its times and of its answers."""

import math
from dataclasses import replace

import numpy as np

from mentalbm.analysis.trials import Trials, histogram
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Figure, Group, Plot, Series
from mentalbm.model.protocol import NO_ANSWER

from .naming import counted
from .settled import SettledProblem, settle_figure

_TRUE, _FALSE = 1, 2  # their places on the axis


def _said(trials: Trials) -> Array:
    if trials.proposed is None:
        return trials.answers
    silent, true = trials.answers == NO_ANSWER, trials.answers == trials.proposed
    return np.select([silent, true], [NO_ANSWER, _TRUE], _FALSE)


def _axes(label: str, values: Array, around: int) -> tuple[Axis, Axis]:
    """For all the trials, so that they stand still while the bars grow."""
    places, counts = histogram(values)
    ends = [*places.tolist(), around]
    across = Axis(label, (min(ends) - 1, max(ends) + 1), whole=True)
    return across, Axis("trials", (0, max(int(counts.max(initial=0)), 5)), whole=True)


def _bars(label: str, values: Array, colour: str, hollow: bool = False) -> Series:
    places, counts = histogram(values)
    return Series(label, places, counts, colour, "none", bars="up", hollow=[hollow] * len(places))


def trials_figure(settled: SettledProblem, trials: Trials, count: int) -> Figure:
    """The first `count` of the trials. As everywhere, only right answers have a time."""
    so_far, name = trials.first(count), settled.problem_name
    right, median = so_far.correct, so_far.median_time
    timed = trials.steps[trials.correct]
    times = Plot(
        f"Times for {name}" + ("" if math.isnan(median) else f": median {median:g} steps"),
        *_axes("steps to a right answer", timed, int(np.max(timed, initial=1))),
        [_bars("right", so_far.steps[right], settled.colour)],
        empty="" if right.any() else "No right answer",
    )
    silent = f", {so_far.unanswered} never settled" if so_far.unanswered else ""
    across, upright = _axes("answer", _said(trials), trials.right_answer)
    if trials.proposed is not None:
        across = Axis("it says", (0.2, 2.8), names=((_TRUE, "true"), (_FALSE, "false")))
    answers = Plot(
        f"Answers: {right.sum()} of {count} right{silent}",
        across,
        upright,
        [
            _bars("right", _said(so_far)[right], settled.colour),
            _bars("wrong", _said(so_far)[~right], "bad", hollow=True),
        ],
    )
    title = f"{name}, asked {counted(count, 'time')} with noise"
    content = Group("row", [times, answers], (3, 2), row_from=1.3)
    figure = settle_figure([settled], "trials", title, f"{times.title}. {answers.title}.", content)
    return replace(figure, repeat=None)  # no command asks one problem many times
