"""How easily each code learnt the table: by reading it, and then from the tutor."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.statistics import percent
from mentalbm.charts import Axis, Figure, Plot, Rule, Series, row

from .frame import (
    NOT_YET,
    Options,
    code_axis,
    colour_of,
    has_tutor,
    shown_codes,
    study_figure,
    title_of,
    trained_codes,
)

_TITLE = "Learning the table"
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


def learnability_plots(c: Comparison, codes: Sequence[str]) -> tuple[Plot, Plot]:
    """To stand side by side: what reading achieved, and the epochs that mastery took."""
    read = {
        code: c.summaries[code].right_after_reading if code in c.summaries else None
        for code in codes
    }
    shares = {code: np.nan if share is None else share for code, share in read.items()}
    right = {code: (s, "not yet" if math.isnan(s) else percent(s)) for code, s in shares.items()}
    epochs = {code: _epochs(c, code) for code in codes}
    longest = max((value for value, _ in epochs.values() if value > 0), default=1)
    first, second = ("Right after reading", "Epochs of tutoring")
    if not has_tutor(c):
        first, second = ("Right after training", "Epochs to mastery")
    median = Axis("median epochs", (0, longest), whole=True)
    return (
        Plot(first, _RIGHT, code_axis(c, codes), _bars(c, right)),
        Plot(second, median, code_axis(c, codes, quiet=True), _bars(c, epochs)),
    )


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
        "Epoch by epoch",
        Axis("epoch (unevenly spaced)", names=tuple(enumerate(map(str, epochs)))),
        _RIGHT,
        series,
        [Rule("x", epochs.index(reading), "tutor")] if tutored else [],
        note="Mean and 95% band\na stopped network keeps its score",
        empty="" if series else NOT_YET,
    )


def learning_figure(c: Comparison, options: Options) -> Figure:
    codes = trained_codes(c, options)
    reading, epochs = learnability_plots(c, shown_codes(c, options))
    findings = [
        f"{title_of(c, each.code)} {percent(each.right_after_reading)} right after reading, "
        f"{each.mastered} of {each.networks} mastered"
        for each in (c.summaries[code] for code in codes)
    ]
    content = row(reading, epochs, _course(c, codes), weights=(1.35, 1, 1.8))
    return study_figure(c, "learning-curves", _TITLE, findings, content)
