"""The signs of human arithmetic. Each is measured in the same way in people and in networks.

The rules and their limits are ours. A figure is judged as it is written, so that a mark never
seems to contradict it. The first line of a plot's note is that figure.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.statistics import percent, signed
from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.analysis.verification import SPLITS
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Plot, Series
from mentalbm.lab import judging
from mentalbm.lab.plots import SUM, categories
from mentalbm.lab.subjects import Subject

LEAST_R = 0.3
LEAST_TAIL = 1.5  # the slow tail's length, over the fast one's
LEAST_TIE_GAIN = 0.05
FEWEST_ERRORS = 10  # to say anything about errors
_RULE_R = f"r is at least {LEAST_R}"


class Evidence(NamedTuple):
    plot: Plot
    present: bool
    doubt: str = ""  # why the data cannot show it either way


def _no_data(doubt: str) -> Evidence:
    return Evidence(
        Plot("", Axis(""), Axis(""), note="no data", empty=doubt.capitalize()), False, doubt
    )


def _time(who: Subject, name: str = "Time") -> Axis:
    return Axis(f"{name} ({who.unit})")


def _trend(x: Array, y: Array, across: Axis, up: Axis, more: str) -> Evidence:
    """The mean of y (problems,) at each x, judged by their r over the problems."""
    r = round(float(stats.pearson(x, y)), 2)
    line = Series("Mean", *stats.by_level(x, y), marker="filled", in_legend=False)
    return Evidence(
        Plot("", across, up, [line], note=f"correlation {signed(r)}\n{more}"), r >= LEAST_R
    )


def _columns(label: str, names: Iterable[object], y: Sequence[float], up: Axis, note: str) -> Plot:
    bars = Series(label, np.arange(len(y)), np.array(y), line="none", bars="up", in_legend=False)
    return Plot("", categories(label, map(str, names)), up, [bars], note=note)


def slower_with_size(who: Subject) -> Evidence:
    without = f"{signed(who.times.without_ties().size_r().value)} without ties"
    return _trend(who.times.sizes(), who.times.means, SUM, _time(who), without)


def more_errors_with_size(who: Subject) -> Evidence:
    overall = f"{who.wrong.mean():.1%} wrong"
    found = _trend(who.times.sizes(), 100 * who.wrong, SUM, Axis("Wrong (%)"), overall)
    return found._replace(doubt="it makes too few errors" if who.errors < FEWEST_ERRORS else "")


def near_misses(who: Subject) -> Evidence:
    if who.judged is None:
        return _no_data("this model cannot judge equations")
    shares = judging.percent_accepted(who.judged)
    near, far = ("n/a" if math.isnan(shares[end]) else f"{shares[end]}%" for end in (0, -1))
    note = f"{near} accept a miss of 1\n{far} accept one of {SPLITS[-1]}"
    plot = _columns("Off by", SPLITS, shares, Axis("Accepted (%)"), note)
    doubt = "" if any(shares) else "it is never fooled"
    return Evidence(plot, judging.fooled_by_near_misses(who.judged), doubt)


def faster_on_far_misses(who: Subject) -> Evidence:
    if who.judged is None:
        return _no_data("this model cannot judge equations")
    costs = who.judged.cost().tolist()
    near, far = (signed(costs[end], 0 if who.unit == "ms" else 1) for end in (0, -1))
    note = f"{near} {who.unit} near, {far} far\nover the same problem shown true"
    plot = _columns("Off by", SPLITS, costs, _time(who, "Extra time"), note)
    return Evidence(plot, judging.rejects_far_misses_faster(who.judged))


def long_slow_tail(who: Subject) -> Evidence:
    """People's figures pool the trials of all facts, so the network's do too."""
    fast, slow = np.diff(who.quantiles)
    ratio = round(float(stats.ratio(slow, fast)), 1)
    note = "no fast tail\n" if math.isnan(ratio) else f"{ratio} times the fast tail\n"
    if who.spread is None:
        note += "{:,.0f}, {:,.0f}, {:,.0f} ms at 10, 50, 90%".format(*who.quantiles)
    else:
        note += f"skew within a fact {signed(who.skew, 1)}"
    up = _time(who, "From the median")
    plot = _columns("Tenth of trials", ("fastest", "slowest"), (fast, slow), up, note)
    return Evidence(plot, ratio >= LEAST_TAIL)


def slower_facts_vary_more(who: Subject) -> Evidence:
    if who.spread is None:
        return _no_data("our tables of people hold only means")
    r = round(float(stats.pearson(who.times.means, who.spread)), 2)
    facts = Series(
        "Facts", who.times.means, who.spread, line="none", marker="filled", in_legend=False
    )
    axes = _time(who, "Mean time"), Axis("Spread (SD, steps)")
    return Evidence(Plot("", *axes, [facts], note=f"correlation {signed(r)}"), r >= LEAST_R)


def faster_ties(who: Subject) -> Evidence:
    """Each tie is set against problems of its own sum, or mere size could pass for the sign."""
    ties, rest = who.quiet_times.ties(), who.quiet_times.without_ties()
    same_sum = ties.sizes()[:, None] == rest.sizes()
    pairs = np.array([ties.means, stats.mean(np.where(same_sum, rest.means, np.nan))])
    tie, other = stats.mean(pairs[:, ~np.isnan(pairs).any(axis=0)]).tolist()
    gain = round(1 - tie / other, 2)
    note = f"{percent(abs(gain))} {'slower' if gain < 0 else 'faster'}\nat the same sums"
    plot = _columns("Problems", ("ties", "others"), (tie, other), _time(who), note)
    return Evidence(plot, gain >= LEAST_TIE_GAIN)


def flat_ties(who: Subject) -> Evidence:
    ties, rest = who.quiet_times.ties(), who.quiet_times.without_ties()
    slopes = ties.slope().value, rest.slope().value
    said = (signed(slope, 0 if who.unit == "ms" else 2) for slope in slopes)
    note = "ties {}, others {}\ntime for each unit of the sum".format(*said)
    lines = [
        Series("Ties", *stats.by_level(ties.sizes(), ties.means), marker="filled"),
        Series("Others", *stats.by_level(rest.sizes(), rest.means), line="dashed"),
    ]
    present = rest.size_r().value >= LEAST_R and abs(slopes[0]) < slopes[1] / 2
    return Evidence(Plot("", SUM, _time(who), lines, note=note), present)


def slower_with_difference(who: Subject) -> Evidence:
    right = who.subtracts_right
    more = "children" if math.isnan(right) else f"{percent(right)} right"
    found = _trend(*who.subtraction, Axis("Difference", whole=True), _time(who), more)
    return found._replace(present=found.present and right >= PARTIAL_BELOW)


SIZE, ERRORS = "Time rises with the sum", "Errors rise with the sum"
NEAR, FAR = "Errors are near misses", "Far misses are rejected faster"
TIES, FLAT_TIES = "Ties are faster", "Ties hardly slow with size"
# How each is measured, and its rule in words.
SIGNS: dict[str, tuple[Callable[[Subject], Evidence], str]] = {
    SIZE: (slower_with_size, _RULE_R),
    ERRORS: (more_errors_with_size, _RULE_R),
    NEAR: (near_misses, judging.NEAR_RULE),
    FAR: (faster_on_far_misses, judging.COST_RULE),
    "Times have a long slow tail": (
        long_slow_tail,
        f"over all facts, the slow tail is at least {LEAST_TAIL} times the fast one",
    ),
    "Slower facts vary more": (slower_facts_vary_more, _RULE_R),
    TIES: (faster_ties, f"ties are at least {LEAST_TIE_GAIN:.0%} faster than others of their sum"),
    FLAT_TIES: (flat_ties, f"the rest slow down ({_RULE_R}), and ties change under half as fast"),
    "Subtraction slows with the difference": (
        slower_with_difference,
        f"{_RULE_R}, with {PARTIAL_BELOW:.0%} right",
    ),
}
