"""Measures, axes and phrases that several experiments share."""

import math
from collections.abc import Container, Iterable, Mapping

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import Times, size_curve
from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.study import Group
from mentalbm.analysis.summary import ABSENT, PARTIAL, PARTIAL_BELOW, REVERSED, Summary
from mentalbm.analysis.verdicts import FEWEST_NETWORKS
from mentalbm.arrays import Array
from mentalbm.lab.charts import Axis, Panel, Series, numbers, percent_axis, r_axis
from mentalbm.model.codes import BUILT_IN_CODES
from mentalbm.model.settings import Settings, resolve

INTERVALS = "Brackets, bands and whiskers are 95% intervals over networks."
PARTIAL_NOTE = (
    f"A {PARTIAL} (under {PARTIAL_BELOW:.0%} right; hollow marks) was never fully learnt, so its "
    "other figures are no fair test of the code."
)
CANNOT_TELL = "can't tell"
GRADES = (
    "A size effect is strong if the interval of r lies above 0.5, weak if above 0.2, reversed if "
    f"below -0.2, and else absent. With fewer than {FEWEST_NETWORKS} networks it is not graded."
)
NO_EFFECT = (ABSENT, REVERSED)
OWN_CONSTANTS = "These models have constants of their own; your settings do not change them."
RIGHT_AXIS = percent_axis("Facts right")
SIZE_R_AXIS = r_axis("Size effect (r of steps with the sum)")
SHORT_SIZE_R_AXIS = r_axis("Size effect (r)")  # for a narrow panel


def over_networks(values: Array) -> Estimate:
    """The mean of `values` (networks,), with its interval."""
    return stats.estimate(lambda means: means[..., 0], np.asarray(values, float)[:, None])


def percent_of(hits: Array, among: Array | bool = True) -> Estimate:
    """The mean percentage of `hits` (networks, facts), over the facts marked in `among`."""
    return over_networks(100 * stats.mean(np.where(among, hits, np.nan)))


def percent_text(estimate: Estimate, interval: bool = False) -> str:
    """For an estimate that is already in percent."""
    text = stats.percent(estimate.value / 100)
    if not interval or math.isnan(estimate.low):
        return text
    return f"{text} [{estimate.low:.0f}, {estimate.high:.0f}]"


def decimal(value: float, digits: int = 1) -> str:
    return "n/a" if math.isnan(value) else f"{value:z.{digits}f}"


def is_partial(right: Estimate) -> bool:
    return right.value < 100 * PARTIAL_BELOW


def warning(partial: bool) -> str:
    """For a table's last column."""
    return PARTIAL if partial else ""


def title_of(code: str) -> str:
    """A drawn code's title is its name."""
    return BUILT_IN_CODES[code].title if code in BUILT_IN_CODES else code


def code_axis(codes: Iterable[str]) -> Axis:
    return Axis("Code", categories=tuple(map(title_of, codes)))


def code_bars(
    title: str, values: Mapping[str, Estimate], y: Axis, partial: Container[str] = ()
) -> Panel:
    """A bar for each code, in its own colour."""
    series = tuple(
        Series.of(title_of(code), [value], [place], code, [code in partial])
        for place, (code, value) in enumerate(values.items())
    )
    return Panel("bars", title, code_axis(values), y, series)


def curve_series(
    label: str, times: Times, partial: bool = False, code: str | None = None
) -> Series:
    """Reaction time by the sum of the operands."""
    curve = size_curve(times)
    x, y, low, high = map(numbers, (curve.sizes, curve.means, curve.low, curve.high))
    return Series(label, x, y, low, high, code, (partial,) * len(x))


def grade(summary: Summary) -> str:
    """The size effect in a word, as `GRADES` explains."""
    if summary.networks < FEWEST_NETWORKS or math.isnan(summary.size_r.low):
        return CANNOT_TELL
    return summary.size_word


def size_r_text(summary: Summary) -> str:
    """For a sentence: "+0.42", or "+0.42 (partial table)"."""
    return stats.signed(summary.size_r.value) + (f" ({PARTIAL})" if summary.partial else "")


def tutoring_caveat(groups: Iterable[Group]) -> str:
    """Tutoring is a confound, so it is never left unsaid."""
    codes = dict.fromkeys(group.code for group in groups if group.tutored_epochs.any())
    if not codes:
        return ""
    return f"After reading the table, {listing(codes)} networks were also tutored."


def reading_only(settings: Settings) -> list[str]:
    """A note for an experiment that turns the tutor off, if the preset has one."""
    note = "The tutor is off, so this is a test of what reading the table does."
    return [note] if resolve(settings.preset).tutor_epochs else []


def listing(items: Iterable[str]) -> str:
    """ "a, b and c"."""
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last
