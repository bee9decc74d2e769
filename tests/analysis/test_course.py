"""The front, the split of the change, and the labels of a symbol's units."""

import numpy as np
import pytest
from pytest import approx

import mentalbm
from mentalbm.analysis.course import front, hidden_share_after, hidden_shares, steps_held_by_hidden
from mentalbm.analysis.inspection import unit_labels
from mentalbm.model.codes import CODES
from tests.model.networks import under

PROBLEM = (9, 8, None)


@pytest.fixture(scope="module")
def network():
    return mentalbm.train("numerosity", preset="connected")


@pytest.mark.parametrize(
    ("activity", "went_on", "steps", "at_once", "last_step", "travels"),
    [
        ("0000 1100 1110 1110 1111", [1, 1, 1, 1], [1, 1, 2, 4], 2, 4, True),
        ("1111 1100 1000", [0, 0, 0], [1, 1, 2], 2, 2, True),
        ("0000 1000 1001 0101", [1, 1], [2, 3], 1, 3, False),
        ("000 110 110", [1, 1], [1, 1], 2, 1, False),
        ("00 00", [], [], 0, 0, False),
    ],
)
def test_the_front_is_where_units_last_switch(
    activity, went_on, steps, at_once, last_step, travels
):
    found = front(np.array([list(step) for step in activity.split()]) == "1")
    assert (found.went_on.tolist(), found.steps.tolist()) == (went_on, steps)
    assert found[2:] == (at_once, last_step, travels)


def test_a_large_sum_has_a_long_front_and_its_hidden_units_hold_it_up(network):
    large, small = network.settle(PROBLEM), network.settle((2, 3, None))
    long, short = (front(t.visible[::2, 18:] > 0.5) for t in (large, small))
    assert (len(long.went_on), len(short.went_on)) == (17, 5)
    assert long.travels and long.last_step > 2 * short.last_step
    assert hidden_share_after(large, 1) > 0.7 and hidden_share_after(small, 1) < 0.3
    assert steps_held_by_hidden(large) >= 4 and steps_held_by_hidden(small) <= 1


@pytest.mark.parametrize("measure", ["sum", "max"])
def test_the_split_is_of_the_change_that_stops_the_network(network, measure):
    t = under(network, change_measure=measure).settle(PROBLEM)
    for step, share in enumerate(hidden_shares(t)):
        hidden, free = (abs(m[2 * step + 2] - m[2 * step]) for m in (t.hidden, t.visible))
        expected = hidden.sum() / t.change[step] if measure == "sum" else hidden.max() > free.max()
        assert share == approx(float(expected), abs=1e-4)


@pytest.mark.parametrize("top", [9, 18, 81])
def test_the_labels_of_a_symbol_s_units_spell_its_number(top):
    labels = np.array(unit_labels(CODES["symbolic"], top))
    for number, pattern in enumerate(CODES["symbolic"].patterns(top), start=1):
        assert sum(int(label.rstrip("s")) for label in labels[pattern > 0]) == number
    assert unit_labels(CODES["bar"], top) == ()
