"""Reaction time against problem size, computed the same way for networks and for people."""

from dataclasses import dataclass, replace

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.statistics import Estimate
from mentalbm.arrays import Array
from mentalbm.human.table import HumanTable


@dataclass(frozen=True, eq=False)
class Times:
    """Reaction times of several networks or people; NaN where one has none."""

    operands: Array  # (problems, 2)
    rows: Array  # (networks or people, problems)

    @staticmethod
    def of_people(table: HumanTable) -> "Times":
        rows = table.rt_ms[None] if table.by_person is None else table.by_person
        return Times(table.operands, rows)

    @property
    def means(self) -> Array:
        return stats.mean(self.rows, axis=0)

    def sizes(self, predictor: str = "sum") -> Array:
        return stats.PREDICTORS[predictor](*self.operands.T)

    def only(self, which: Array) -> "Times":
        return Times(self.operands[which], self.rows[:, which])

    def without_ties(self) -> "Times":
        return self.only(~stats.is_tie(self.operands))

    def ties(self) -> "Times":
        return self.only(stats.is_tie(self.operands))

    def z_scores(self) -> "Times":
        """Rescaled so that the problems' means have mean 0 and standard deviation 1."""
        centre = stats.mean(self.means)
        spread = np.sqrt(stats.mean((self.means - centre) ** 2))
        return replace(self, rows=stats.ratio(self.rows - centre, spread))

    def size_r(self, predictor: str = "sum") -> Estimate:
        return stats.estimate(lambda y: stats.pearson(self.sizes(predictor), y), self.rows)

    def slope(self, predictor: str = "sum") -> Estimate:
        return stats.estimate(lambda y: stats.slope(self.sizes(predictor), y), self.rows)

    def tie_effect(self) -> Estimate:
        return stats.estimate(lambda y: stats.tie_effect(self.operands, y), self.rows)


@dataclass(frozen=True, eq=False)
class Curve:
    sizes: Array
    means: Array  # over the problems of each size
    low: Array  # the 95% band over networks or people; NaN with only one
    high: Array
    fit: Array  # the least-squares line through the single problems, as far as they go


def size_curve(times: Times, predictor: str = "sum") -> Curve:
    x = times.sizes(predictor)
    sizes, means = stats.by_level(x, times.means)
    low, high = stats.interval(stats.by_level(x, stats.resampled_means(times.rows))[1])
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
        return int((~np.isnan(self.model.means + self.people)).sum())

    def r(self) -> Estimate:
        return stats.estimate(lambda y: stats.pearson(self.people, y), self.model.rows)


def match_people(model: Times, table: HumanTable, leave_out_ties: bool = False) -> Match:
    """Line a model's times up with a table, pooling 7 + 8 with 8 + 7 if the table does."""
    operands = np.sort(model.operands, axis=1) if table.pooled else model.operands
    same = (operands[:, None] == table.operands).all(axis=2)  # (model's, people's problems)
    shared = same.any(axis=0) & ~(stats.is_tie(table.operands) & leave_out_ties)
    rows = stats.mean(np.where(same[:, shared], model.rows[..., None], np.nan), axis=1)
    return Match(Times(table.operands[shared], rows), table.rt_ms[shared])


def larger_is_slower(times: Times) -> tuple[float, float]:
    """Among pairs of problems with different sums: the shares where the larger is slower, level."""
    sizes, means = times.sizes(), times.means
    gaps = (means[:, None] - means)[sizes[:, None] > sizes]
    signs = np.sign(gaps)
    slower, level = (np.where(np.isnan(signs), np.nan, signs == sign) for sign in (1, 0))
    return float(stats.mean(slower)), float(stats.mean(level))
