"""One problem asked many times under noise: histograms of its times and of its answers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from mentalbm.charts import Axis, Figure, Group, Plot, Series
from mentalbm.model.protocol import Trajectory

from .naming import counted
from .settled import TRIALS, SettledProblem

_GROWING = 12  # frames
_TRUE, _FALSE = 1, 2  # their places on the axis


def _times(trials: Sequence[Trajectory]) -> list[int]:
    """As everywhere, only right answers have a time."""
    return [t.steps for t in trials if t.correct and t.steps]


def _said(trials: Sequence[Trajectory]) -> list[int]:
    return [(_TRUE if t.says else _FALSE) if t.proposed else t.answer for t in trials if t.answer]


def _axes(label: str, values: list[int], around: int) -> tuple[Axis, Axis]:
    """For all the trials, so that they stand still while the bars grow."""
    across = Axis(label, (min([*values, around]) - 1, max([*values, around]) + 1), whole=True)
    return across, Axis("trials", (0, max([5, *Counter(values).values()])), whole=True)


def _bars(label: str, values: list[int], colour: str, hollow: bool = False) -> Series:
    places, counts = np.unique(values, return_counts=True)
    return Series(label, places, counts, colour, "none", bars="up", hollow=[hollow] * len(places))


def trials_figure(settled: SettledProblem, position: float) -> Figure:
    """The trials come in during the first frames of the present one's animation."""
    trials, name = settled.trials, settled.problem_name
    so_far = trials[: max(round(TRIALS * position / min(_GROWING, settled.last_frame)), 1)]
    right, wrong = [t for t in so_far if t.correct], [t for t in so_far if not t.correct]
    times = Plot(
        f"Times for {name}" + (f": median {median(_times(right)):g} steps" if right else ""),
        *_axes("steps to a right answer", _times(trials), max(_times(trials), default=1)),
        [_bars("right", _times(right), settled.colour)],
        empty="" if right else "No right answer",
    )
    title = f"Answers: {len(right)} of {len(so_far)} right"
    if silent := sum(t.answer is None for t in wrong):
        title += f", {silent} never settled"
    bars = [_bars("right", _said(right), settled.colour), _bars("wrong", _said(wrong), "bad", True)]
    answers = Plot(title, *_axes("answer", _said(trials), trials[0].right_answer), bars)
    if settled.trajectory.proposed:
        words = ((_TRUE, "true"), (_FALSE, "false"))
        answers = replace(answers, x=Axis("it says", (0.2, 2.8), names=words))
    title = f"{name}, asked {counted(len(so_far), 'time')} with noise"
    content = Group("row", [times, answers], (3, 2), row_from=1.3)
    # No command asks one problem many times.
    return settled.figure("trials", title, content, f"{times.title}. {answers.title}.", repeat=None)
