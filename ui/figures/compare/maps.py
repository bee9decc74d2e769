"""A study fact by fact: which are slow, and which wrong."""

from dataclasses import replace

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.curves import Times
from mentalbm.analysis.statistics import percent
from mentalbm.analysis.summary import Summary
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Figure, Grid, Plot, Scale, Series, tiles

from ..facts import fact_grid, times_scale, times_texts
from ..naming import code_word, fact_name
from ..size_effect import size_axis
from .frame import PEOPLE, CompareOptions, colour_of, label_of, shown_codes, study_figure

_MARKS = "A corner mark means that some network got the fact wrong, and × that all did."


def _map(code: Summary, scale: Scale) -> Grid:
    task, means, right = code.group.task, code.group.times.means, code.group.correct.mean(axis=0)

    def readout(index: int) -> str:
        time = f"{means[index]:.1f} steps, " if right[index] else ""
        return f"{fact_name(task, index)}: {time}{percent(right[index])} right"

    return fact_grid(
        task, label_of(code), means, scale, readout, times_texts(means),
        pick=lambda index: (code.code, *task.operands[index].tolist()),
        struck=right < 1, swatch=colour_of(code),
    )  # fmt: skip


def _errors(c: Comparison, codes: list[Summary], predictor: str, people: bool) -> Plot:
    """Of the networks, and of people if they are wanted, by the size of the problem."""

    def line(name: str, colour: str, operands: Array, errors: Array) -> Series:
        wrong = Times(operands, errors).without_ties(c.leave_out_ties)
        sizes, by_size = stats.by_level(wrong.sizes(predictor), wrong.means)
        label = f"{name}: {percent(float(stats.mean(wrong.means)))}"
        return Series(label, sizes, by_size, colour, marker="filled")

    series = [
        line(code.number_code.title, colour_of(code), code.group.task.operands, ~code.group.correct)
        for code in codes
    ]
    if people and np.isfinite(c.people.error_rate).any():
        series.append(line("People", "text", c.people.operands, c.people.error_rate[None]))
    y = Axis("errors", (0, max([0.1, *(np.nanmax(line.y) for line in series)])), percent=True)
    return Plot("Wrong or unanswered", size_axis(predictor), y, series, end_labels=True)


def _finding(code: Summary) -> str:
    task, means = code.group.task, code.group.times.means
    if np.isnan(means).all():
        return f"With {code_word(code.number_code)}, no fact is answered rightly"
    fastest, slowest = (fact_name(task, int(end(means))) for end in (np.nanargmin, np.nanargmax))
    return f"With {code_word(code.number_code)}, {fastest} is quickest and {slowest} slowest"


def maps_figure(c: Comparison, options: CompareOptions) -> Figure:
    codes = shown_codes(c, options)
    scale = times_scale(np.array([code.group.times.means for code in codes]))
    title = _finding(codes[0]) if codes else "Which facts are slow, and which wrong?"
    found = [f"{label_of(code)} {percent(code.accuracy)} right" for code in codes]
    maps = tiles([_map(code, scale) for code in codes])
    people = options.details and PEOPLE not in options.hidden  # never without their credit
    figure = study_figure(c, "rt-maps", title, found, maps, _MARKS, people)
    return replace(figure, detail_panels=_errors(c, codes, options.predictor, people))
