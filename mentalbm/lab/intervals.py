"""Means over networks, each with a 95% interval."""

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.statistics import Estimate
from mentalbm.arrays import Array

_Z = 1.96


def over_networks(values: Array) -> Estimate:
    """The mean of `values` (networks,)."""
    return stats.estimate(lambda means: means[..., 0], np.asarray(values, float)[:, None])


def percent_from(shares: Array, cases: float) -> Estimate:
    """The mean of `shares` (networks,) in percent, where each is a share of so many cases.

    A few networks often agree by chance, above all near 0 and 100%. So the interval over networks
    is widened to Wilson's, where that reaches further. Networks' errors are not independent, so
    for that the cases of n networks count only as those of √n.
    """
    found = over_networks(shares)
    if np.isnan(found.low):
        return Estimate(100 * found.value)
    share, spread = found.value, _Z**2 / (cases * np.sqrt(len(shares)))
    centre = (share + spread / 2) / (1 + spread)
    half = np.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    ends = np.clip([min(found.low, centre - half), max(found.high, centre + half)], 0, 1)
    return Estimate(100 * share, *(100 * ends).round(10).tolist())


def percent_of(hits: Array, among: Array | bool = True) -> Estimate:
    """The mean percentage of `hits` (networks, ...), over the cases marked in `among`."""
    cases = np.where(among, hits, np.nan)
    cases = cases.reshape(len(cases), -1)
    return percent_from(stats.mean(cases), np.isfinite(cases).sum(axis=1).mean())
