"""The front, the split of the change, equation 2 for one unit, and repeated trials."""

import numpy as np
import pytest
from pytest import approx

import mentalbm
from mentalbm.analysis.course import (
    front,
    hidden_share_after,
    hidden_shares,
    open_units,
    steps_held_by_hidden,
)
from mentalbm.analysis.inspection import latest_update, unit_labels
from mentalbm.analysis.trials import ask_repeatedly, histogram
from mentalbm.model.codes import CODES

PROBLEM = (9, 8, None)


@pytest.fixture(scope="module")
def network():
    return mentalbm.train("numerosity", preset="connected")


def under(network, **recall_settings):
    return network.with_settings(network.settings.updated(recall_settings))


@pytest.mark.parametrize(
    ("activity", "units", "steps", "at_once", "travels"),
    [
        ("0000 1100 1110 1110 1111", [0, 1, 2, 3], [1, 1, 2, 4], 2, True),
        ("1111 1100 1000", [3, 2, 1], [1, 1, 2], 2, True),
        ("0000 1000 1001 0101", [3, 1, 0], [2, 3, 3], 1, False),
        ("000 110 110", [0, 1], [1, 1], 2, False),
        ("00 00", [], [], 0, False),
    ],
)
def test_the_front_is_where_units_last_switch(activity, units, steps, at_once, travels):
    found = front(np.array([list(map(float, step)) for step in activity.split()]))
    assert (found.units.tolist(), found.steps.tolist()) == (units, steps)
    assert (found.at_once, found.travels) == (at_once, travels)


def test_a_large_sum_has_a_long_front_and_its_hidden_units_hold_it_up(network):
    large, small = network.settle(PROBLEM), network.settle((2, 3, None))
    long, short = (front(open_units(trajectory, network.layout)) for trajectory in (large, small))
    assert (len(long.units), len(short.units)) == (17, 5)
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


@pytest.mark.parametrize("noise", [0, 0.1])
def test_equation_2_gives_the_activities_that_the_network_had(network, noise):
    network = under(network, input_noise=noise)
    t = network.settle(PROBLEM)
    for frame in range(len(t.hidden)):
        hidden = latest_update(network, ("hidden", 5), t, frame)
        assert hidden.target == approx(t.hidden[max(frame, 1), 5], abs=1e-4)
        result = latest_update(network, ("visible", 33), t, frame)
        assert result.after == t.visible[max(frame, 2), 33]
        assert (result.before + result.target) / 2 == approx(result.after, abs=1e-4)
    assert latest_update(network, ("visible", 0), t, 4).clamped and not result.clamped


@pytest.mark.parametrize("top", [9, 18, 81])
def test_the_labels_of_a_symbol_s_units_spell_its_number(top):
    labels = np.array(unit_labels(CODES["symbolic"], top))
    for number, pattern in enumerate(CODES["symbolic"].patterns(top), start=1):
        assert sum(int(label.rstrip("s")) for label in labels[pattern > 0]) == number
    assert unit_labels(CODES["bar"], top) == ()


def test_repeated_trials_are_the_table_s_own_trials(network):
    noisy = under(network, input_noise=0.2)
    trials, fact = ask_repeatedly(noisy, PROBLEM, 6, None), network.task.fact_index(PROBLEM)
    tables = [noisy.recall(trial=trial) for trial in range(1, 7)]
    assert trials.steps.tolist() == [recall.steps[fact] for recall in tables]
    assert trials.answers.tolist() == [recall.answers[fact] for recall in tables]
    times, counts = histogram(trials.steps)
    assert len(times) > 1 and counts.sum() == 6
