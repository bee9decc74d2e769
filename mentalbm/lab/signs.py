"""The signs of human arithmetic: each measured in people and in networks, and judged by a rule.

The rules and their limits are ours. A figure is judged as it is written, so that a mark never
seems to contradict it. The first line of a plot's note is that figure.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import Times
from mentalbm.analysis.statistics import percent, signed
from mentalbm.analysis.study import CodeGroup
from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.analysis.verification import SPLITS, Performance
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Plot, Series
from mentalbm.human.builtin import COURSE, builtin_table, course_by_split
from mentalbm.lab import judging
from mentalbm.lab.plots import MILLISECONDS, STEPS, SUM, categories
from mentalbm.lab.trials import NoisyTrials
from mentalbm.model.task import FIRST

SUBTRACTERS = "subtraction_children"
LEAST_R = 0.3
LEAST_TAIL = 1.5  # the slow tail's length, over the fast one's
LEAST_TIE_GAIN = 0.05
FEWEST_ERRORS = 10  # to say anything about errors
_RULE_R = f"r is at least {LEAST_R}"


@dataclass(frozen=True)
class Sign:
    people: Plot
    network: Plot
    present: bool  # in the network, by the rule
    rule: str
    doubt: str = ""  # why the data cannot show it either way


def _trend(x: Array, y: Array, across: Axis, up: Axis, more: str) -> tuple[Plot, float]:
    """The mean of y (problems,) at each x, and their r over the problems."""
    r = round(float(stats.pearson(x, y)), 2)
    line = Series("Mean", *stats.by_level(x, y), marker="filled", in_legend=False)
    return Plot("", across, up, [line], note=f"correlation {signed(r)}\n{more}"), r


def _columns(label: str, heights: dict[str, float], up: Axis, note: str) -> Plot:
    x, y = np.arange(len(heights)), np.array([*heights.values()])
    bars = Series(label, x, y, line="none", bars="up", in_legend=False)
    return Plot("", categories(label, heights), up, [bars], note=note)


def _adults() -> Times:
    return Times.of_people(builtin_table(COURSE))


def _as_adults_saw(times: Times) -> Times:
    """Only the problems that the adults were given, in either order."""
    return times.shared_with(np.vstack([_adults().operands, _adults().operands[:, ::-1]]))


def slower_with_size(group: CodeGroup, trials: NoisyTrials) -> Sign:
    def trend(times: Times, up: Axis) -> tuple[Plot, float]:
        without = f"{signed(times.without_ties().size_r().value)} without ties"
        return _trend(times.sizes(), times.means, SUM, up, without)

    network, r = trend(trials.times, STEPS)
    return Sign(trend(_adults(), MILLISECONDS)[0], network, r >= LEAST_R, _RULE_R)


def more_errors_with_size(group: CodeGroup, trials: NoisyTrials) -> Sign:
    def trend(sums: Array, wrong: Array) -> tuple[Plot, float]:
        return _trend(sums, 100 * wrong, SUM, Axis("Wrong (%)"), f"{wrong.mean():.1%} wrong")

    people, _ = trend(_adults().sizes(), builtin_table(COURSE).error_rate)
    network, r = trend(trials.task.sums, trials.wrong.mean(axis=(0, 1)))
    doubt = "it makes too few errors" if trials.wrong.sum() < FEWEST_ERRORS else ""
    return Sign(people, network, r >= LEAST_R, _RULE_R, doubt)


def _of_judging(
    trials: NoisyTrials,
    draw: Callable[[Performance, str], Plot],
    has: Callable[[Performance], bool],
    rule: str,
) -> Sign:
    people = draw(judging.adults_judging(), "ms")
    if trials.judged is None:
        doubt = "this model cannot judge equations"
        network = Plot("", people.x, Axis("No data"), note="no data", empty=doubt.capitalize())
        return Sign(people, network, False, rule, doubt)
    return Sign(people, draw(trials.judged, "steps"), has(trials.judged), rule)


def _by_split(heights: list[float], up: Axis, note: str) -> Plot:
    return _columns("Off by", dict(zip(map(str, SPLITS), heights, strict=True)), up, note)


def near_misses(group: CodeGroup, trials: NoisyTrials) -> Sign:
    def accepted(judged: Performance, unit: str) -> Plot:
        shares = judging.percent_accepted(judged)
        near, far = ("n/a" if math.isnan(shares[end]) else f"{shares[end]}%" for end in (0, -1))
        note = f"{near} accept a miss of 1\n{far} accept one of {SPLITS[-1]}"
        return _by_split(shares, Axis("Accepted (%)"), note)

    sign = _of_judging(trials, accepted, judging.fooled_by_near_misses, judging.NEAR_RULE)
    if trials.judged and not any(judging.percent_accepted(trials.judged)):
        return replace(sign, doubt="it is never fooled")
    return sign


def faster_on_far_misses(group: CodeGroup, trials: NoisyTrials) -> Sign:
    def costs(judged: Performance, unit: str) -> Plot:
        heights = judged.cost().tolist()
        near, far = (signed(heights[end], 0 if unit == "ms" else 1) for end in (0, -1))
        note = f"{near} {unit} near, {far} far\nover the same problem shown true"
        return _by_split(heights, Axis(f"Extra time ({unit})"), note)

    return _of_judging(trials, costs, judging.rejects_far_misses_faster, judging.COST_RULE)


def long_slow_tail(group: CodeGroup, trials: NoisyTrials) -> Sign:
    """People's figures pool the trials of all facts, so the network's do too."""

    def tails(quantiles: Array, unit: str, more: str) -> tuple[Plot, float]:
        fast, slow = np.diff(quantiles)
        ratio = round(float(stats.ratio(slow, fast)), 1)
        length = "no fast tail" if math.isnan(ratio) else f"{ratio} times the fast tail"
        up = Axis(f"From the median ({unit})")
        heights = {"fastest": fast, "slowest": slow}
        return _columns("Tenth of trials", heights, up, f"{length}\n{more}"), ratio

    theirs = np.array([course_by_split()[0][f"rt_q{level}_ms"] for level in (10, 50, 90)])
    people, _ = tails(theirs, "ms", "{:,.0f}, {:,.0f}, {:,.0f} ms at 10, 50, 90%".format(*theirs))
    steps = _as_adults_saw(Times(trials.task.operands, np.concatenate(trials.steps))).rows
    steps = steps[~np.isnan(steps)]
    ours = np.quantile(steps, [0.1, 0.5, 0.9]) if len(steps) else np.full(3, np.nan)
    skew = signed(float(stats.mean(trials.skew().ravel())), 1)
    network, ratio = tails(ours, "steps", f"skew within a fact {skew}")
    rule = f"over all facts, the slow tail is at least {LEAST_TAIL} times the fast one"
    return Sign(people, network, ratio >= LEAST_TAIL, rule)


def slower_facts_vary_more(group: CodeGroup, trials: NoisyTrials) -> Sign:
    means, spreads = trials.times.means, stats.mean(trials.spread(), axis=0)
    r = round(float(stats.pearson(means, spreads)), 2)
    points = Series("Facts", means, spreads, line="none", marker="filled", in_legend=False)
    axes = Axis("Mean time (steps)"), Axis("Spread (SD, steps)")
    network = Plot("", *axes, [points], note=f"correlation {signed(r)}")
    doubt = "our tables of people hold only means"
    people = Plot("", Axis("Mean time"), Axis("Spread"), note="no data", empty=doubt.capitalize())
    return Sign(people, network, r >= LEAST_R, _RULE_R, doubt)


def faster_ties(group: CodeGroup, trials: NoisyTrials) -> Sign:
    """Each tie is set against problems of its own sum, or mere size could pass for the sign."""

    def compared(times: Times, up: Axis) -> tuple[Plot, float]:
        ties, rest = times.ties(), times.without_ties()
        same_sum = ties.sizes()[:, None] == rest.sizes()
        pairs = np.array([ties.means, stats.mean(np.where(same_sum, rest.means, np.nan))])
        tie, other = stats.mean(pairs[:, ~np.isnan(pairs).any(axis=0)]).tolist()
        gain = round(1 - tie / other, 2)
        note = f"{percent(abs(gain))} {'slower' if gain < 0 else 'faster'}\nat the same sums"
        return _columns("Problems", {"ties": tie, "others": other}, up, note), gain

    network, gain = compared(_as_adults_saw(group.times), STEPS)
    rule = f"ties are at least {LEAST_TIE_GAIN:.0%} faster than other problems of the same sum"
    return Sign(compared(_adults(), MILLISECONDS)[0], network, gain >= LEAST_TIE_GAIN, rule)


def flat_ties(group: CodeGroup, trials: NoisyTrials) -> Sign:
    def compared(times: Times, up: Axis, digits: int) -> tuple[Plot, float, float]:
        ties, rest = times.ties(), times.without_ties()
        slopes = ties.slope().value, rest.slope().value
        note = "ties {}, others {}".format(*(signed(slope, digits) for slope in slopes))
        lines = [
            Series("Ties", *stats.by_level(ties.sizes(), ties.means), marker="filled"),
            Series("Others", *stats.by_level(rest.sizes(), rest.means), line="dashed"),
        ]
        return Plot("", SUM, up, lines, note=f"{note}\ntime for each unit of the sum"), *slopes

    times = _as_adults_saw(group.times)
    network, ties, rest = compared(times, STEPS, 2)
    present = times.without_ties().size_r().value >= LEAST_R and abs(ties) < rest / 2
    rule = f"the rest slow down ({_RULE_R}), and ties change under half as fast"
    return Sign(compared(_adults(), MILLISECONDS, 0)[0], network, present, rule)


def slower_with_difference(group: CodeGroup, trials: NoisyTrials) -> Sign:
    children, across = builtin_table(SUBTRACTERS), replace(SUM, label="Difference")
    differences = np.subtract(*children.operands.T)
    people, _ = _trend(differences, children.rt_ms, across, MILLISECONDS, "children")
    # With the sum and the second operand given, the open first operand is their difference.
    recalls = [outcome.network.recall(FIRST) for outcome in group.outcomes]
    times = stats.mean(np.array([recall.times for recall in recalls]), axis=0)
    right = float(np.mean([recall.accuracy for recall in recalls]))
    network, r = _trend(group.task.facts[:, FIRST], times, across, STEPS, f"{percent(right)} right")
    rule = f"{_RULE_R}, with {PARTIAL_BELOW:.0%} right"
    return Sign(people, network, r >= LEAST_R and right >= PARTIAL_BELOW, rule)


SIZE, ERRORS = "Time rises with the sum", "Errors rise with the sum"
NEAR, FAR = "Errors are near misses", "Far misses are rejected faster"
TIES, FLAT_TIES = "Ties are faster", "Ties hardly slow with size"
# Each takes the networks without noise, and their trials with it.
SIGNS: dict[str, Callable[[CodeGroup, NoisyTrials], Sign]] = {
    SIZE: slower_with_size,
    ERRORS: more_errors_with_size,
    NEAR: near_misses,
    FAR: faster_on_far_misses,
    "Times have a long slow tail": long_slow_tail,
    "Slower facts vary more": slower_facts_vary_more,
    TIES: faster_ties,
    FLAT_TIES: flat_ties,
    "Subtraction slows with the difference": slower_with_difference,
}
