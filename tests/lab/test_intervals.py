"""The Lab's 95% intervals hold the long-run value at least nine times in ten."""

import numpy as np
import pytest

from mentalbm.lab.intervals import over_networks, percent_of

STUDIES = 300


def coverage(estimates, truth):
    return np.mean([found.low <= truth <= found.high for found in estimates])


@pytest.mark.parametrize("networks", [2, 3, 5, 20])
def test_a_mean(networks):
    studies = np.random.default_rng(0).normal(3, 2, (STUDIES, networks))
    assert coverage(map(over_networks, studies), 3) >= 0.9


# Each network has a share of its own, from a beta distribution: the lower `alike`, the wider.
@pytest.mark.parametrize("networks", [2, 5, 20])
@pytest.mark.parametrize(
    ("share", "alike", "cases"), [(0.6, 20, 81), (0.97, 15, 81), (0.995, 200, 81), (0.04, 50, 16)]
)
def test_a_percentage(networks, share, alike, cases):
    generator = np.random.default_rng(0)
    own = generator.beta(alike * share, alike * (1 - share), (STUDIES, networks, 1))
    studies = generator.random((STUDIES, networks, cases)) < own
    assert coverage(map(percent_of, studies), 100 * share) >= 0.9


def test_one_network_has_none_and_many_have_a_narrow_one():
    assert np.isnan(percent_of(np.ones((1, 81))).low)
    perfect = percent_of(np.ones((100, 81)))
    assert 99 < perfect.low < perfect.high == 100
