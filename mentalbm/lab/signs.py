"""The signs of human arithmetic: each measured in people and in networks, and judged by a rule.

The rules and their limits are ours; docs/lab.md lists them. A figure is judged as it is written,
so that a mark never seems to contradict it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import Times
from mentalbm.analysis.statistics import percent, signed
from mentalbm.analysis.study import Group
from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.arrays import Array
from mentalbm.human.builtin import COURSE, builtin_table, course_by_split
from mentalbm.lab.charts import Axis, Kind, Panel, Series, numbers
from mentalbm.lab.trials import Trials
from mentalbm.model.task import FIRST

SUBTRACTERS = "subtraction_children"
LEAST_R = 0.3
LEAST_SKEW = 0.3
LEAST_TIE_GAIN = 0.05
FURTHEST = 4  # people saw misses up to this size

_SUM = Axis("Sum", short="sum")
_MS, _STEPS = Axis("Time (ms)", short="ms"), Axis("Time (steps)", short="steps")
_RULE_R = f"r is at least {LEAST_R}"


@dataclass(frozen=True)
class Sign:
    people: Panel
    network: Panel
    present: bool  # in the network, by the rule
    rule: str
    caveat: str = ""


def _series(label: str, x: Array, y: Array, muted: bool = False) -> Series:
    return Series(label, numbers(x), numbers(y), muted=muted)


def _panel(kind: Kind, x: Axis, y: Axis, note: str, *series: Series) -> Panel:
    return Panel(kind, "", x, y, series, note=note)


def _trend(x: Array, y: Array, across: Axis, up: Axis) -> tuple[Panel, float]:
    """The mean of y (problems,) at each x, and their r over the problems."""
    r = round(float(stats.pearson(x, y)), 2)
    return _panel("lines", across, up, f"r {signed(r)}", _series("", *stats.by_level(x, y))), r


def _columns(label: str, heights: dict[str, float], y: Axis, note: str) -> Panel:
    series = _series("", np.arange(len(heights)), np.array([*heights.values()]))
    return _panel("columns", Axis(label, categories=tuple(heights)), y, note, series)


def _adults() -> Times:
    return Times.of_people(builtin_table(COURSE))


def _also(panel: Panel, detail: str) -> Panel:
    return replace(panel, detail=detail)


def slower_with_size(group: Group, trials: Trials) -> Sign:
    def trend(times: Times, y: Axis) -> tuple[Panel, float]:
        panel, r = _trend(times.sizes(), times.means, _SUM, y)
        return _also(panel, f"{signed(times.without_ties().size_r().value)} without ties"), r

    network, r = trend(trials.times, _STEPS)
    return Sign(trend(_adults(), _MS)[0], network, r >= LEAST_R, _RULE_R)


def more_errors_with_size(group: Group, trials: Trials) -> Sign:
    def trend(sums: Array, wrong: Array) -> tuple[Panel, float]:
        panel, r = _trend(sums, 100 * wrong, _SUM, Axis("Wrong (%)", unit="percent", short="%"))
        return _also(panel, f"{wrong.mean():.1%} wrong"), r

    people, _ = trend(_adults().sizes(), builtin_table(COURSE).error_rate)
    network, r = trend(trials.task.sums, trials.wrong.mean(axis=(0, 1)))
    return Sign(people, network, r >= LEAST_R, _RULE_R)


def near_misses(group: Group, trials: Trials) -> Sign:
    false = course_by_split()[1:]
    accepted = {str(row["split"]): 100 * row["error_rate"] for row in false}
    nearest, *_, furthest = accepted.values()
    note = f"{nearest:.2f}% accepted"
    people = _columns("Off by", accepted, Axis("Accepted (%)", unit="percent", short="%"), note)

    people = _also(people, f"if off by 1, and {furthest:.2f}% if off by {FURTHEST}")
    misses = trials.misses.clip(max=FURTHEST)
    shares = [float(stats.mean(misses == size)) for size in range(1, FURTHEST + 1)]
    names = [*map(str, range(1, FURTHEST)), f"{FURTHEST}+"]
    heights = {name: 100 * share for name, share in zip(names, shares, strict=True)}
    note = f"{percent(shares[0])} off by 1"
    y = Axis("Errors (%)", (0, 100), unit="percent", short="%")
    network = _columns("Off by", heights, y, note if len(misses) else "no wrong answers")
    network = _also(network, f"of {len(misses):,} wrong answers" if len(misses) else "")
    return Sign(people, network, shares[0] > 0.5, "most wrong answers are off by 1")


def long_slow_tail(group: Group, trials: Trials) -> Sign:
    def tails(quantiles: Array, unit: str, note: str) -> Panel:
        fast, slow = np.diff(quantiles)
        y = Axis(f"From the median ({unit})", short=unit)
        return _columns("Tenth of trials", {"fast": fast, "slow": slow}, y, note)

    true = course_by_split()[0]
    theirs = np.array([true[f"rt_q{level}_ms"] for level in (10, 50, 90)])
    people = tails(theirs, "ms", "{:,.0f}, {:,.0f}, {:,.0f}".format(*theirs))
    people = _also(people, "ms at 10, 50 and 90% of all trials")
    steps = trials.steps.transpose(0, 2, 1)[~np.isnan(trials.times.rows)]  # (facts, trials)
    ours = np.full(3, np.nan)
    if len(steps):
        ours = np.nanquantile(steps, [0.1, 0.5, 0.9], axis=1).mean(axis=1)
    skew = round(float(stats.mean(trials.skew().ravel())), 1)
    pooled = round(float(stats.mean(trials.pooled_skew())), 1)
    network = tails(ours, "steps", f"skew {signed(skew, 1)}")
    network = _also(network, f"within a fact, and {signed(pooled, 1)} over all facts")
    rule = f"a fact's skew averages {LEAST_SKEW} or more"
    # People's quantiles pool the facts, so the network must not pass on an easier test unremarked.
    caveat = "within a fact only, unlike people's figures" * (pooled < LEAST_SKEW <= skew)
    return Sign(people, network, skew >= LEAST_SKEW, rule, caveat)


def slower_facts_vary_more(group: Group, trials: Trials) -> Sign:
    means, spreads = trials.times.means, stats.mean(trials.spread(), axis=0)
    r = round(float(stats.pearson(means, spreads)), 2)
    axes = Axis("Mean (steps)", short="mean"), Axis("SD (steps)", short="steps")
    network = _panel("scatter", *axes, f"r {signed(r)}", _series("", means, spreads))
    people = _panel("scatter", Axis("Mean (ms)"), Axis("SD (ms)"), "no data")
    people = _also(people, "it needs a class's own trials")
    return Sign(people, _also(network, "of SD with mean"), r >= LEAST_R, _RULE_R)


def faster_ties(group: Group, trials: Trials) -> Sign:
    def compared(times: Times, y: Axis) -> tuple[Panel, float]:
        ties, rest = (float(stats.mean(t.means)) for t in (times.ties(), times.without_ties()))
        gain = round(1 - ties / rest, 2)
        note = f"{abs(gain):.0%} {'faster' if gain >= 0 else 'slower'}"
        heights = {"ties": ties, "rest": rest}
        return _columns("Problems", heights, y, "n/a" if math.isnan(gain) else note), gain

    network, gain = compared(group.times, _STEPS)
    rule = f"ties are at least {LEAST_TIE_GAIN:.0%} faster"
    return Sign(compared(_adults(), _MS)[0], network, gain >= LEAST_TIE_GAIN, rule)


def flat_ties(group: Group, trials: Trials) -> Sign:
    def compared(times: Times, y: Axis, digits: int) -> tuple[Panel, float, float]:
        ties, rest = times.ties(), times.without_ties()
        slopes = ties.slope().value, rest.slope().value
        note = " against ".join(signed(each, digits) for each in slopes)
        detail = f"{y.short} a unit: ties, and the dashed rest"
        lines = (
            _series(label, *stats.by_level(each.sizes(), each.means), muted=each is rest)
            for label, each in (("Ties", ties), ("The rest", rest))
        )
        return _also(_panel("lines", _SUM, y, note, *lines), detail), *slopes

    network, ties, rest = compared(group.times, _STEPS, 2)
    present = group.times.without_ties().size_r().value >= LEAST_R and abs(ties) < rest / 2
    rule = f"the rest slow down ({_RULE_R}), and ties change under half as fast"
    return Sign(compared(_adults(), _MS, 0)[0], network, present, rule)


def slower_with_difference(group: Group, trials: Trials) -> Sign:
    children, across = builtin_table(SUBTRACTERS), Axis("Difference", short="difference")
    people, _ = _trend(np.subtract(*children.operands.T), children.rt_ms, across, _MS)
    # With the sum and the second operand given, the open first operand is their difference.
    recalls = [each.network.recall(FIRST) for each in group.outcomes]
    times = stats.mean(np.array([each.times for each in recalls]), axis=0)
    network, r = _trend(group.task.facts[:, FIRST], times, across, _STEPS)
    right = float(np.mean([each.accuracy for each in recalls]))
    return Sign(
        _also(people, "children"),
        _also(network, f"{percent(right)} right"),
        r >= LEAST_R and right >= PARTIAL_BELOW,
        f"{_RULE_R}, with {PARTIAL_BELOW:.0%} right",
    )


SIZE, ERRORS = "Time rises with the sum", "Errors rise with the sum"
TIES, FLAT_TIES = "Ties are faster", "Ties hardly slow with size"
# Each takes the networks without noise, and their trials with it.
SIGNS: dict[str, Callable[[Group, Trials], Sign]] = {
    SIZE: slower_with_size,
    ERRORS: more_errors_with_size,
    "Errors are near misses": near_misses,
    "Times have a long slow tail": long_slow_tail,
    "Slower facts vary more": slower_facts_vary_more,
    TIES: faster_ties,
    FLAT_TIES: flat_ties,
    "Subtraction slows with the difference": slower_with_difference,
}
