"""Reaction time against problem size, computed the same way for networks and for people."""

from dataclasses import dataclass, replace

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.statistics import Estimate
from mentalbm.arrays import Array
from mentalbm.human.table import HumanTable
from mentalbm.model.task import PREDICTORS

# Past these, a curve or its band would need gigabytes.
MOST_PROBLEMS = 10_000
MOST_RESAMPLED = 5_000  # people


@dataclass(frozen=True, eq=False)
class Times:
    """Reaction times of several networks or people; NaN where one has none."""

    operands: Array  # (problems, 2)
    rows: Array  # (networks or people, problems)

    @staticmethod
    def of_people(table: HumanTable) -> "Times":
        """A row for each person; one of means if they are unknown, or too many to resample."""
        if table.by_person is None or len(table.by_person) > MOST_RESAMPLED:
            return Times(table.terms, table.rt_ms[None])
        return Times(table.terms, table.by_person)

    @property
    def means(self) -> Array:
        """(problems,), over the networks or people."""
        return stats.mean(self.rows, axis=0)

    def sizes(self, predictor: str = "sum") -> Array:
        """(problems,), by one of the PREDICTORS."""
        return PREDICTORS[predictor](*self.operands.T)

    def rows_by_size(self, predictor: str = "sum") -> tuple[Array, Array]:
        """The distinct sizes, and each row's mean time at each: (networks or people, sizes)."""
        return stats.by_level(self.sizes(predictor), self.rows)

    def only(self, which: Array) -> "Times":
        return Times(self.operands[which], self.rows[:, which])

    def shared_with(self, operands: Array) -> "Times":
        """Only the problems that are also among these (problems, 2)."""
        return self.only((self.operands[:, None] == operands).all(axis=2).any(axis=1))

    def without_ties(self, leave_out: bool = True) -> "Times":
        return self.only(~stats.is_tie(self.operands)) if leave_out else self

    def ties(self) -> "Times":
        return self.only(stats.is_tie(self.operands))

    def z_scores(self) -> "Times":
        """Rescaled so that the problems' means have mean 0 and standard deviation 1."""
        centre = stats.mean(self.means)
        spread = np.sqrt(stats.mean((self.means - centre) ** 2))
        return replace(self, rows=stats.ratio(self.rows - centre, spread))

    def size_r(self, predictor: str = "sum") -> Estimate:
        return stats.correlation(self.sizes(predictor), self.rows)

    def slope(self, predictor: str = "sum") -> Estimate:
        return stats.estimate(lambda y: stats.slope(self.sizes(predictor), y), self.rows)

    def tie_effect(self) -> Estimate:
        return stats.estimate(lambda y: stats.tie_effect(self.operands, y), self.rows)


@dataclass(frozen=True, eq=False)
class Curve:
    """Mean time against problem size. Every array is (sizes,)."""

    sizes: Array
    means: Array  # over the problems of each size
    low: Array  # the 95% band over networks or people; NaN with only one
    high: Array
    fit: Array  # the least-squares line through the single problems, as far as they go


def size_curve(times: Times, predictor: str = "sum") -> Curve:
    x = times.sizes(predictor)
    sizes = np.unique(x)
    means, low, high = stats.band(lambda y: stats.by_level(x, y)[1], times.rows)
    known = sizes[~np.isnan(means)].astype(float)
    within = (sizes >= known.min(initial=np.inf)) & (sizes <= known.max(initial=0))
    fit = np.where(within, stats.fitted(x, times.means, sizes), np.nan)
    return Curve(sizes, means, low, high, fit)


@dataclass(frozen=True, eq=False)
class Match:
    """A model beside people, on the problems that both have."""

    model: Times
    people: Array  # (problems,) milliseconds

    @property
    def n(self) -> int:
        """How many problems have a time from both."""
        return int((~np.isnan(self.model.means + self.people)).sum())

    def r(self) -> Estimate:
        return stats.correlation(self.people, self.model.rows)

    def lead_over(self, rival: "Match") -> Estimate:
        """This r minus that of a rival on the same table. Both get each resample of the facts."""

        def lead(people: Array, ours: Array, theirs: Array) -> Array:
            return stats.pearson(people, ours) - stats.pearson(people, theirs)

        return stats.estimate_over_facts(lead, self.people, self.model.means, rival.model.means)

    def fitted_line(self) -> tuple[Array, Array]:
        """Its two ends: people's fastest and slowest times, and the model's fitted times there."""
        ends = np.array([end(self.people) for end in (np.nanmin, np.nanmax) if self.n])
        return ends, stats.fitted(self.people, self.model.means, ends)


def match_people(model: Times, table: HumanTable, leave_out_ties: bool = False) -> Match:
    """Line a model's times up with a table, pooling 7 + 8 with 8 + 7 if the table does."""
    operands = np.sort(model.operands, axis=1) if table.pooled else model.operands
    same = (operands[:, None] == table.operands).all(axis=2)  # (model's, people's problems)
    shared = same.any(axis=0) & ~(stats.is_tie(table.operands) & leave_out_ties)
    rows = stats.mean(np.where(same[:, shared], model.rows[..., None], np.nan), axis=1)
    return Match(Times(table.operands[shared], rows), table.rt_ms[shared])


def larger_is_slower(times: Times) -> tuple[float, float]:
    """Of all pairs with different sums: the share with the larger slower, and the share level."""
    sizes, means = times.sizes(), times.means
    gaps = (means[:, None] - means)[sizes[:, None] > sizes]
    signs = np.sign(gaps)
    slower, level = (np.where(np.isnan(signs), np.nan, signs == sign) for sign in (1, 0))
    return float(stats.mean(slower)), float(stats.mean(level))
