"""How easily each code learnt the table: by reading it, and then from the tutor."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.statistics import percent
from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.charts import Axis, Figure, Plot, Rule, Series, row

from ..naming import code_word, listed
from .frame import (
    NOT_YET,
    CompareOptions,
    code_axis,
    colour_of,
    has_tutor,
    shown_codes,
    study_figure,
    title_of,
    trained_codes,
)

_RIGHT = Axis("facts right", (0, 1), percent=True)


def _bars(c: Comparison, values: Mapping[str, tuple[float, str]]) -> list[Series]:
    """For each code, a bar of this length with this text after it; for NaN, the text alone."""
    bars = []
    for place, (code, (value, tag)) in enumerate(values.items()):
        title, colour, y = title_of(c, code), colour_of(c, code), np.array([place])
        x, unknown = np.nan_to_num([value]), math.isnan(value)
        bars.append(Series(title, x, y, colour, "none", bars="across", tags=[tag], derived=unknown))
    return bars


def _epochs(c: Comparison, code: str) -> tuple[float, str]:
    if not (summary := c.summaries.get(code)):
        return math.nan, "not yet"
    epochs = summary.tutored_epochs if has_tutor(c) else summary.median_epochs
    return epochs, "never" if math.isnan(epochs) else f"{epochs:.0f}" if epochs else "none"


def reading_plot(c: Comparison, codes: Sequence[str]) -> Plot:
    """What each code knew before any tutor came."""
    right = dict.fromkeys(codes, (math.nan, "not yet"))
    for code in right.keys() & c.summaries.keys():
        share = c.summaries[code].right_after_reading
        right[code] = share, percent(share)
    title = "Right after reading" if has_tutor(c) else "Right after practice"
    return Plot(title, _RIGHT, code_axis(c, codes), _bars(c, right))


def _rounds_plot(c: Comparison, codes: Sequence[str]) -> Plot:
    epochs = {code: _epochs(c, code) for code in codes}
    longest = max((value for value, _ in epochs.values() if value > 0), default=1)
    title = "Tutoring needed" if has_tutor(c) else "Practice needed"
    median = Axis("rounds (median)", (0, longest), whole=True)
    return Plot(title, median, code_axis(c, codes, quiet=True), _bars(c, epochs))


def _course(c: Comparison, codes: Sequence[str]) -> Plot:
    epochs, reading, series = c.learning_epochs, c.study.plan.settings.max_epochs, []
    for code in codes:
        (right, low, high), colour = c.learning_curve(code), colour_of(c, code)
        places = np.arange(len(epochs))
        series.append(
            Series(title_of(c, code), places, right, colour, marker="filled", low=low, high=high)
        )
    tutored = codes and reading in epochs[:-1]
    return Plot(
        "Round by round",
        Axis("rounds (unevenly spaced)", names=tuple(enumerate(map(str, epochs)))),
        _RIGHT,
        series,
        [Rule("x", epochs.index(reading), "tutor")] if tutored else [],
        empty="" if series else NOT_YET,
    )


def _finding(c: Comparison, codes: Sequence[str]) -> str:
    if not codes:
        return "Which code learns the table most easily?"
    how = " by reading it" if has_tutor(c) else ""
    learners = [
        code_word(c.code(code))
        for code in codes
        if c.summaries[code].right_after_reading >= PARTIAL_BELOW
    ]
    if len(learners) == len(codes) > 1:
        return f"Every code learns the table{how}"
    if len(learners) == 1:
        return f"{'Only' if len(codes) > 1 else 'Here'} {learners[0]} learns the table{how}"
    return (
        f"Only {listed(learners)} learn the table{how}"
        if learners
        else f"No code learns the table{how}"
    )


def learning_figure(c: Comparison, options: CompareOptions) -> Figure:
    codes, shown = trained_codes(c, options), shown_codes(c, options)
    found = [
        f"{title_of(c, summary.code)} {percent(summary.right_after_reading)} right after reading, "
        f"{summary.mastered} of {summary.networks} mastered"
        for summary in (c.summaries[code] for code in codes)
    ]
    plots = reading_plot(c, shown), _rounds_plot(c, shown), _course(c, codes)
    content = row(*plots, weights=(1.35, 1, 1.8))
    figure = study_figure(c, "learning-curves", _finding(c, codes), found, content)
    details = (
        f"A code counts as learning the table from {PARTIAL_BELOW:.0%} right. A round (epoch) "
        "shows every fact once. A band runs from the worst network to the best, and a network that "
        "has stopped keeps its score."
    )
    return replace(figure, details=details)
