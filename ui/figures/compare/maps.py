"""A study fact by fact: which are slow, and which wrong."""

from dataclasses import replace

import numpy as np

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.statistics import percent
from mentalbm.charts import Axis, Figure, Panel, Plot, Scale, Series, tiles

from ..facts import fact_grid, times_scale, times_texts
from ..naming import code_word, fact_name
from ..size_effect import size_axis
from .frame import (
    PEOPLE,
    CompareOptions,
    colour_of,
    label_of,
    shown_codes,
    study_figure,
    title_of,
    trained_codes,
    waiting_plot,
)

_ERRORS = Axis("errors", (0, 1), percent=True)


def _map(c: Comparison, code: str, scale: Scale) -> Panel:
    group = c.study.groups[code]
    task, means, right = group.task, group.times.means, c.right_by_fact(code)

    def readout(index: int) -> str:
        time = f"{means[index]:.1f} steps, " if right[index] else ""
        return f"{fact_name(task, index)}: {time}{percent(right[index])} right"

    return fact_grid(
        task, label_of(c, code), means, scale, readout, times_texts(means),
        pick=lambda index: (code, *task.operands[index].tolist()),
        struck=right < 1, swatch=colour_of(c, code),
    )  # fmt: skip


def _errors(c: Comparison, codes: list[str], options: CompareOptions) -> Plot:
    """Of the networks and of people, by the size of the problem."""
    found = [
        (title_of(c, code), colour_of(c, code), c.errors(code, options.predictor)) for code in codes
    ]
    if PEOPLE not in options.hidden and (theirs := c.people_errors(options.predictor)):
        found.append(("People", "text", theirs))
    series = [
        Series(
            f"{name}: {percent(errors.overall)}",
            errors.sizes,
            errors.by_size,
            colour,
            marker="filled",
        )
        for name, colour, errors in found
    ]
    y = replace(_ERRORS, span=(0, max([0.1, *(np.nanmax(line.y) for line in series)])))
    return Plot("Wrong or unanswered", size_axis(options.predictor), y, series, end_labels=True)


def _finding(c: Comparison, code: str) -> str:
    group = c.study.groups[code]
    if np.isnan(means := group.times.means).all():
        return f"With {code_word(c.code(code))}, no fact is answered rightly"
    fastest, slowest = (
        fact_name(group.task, int(end(means))) for end in (np.nanargmin, np.nanargmax)
    )
    return f"With {code_word(c.code(code))}, {fastest} is quickest and {slowest} slowest"


def maps_figure(c: Comparison, options: CompareOptions) -> Figure:
    codes = trained_codes(c, options)
    scale = times_scale(np.array([c.study.groups[code].times.means for code in codes]))
    panels = [
        _map(c, code, scale) if code in codes else waiting_plot(c, code, Axis(""), Axis(""))
        for code in shown_codes(c, options)
    ]
    title = _finding(c, codes[0]) if codes else "Which facts are slow, and which wrong?"
    found = [f"{label_of(c, code)} {percent(c.summaries[code].accuracy)} right" for code in codes]
    people = options.details and PEOPLE not in options.hidden
    figure = study_figure(c, "rt-maps", title, found, tiles(panels), people)
    details = "A corner mark means that some network got the fact wrong, and × that all did."
    return replace(figure, details=details, detail_panels=_errors(c, codes, options))
