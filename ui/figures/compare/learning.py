"""How easily each code learnt the table: by reading it, and then from the tutor."""

import math
from collections.abc import Sequence

import numpy as np

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.statistics import percent
from mentalbm.analysis.study import CURVE_EPOCHS
from mentalbm.analysis.summary import PARTIAL_BELOW, Summary
from mentalbm.charts import Axis, Figure, Plot, Rule, Series, row

from .frame import CompareOptions, colour_of, plot_by_code, shown_codes, study_figure, which_codes

_RIGHT = Axis("facts right", (0, 1), percent=True)
_METHOD = (
    f"A code counts as learning the table from {PARTIAL_BELOW:.0%} right. A round (epoch) shows "
    "every fact once. A band runs from the worst network to the best, and a network that has "
    "stopped keeps its score."
)


def _bar(place: int, code: Summary, length: float, tag: str) -> Series:
    """For NaN, the tag alone."""
    title, unknown = code.number_code.title, math.isnan(length)
    x, y = np.nan_to_num([length]), np.array([place])
    return Series(title, x, y, colour_of(code), "none", bars="across", tags=[tag], derived=unknown)


def reading_plot(codes: Sequence[Summary], tutor: bool) -> Plot:
    """What each code knew before any tutor came."""
    bars = [
        _bar(place, code, code.right_after_reading, percent(code.right_after_reading))
        for place, code in enumerate(codes)
    ]
    return plot_by_code(f"Right after {'reading' if tutor else 'practice'}", _RIGHT, codes, bars)


def _rounds_plot(codes: Sequence[Summary], tutor: bool) -> Plot:
    bars = []
    for place, code in enumerate(codes):
        rounds = code.tutored_epochs if tutor else code.median_epochs
        tag = "never" if math.isnan(rounds) else f"{rounds:.0f}" if rounds else "none"
        bars.append(_bar(place, code, rounds, tag))
    x = Axis("rounds (median)", (0, max([1, *(bar.x[0] for bar in bars)])), whole=True)
    return plot_by_code("Tutoring needed" if tutor else "Practice needed", x, codes, bars)


def _course(c: Comparison, codes: Sequence[Summary]) -> Plot:
    reading = c.study.plan.settings.max_epochs
    last = max((outcome.network.epoch for outcome in c.study.outcomes), default=reading)
    epochs = [*sorted(epoch for epoch in {*CURVE_EPOCHS, reading} if epoch < last), last]
    places, series = np.arange(len(epochs)), []
    for code in codes:
        title, right = code.number_code.title, code.group.accuracy_at(epochs)
        mean, worst, best = right.mean(axis=0), right.min(axis=0), right.max(axis=0)
        series.append(
            Series(title, places, mean, colour_of(code), marker="filled", low=worst, high=best)
        )
    x = Axis("rounds (unevenly spaced)", names=tuple(enumerate(map(str, epochs))))
    rules = [Rule("x", epochs.index(reading), "tutor")] if reading < last else []
    return Plot("Round by round", x, _RIGHT, series, rules)


def learning_figure(c: Comparison, options: CompareOptions) -> Figure:
    codes, tutor = shown_codes(c, options), c.study.plan.settings.longest_tutoring > 0
    title, content = "Which code learns the table most easily?", row()
    if codes:
        who = which_codes("learn", codes, lambda code: code.right_after_reading >= PARTIAL_BELOW)
        title = f"{who} the table{' by reading it' if tutor else ''}"
        title += "" if c.study.complete else " (so far)"
        plots = reading_plot(codes, tutor), _rounds_plot(codes, tutor), _course(c, codes)
        content = row(*plots, weights=(1.35, 1, 1.8))
    found = [
        f"{code.number_code.title} {percent(code.right_after_reading)} right after reading, "
        f"{code.mastered} of {code.networks} mastered"
        for code in codes
    ]
    return study_figure(c, "learning-curves", title, found, content, _METHOD)
