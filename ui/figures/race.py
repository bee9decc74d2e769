"""A race of two problems on one network, or of two codes on one problem."""

import math
from collections.abc import Sequence

import numpy as np

from mentalbm.analysis.curves import Times, larger_is_slower
from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.charts import Axis, Figure, Plot, Series

from .facts import times_scale
from .naming import counted, fact_name
from .settled import SettledProblem, colours, labels, settle_figure


def race_result(shown: Sequence[SettledProblem]) -> str:
    names = labels(shown)
    steps = [settled.trajectory.steps if settled.trajectory.correct else None for settled in shown]
    first, second = steps
    if first is None or second is None:
        failed = [name for name, time in zip(names, steps, strict=True) if time is None]
        return f"No race: {' and '.join(failed)} gave no right answer."
    if first == second:
        return f"A dead heat at {first} steps."
    return f"{names[second < first]} wins by {counted(abs(first - second), 'step')}."


def race_figure(shown: Sequence[SettledProblem], position: float) -> Figure:
    """Every fact's time, with each racer marked once it has finished."""
    task = shown[0].network.task
    facts = [fact_name(task, index) for index in range(len(task.facts))]
    by_table = {(each.network, each.slot): each for each in shown}.values()
    series = [
        Series(
            each.title, task.sums, each.recall.times, each.colour, "none", "hollow",
            names=facts, picks=range(len(facts)),
        )
        for each in by_table
    ]  # fmt: skip
    times = [each.y for each in series]
    for each, name, colour in zip(shown, labels(shown), colours(shown), strict=True):
        time = np.array([each.trajectory.steps if each.trajectory.correct else np.nan], float)
        times.append(time)
        if position >= each.last_frame:
            size = task.sums[[each.fact]]
            mark = Series(name, size, time, colour, "none", "large", names=[name], show_names=True)
            series.append(mark)
    slower, level = larger_is_slower(Times(task.operands, shown[0].recall.times[None]))
    scale = times_scale(np.concatenate(times))
    note = "" if math.isnan(slower) else f"Larger sum slower in {slower:.0%} of pairs"
    partial = any(each.recall.accuracy < PARTIAL_BELOW for each in shown)
    scatter = Plot(
        "Times of the facts it knows" if partial else "Every fact's time",
        Axis("sum", whole=True),
        Axis("steps", (scale.low, scale.high), whole=True),
        series,
        note=note if len(by_table) == 1 else "",
    )
    title = " against ".join(labels(shown))
    heats = "" if math.isnan(level) else f" {level:.0%} of pairs of sums are dead heats."
    return settle_figure(shown, "race", title, race_result(shown) + heats, scatter)
