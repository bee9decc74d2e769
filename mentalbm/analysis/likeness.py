"""What people and networks have in common. Each trait is measured alike for both.

A trait's estimate is above 0 where it goes the way that it usually does in people.
"""

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import Times, size_curve
from mentalbm.analysis.effects import FEWEST_TIES, effects
from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.verification import Performance, SameTest
from mentalbm.arrays import Array
from mentalbm.human.table import HumanTable
from mentalbm.model.operations import OPERATIONS

SIZE, TIES, COST, FOOLED, FAR = "size", "ties", "cost", "fooled", "far"
Traits = dict[str, Estimate]
_NEAR = 2  # a near miss is off by this much at most
_HARD_FROM = 2 / 3  # the slowest third


def performance_of(table: HumanTable) -> Performance:
    """Its true equations, then its false ones: averaged within each person, then over them."""
    trials, false = table.false_trials, table.false_trials.equations.copy()
    if table.pooled:
        false[:, :2].sort(axis=1)
    own, (rt_ms, accepted) = _means_by(
        np.column_stack([false, trials.person]), [trials.rt_ms, trials.accepted]
    )
    false, (rt_ms, accepted) = _means_by(own[:, :3], [rt_ms, accepted])
    operands, times, errors = _true_side(table)
    true = np.column_stack([operands, OPERATIONS[table.operation].result(*operands.T)])
    equations, times = np.vstack([true, false]), np.append(times, rt_ms)
    return Performance(table.operation, equations, times, np.append(errors, accepted))


def _true_side(table: HumanTable) -> tuple[Array, Array, Array]:
    """Operands, times and error rates. Only a roster has the problems that all got wrong."""
    if not (roster := table.roster):
        return table.operands, table.rt_ms, table.error_rate
    _, judged, errors = roster.tallies[roster.counted].sum(axis=0)
    times = stats.mean(roster.times[roster.counted], axis=0)
    taken = (judged > 0) | ~np.isnan(times)
    return roster.operands[taken], times[taken], stats.ratio(errors, judged)[taken]


def _means_by(keys: Array, columns: list[Array]) -> tuple[Array, list[Array]]:
    """The distinct rows of `keys`, and each column's mean for each, passing over NaN."""
    distinct, place = np.unique(keys, axis=0, return_inverse=True)
    place = place.ravel()
    return distinct, [
        stats.ratio(np.bincount(place, np.nan_to_num(x)), np.bincount(place, ~np.isnan(x)))
        for x in columns
    ]


def answering_traits(times: Times, predictor: str = "sum") -> Traits:
    """A tie is set against the curve of the rest, since a straight line may miss that curve."""
    rest, ties = times.without_ties(), times.ties()
    curve = size_curve(Times(rest.operands, rest.means[None]))
    known = ~np.isnan(curve.means)
    usual = np.full(len(ties.operands), np.nan)
    if known.any():
        usual = np.interp(ties.sizes(), curve.sizes[known], curve.means[known], np.nan, np.nan)
    return {SIZE: rest.size_r(predictor), TIES: _mean(usual - ties.means)}


def personal_traits(times: Times, predictor: str = "sum") -> Traits:
    """One person's are graded by the very intervals that they are shown, as on the test's page."""
    _, slope, tie = effects(times, predictor)
    return {SIZE: slope, TIES: Estimate(-tie.value, -tie.high, -tie.low)}


def judging_traits(performance: Performance) -> Traits:
    false = performance.splits > 0
    nearness, costs = -1.0 * performance.splits[false], performance.costs[false]
    accepted = float(stats.mean(performance.error_rate[false & (performance.splits <= _NEAR)]))
    return {
        SIZE: performance.problem_times(True).without_ties().size_r(),
        COST: _mean(costs),
        FOOLED: Estimate(accepted, accepted, accepted),  # it happened, or it did not
        FAR: stats.estimate_over_facts(stats.pearson, nearness, costs),
    }


def _mean(values: Array) -> Estimate:
    enough = np.isfinite(values).sum() >= FEWEST_TIES
    return stats.estimate_over_facts(stats.mean, values) if enough else Estimate(np.nan)


def hard_for_both(test: SameTest) -> Array:
    """The rows of the equations that each got wrong or had in its slowest third, hardest first."""

    def hardness(side: Performance) -> Array:
        effort = np.where(side.error_rate > 0.5, np.inf, side.times)
        known = np.sort(effort[~np.isnan(effort)])
        return np.where(np.isnan(effort), 0, known.searchsorted(effort)) / max(len(known), 1)

    both = np.minimum(hardness(test.people), hardness(test.networks))
    return np.argsort(-both, kind="stable")[: np.count_nonzero(both >= _HARD_FROM)]
