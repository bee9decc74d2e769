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
# Student's t for a 95% interval, by degrees of freedom. Between them it is nearly linear in 1 / df.
_T_95 = {math.inf: 1.960, 20: 2.086, 10: 2.228, 7: 2.365, 5: 2.571, 4: 2.776, 3: 3.182}
_T_95 |= {2: 4.303, 1: 12.706}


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
        ends = f"[{signed(self.low, digits)}, {signed(self.high, digits)}]"
        return value if math.isnan(self.low) else f"{value} {ends}"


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
    known = ~np.isnan(x + y)
    count = known.sum(axis=-1, keepdims=True)

    def deviations(values: Array) -> Array:
        """Rounded, so that values that do not vary give exactly 0."""
        centre = np.where(known, values, 0).sum(axis=-1, keepdims=True) / np.maximum(count, 1)
        return np.where(known & (count >= 3), values - centre, 0).round(12)

    dx, dy = deviations(x), deviations(y)
    return (dx * dx).sum(axis=-1), (dy * dy).sum(axis=-1), (dx * dy).sum(axis=-1)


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
    at_level = (x[:, None] == levels).astype(float)
    return levels, ratio(np.nan_to_num(y) @ at_level, ~np.isnan(y) @ at_level)


def resampled_rows(count: int) -> Array:
    """(resamples, count) row numbers drawn with replacement; the same ones every time."""
    resamples = RESAMPLES if count <= 1000 else RESAMPLES // 5  # which spares a huge table's memory
    return np.random.default_rng(_BOOTSTRAP_SEED).integers(count, size=(resamples, count))


def interval(samples: Array) -> Array:
    """The low and high ends of the middle 95% of the samples."""
    known = samples[~np.isnan(samples)]
    return np.percentile(known, [2.5, 97.5]) if known.size else np.full(2, np.nan)


def student_t(freedom: Array | int) -> Array:
    """How many standard errors a 95% interval reaches to each side."""
    inverse = 1 / np.maximum(freedom, 1)
    return np.interp(inverse, [1 / df for df in _T_95], list(_T_95.values()))


def band(statistic: Callable[[Array], Array], rows: Array) -> tuple[Array, Array, Array]:
    """A statistic of the column means, and the two ends of its 95% interval over the rows.

    The rows are networks or people. The standard error is the jackknife's: how much the statistic
    moves as each row in turn is left out. A bootstrap of five rows would be far too narrow.
    """
    known, filled = ~np.isnan(rows), np.nan_to_num(rows)
    value = statistic(mean(rows, axis=0))
    without_one = statistic(ratio(filled.sum(axis=0) - filled, known.sum(axis=0) - known))
    # A row counts only where it has a part in the statistic: a person may have done no such sum.
    count = np.maximum((~np.isnan(statistic(rows))).sum(axis=0), (without_one != value).sum(axis=0))
    squares = ((without_one - without_one.mean(axis=0)) ** 2).sum(axis=0)
    reach = student_t(count - 1) * np.sqrt(squares * ratio(count - 1, count * (count > 1)))
    return value, value - reach, value + reach


def estimate(statistic: Callable[[Array], Array], rows: Array) -> Estimate:
    """As `band`, for a statistic that is one number."""
    return Estimate(*map(float, band(statistic, rows)))


def estimate_over_facts(statistic: Callable[..., Array], *columns: Array) -> Estimate:
    """A statistic of some columns (facts,), with a bootstrap over the facts that all have."""
    known = np.array(columns, float)[:, ~np.isnan(columns).any(axis=0)]
    if not known.size:
        return Estimate(math.nan)
    count = known.shape[1]
    return widened(statistic(*known), statistic(*known[:, resampled_rows(count)]), count)


def widened(value: Array, samples: Array, count: int) -> Estimate:
    """A bootstrap of `count` items is too narrow, so it is widened as Student's t widens z."""
    widening = student_t(count - 1) / _T_95[math.inf] * math.sqrt(count / max(count - 1, 1))
    low, high = (float(value + widening * (end - value)) for end in interval(samples))
    return Estimate(float(value), low, high)


def reliability(rows: Array) -> float:
    """The share of the column means' variance that more rows would leave; 1 for a single row."""
    means, counts = mean(rows, axis=0), (~np.isnan(rows)).sum(axis=0)
    residuals = rows - means
    residuals -= mean(residuals)[:, None]  # a row that is slower throughout blurs nothing
    noise = mean(ratio(np.nansum(residuals**2, axis=0), counts * (counts - 1)))
    share = 1 - ratio(noise, mean((means - mean(means)) ** 2))
    return 1.0 if np.isnan(share) else max(float(share), 0)


def correlation(x: Array, rows: Array) -> Estimate:
    """r of x (facts,) with the rows' means. Its interval allows for other facts and more rows.

    The means of a few rows are noisy, which pulls r toward 0. So the interval over facts is
    stretched to where Spearman's correction for that would put it.
    """
    r = estimate_over_facts(pearson, x, mean(rows, axis=0))
    ends = np.array([r.low, r.high])
    ends = np.append(ends, ends / math.sqrt(max(reliability(rows), 1e-6))).clip(-1, 1)
    return Estimate(r.value, float(ends.min()), float(ends.max()))
