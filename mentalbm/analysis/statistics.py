"""Small statistics that skip missing values (NaN) and work along the last axis.

Too few values, or values that do not vary, give NaN rather than a warning or a made-up number.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mentalbm.arrays import Array

RESAMPLES = 1000
_BOOTSTRAP_SEED = 0

# Ways to measure the size of a problem, from its operands.
PREDICTORS: dict[str, Callable[[Array, Array], Array]] = {
    "sum": lambda a, b: a + b,
    "sum²": lambda a, b: (a + b) ** 2,
    "min": np.minimum,
    "product": lambda a, b: a * b,
}


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. Any of the three can be NaN."""

    value: float
    low: float = math.nan
    high: float = math.nan

    def text(self, digits: int = 2, unit: str = "") -> str:
        """Such as "+0.52 [+0.41, +0.60]" or "+45 ms", leaving out what is not known."""
        value = signed(self.value, digits)
        if unit and not math.isnan(self.value):
            value = f"{value} {unit}"
        return value if math.isnan(self.low) else f"{value} {self.interval_text(digits)}"

    def interval_text(self, digits: int = 2) -> str:
        return f"[{signed(self.low, digits)}, {signed(self.high, digits)}]"


@dataclass(frozen=True)
class Quantity:
    """A table's cell that is a number: how it is written, and what a spreadsheet gets."""

    text: str
    value: float
    low: float = math.nan
    high: float = math.nan

    @staticmethod
    def of(estimate: Estimate) -> "Quantity":
        return Quantity(estimate.text(), estimate.value, estimate.low, estimate.high)

    def __str__(self) -> str:
        return self.text


Cell = str | Quantity


def signed(value: float, digits: int = 2) -> str:
    return "n/a" if math.isnan(value) else f"{value:+z.{digits}f}"


def percent(share: float) -> str:
    """Rounded, but never up to 100% or down to 0%."""
    if 0.99 < share < 1 or 0 < share < 0.01:
        return f"{min(max(share, 0.001), 0.999):.1%}"
    return "n/a" if math.isnan(share) else f"{share:.0%}"


def ratio(top: Array, bottom: Array) -> Array:
    return top / np.where(bottom == 0, np.nan, bottom)


def mean(values: Array, axis: int = -1) -> Array:
    return ratio(np.nansum(values, axis=axis), (~np.isnan(values)).sum(axis=axis))


def _moments(x: Array, y: Array) -> tuple[Array, Array, Array]:
    """Sums of squares and products about the means, over at least three complete pairs."""
    missing = np.isnan(x + y)
    missing |= (~missing).sum(axis=-1, keepdims=True) < 3
    dx, dy = (np.where(missing, np.nan, each) for each in (x, y))
    dx, dy = (np.round(each - mean(each)[..., None], 12) for each in (dx, dy))
    return np.nansum(dx * dx, axis=-1), np.nansum(dy * dy, axis=-1), np.nansum(dx * dy, axis=-1)


def pearson(x: Array, y: Array) -> Array:
    """The correlation r (...) of x and y (..., values)."""
    xx, yy, xy = _moments(x, y)
    return ratio(xy, np.sqrt(xx * yy))


def slope(x: Array, y: Array) -> Array:
    """The least-squares slope (...) of y on x (..., values)."""
    xx, _, xy = _moments(x, y)
    return ratio(xy, xx)


def fitted(x: Array, y: Array, at: Array) -> Array:
    """The least-squares line of y on x, at the given places."""
    return mean(y) + slope(x, y) * (at - mean(np.where(np.isnan(y), np.nan, x)))


def is_tie(operands: Array) -> Array:
    """A mask (problems,): true where the two `operands` (problems, 2) are equal."""
    return operands[:, 0] == operands[:, 1]


def tie_effect(operands: Array, times: Array) -> Array:
    """Mean time of ties (7 + 7) minus that of the rest."""
    ties = is_tie(operands)
    return mean(times[..., ties]) - mean(times[..., ~ties])


def by_level(x: Array, y: Array) -> tuple[Array, Array]:
    """The distinct values (levels,) of x, and the mean (..., levels) of y (..., values) at each."""
    levels = np.unique(x)
    return levels, _weighted_means(y, x[:, None] == levels)


def _weighted_means(values: Array, weights: Array) -> Array:
    weights = weights.astype(float)
    return ratio(np.nan_to_num(values) @ weights, ~np.isnan(values) @ weights)


def resampled_rows(count: int) -> Array:
    """(RESAMPLES, count) row numbers drawn with replacement; the same ones every time."""
    return np.random.default_rng(_BOOTSTRAP_SEED).integers(count, size=(RESAMPLES, count))


def resampled_means(rows: Array) -> Array:
    """(RESAMPLES, columns): the means of each bootstrap sample of rows. NaN for a single row."""
    count = len(rows)
    if count < 2:
        return np.full((1, rows.shape[1]), np.nan)
    picks = resampled_rows(count) + count * np.arange(RESAMPLES)[:, None]
    times_drawn = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
    return _weighted_means(rows.T, times_drawn.T).T


def interval(samples: Array) -> tuple[Array, Array]:
    """The low and high ends (...) of the middle 95% of `samples` (resamples, ...)."""
    empty = np.isnan(samples).all(axis=0)
    if not samples.size:
        return np.full(empty.shape, np.nan), np.full(empty.shape, np.nan)
    low, high = np.nanpercentile(np.where(empty, 0, samples), [2.5, 97.5], axis=0)
    return np.where(empty, np.nan, low), np.where(empty, np.nan, high)


def estimate(statistic: Callable[[Array], Array], rows: Array) -> Estimate:
    """A statistic of the column means, with a bootstrap over the rows (networks or people)."""
    low, high = interval(statistic(resampled_means(rows)))
    return Estimate(float(statistic(mean(rows, axis=0))), float(low), float(high))


def estimate_over_facts(statistic: Callable[..., Array], *columns: Array) -> Estimate:
    """A statistic of some columns (facts,), with a bootstrap over the facts that all have."""
    known = np.array(columns, float)[:, ~np.isnan(columns).any(axis=0)]
    if not known.size:
        return Estimate(math.nan)
    low, high = interval(statistic(*known[:, resampled_rows(known.shape[1])]))
    return Estimate(float(statistic(*known)), float(low), float(high))
