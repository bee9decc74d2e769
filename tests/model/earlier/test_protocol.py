"""What the window and the Lab rely on, for every earlier model."""

from collections import deque
from functools import cache

import numpy as np
import pytest

from mentalbm.errors import InputError
from mentalbm.model.earlier.registry import MODELS, get_model
from mentalbm.model.protocol import NO_ANSWER
from mentalbm.model.settings import resolve
from mentalbm.model.task import FIRST, RESULT
from mentalbm.model.training import train

every_model = pytest.mark.parametrize("name", MODELS)
PART_WAY = {"boltzmann": 400, "mean-field": 60, "mathnet": 120, "cd-online": 10, "bsb": 20}


def until(epoch, *networks):
    return [snapshot.network for snapshot in deque(train(networks, until=epoch), maxlen=1).pop()]


@cache
def three_part_trained(name):
    create = MODELS[name].create
    *_, last = train([*map(create, range(3))], until=PART_WAY.get(name, 50), stop_at_mastery=False)
    return [snapshot.network for snapshot in last]


def part_trained(name):
    return three_part_trained(name)[0]


@every_model
def test_training_teaches_facts_and_leaves_the_first_network_alone(name):
    fresh = MODELS[name].create(0)
    before = {key: array.copy() for key, array in fresh.state().items()}
    until(1, fresh)
    assert all((before[key] == array).all() for key, array in fresh.state().items())
    assert fresh.work == 0 and part_trained(name).work > 0
    assert fresh.recall().accuracy < 0.12
    # A mean, since rounding alone moves one Boltzmann machine's accuracy by a tenth or more.
    assert np.mean([network.recall().accuracy for network in three_part_trained(name)]) > 0.25


@every_model
def test_a_network_is_the_same_alone_in_a_stack_or_resumed(name):
    create = MODELS[name].create
    other, stacked = until(4, create(6), create(7))
    (resumed,) = until(4, *until(2, create(7)))
    assert np.array_equal(stacked.parameters.packed, resumed.parameters.packed)
    assert stacked.work == resumed.work
    assert not np.array_equal(stacked.parameters.packed, other.parameters.packed)


@every_model
def test_dropping_a_network_from_a_stack_does_not_disturb_the_rest(name):
    networks = [MODELS[name].create(seed) for seed in (6, 7)]
    stack = networks[0].stack(networks)
    stack.learn()
    stack.keep(np.array([False, True]))
    stack.learn()
    kept, (alone,) = stack.snapshot(0), until(2, networks[1])
    assert (kept.seed, kept.epoch, kept.work) == (7, 2, alone.work)
    assert np.array_equal(kept.parameters.packed, alone.parameters.packed)


@every_model
@pytest.mark.parametrize("slot", [RESULT, FIRST])
def test_settling_agrees_with_recall(name, slot):
    network = part_trained(name)
    recall = network.recall(slot)
    assert np.array_equal(recall.steps, network.without_training_state().recall(slot).steps)
    assert (recall.steps != NO_ANSWER).any()
    for fact in range(0, len(network.task.facts), 17):
        trajectory = network.settle(network.task.problem(fact, slot))
        assert (trajectory.steps or NO_ANSWER) == recall.steps[fact]
        assert (trajectory.answer or NO_ANSWER) == recall.answers[fact]
        assert trajectory.correct == recall.correct[fact]


@every_model
@pytest.mark.parametrize("trained", [True, False])
def test_a_trajectory_holds_all_that_playback_needs(name, trained):
    network = part_trained(name) if trained else MODELS[name].create(0)
    trajectory, layout = network.settle((3, 4, None)), network.layout
    to_hidden, direct = network.links()
    frames = 1 + trajectory.frames_per_step * len(trajectory.change)
    assert trajectory.visible.shape == (frames, layout.size) == (frames, *direct.shape[1:])
    assert trajectory.hidden.shape == (frames, to_hidden.shape[1])
    assert trajectory.energy.shape == trajectory.readings.shape == (frames,)
    assert np.isfinite(trajectory.energy).all()
    low, high = trajectory.activity_range
    activity = np.hstack([trajectory.visible, trajectory.hidden])
    assert low <= activity.min() and activity.max() <= high
    clamped = trajectory.clamped_visible
    assert np.array_equal(np.flatnonzero(~clamped), layout.units(RESULT))
    assert (trajectory.visible[:, clamped] == layout.encode(np.array([3, 4, 7]))[clamped]).all()
    assert len(trajectory.change) == (trajectory.steps or network.settings.max_steps)
    assert trajectory.steps is None or trajectory.change[-1] < trajectory.threshold


@every_model
def test_pinned_units_hold_and_freed_ones_move(name):
    network = part_trained(name)
    last, has_hidden = network.layout.size - 1, network.parameters.hidden_units > 0
    pins = {("visible", last): 1.0, ("visible", 0): None}
    if has_hidden:
        pins["hidden", 2] = 1.0
    trajectory = network.settle((3, 4, None), pins)
    assert trajectory.clamped_visible[last] and (trajectory.visible[:, last] == 1).all()
    assert not trajectory.clamped_visible[0] and np.ptp(trajectory.visible[:, 0]) > 0
    if has_hidden:
        assert trajectory.clamped_hidden.sum() == 1 and (trajectory.hidden[:, 2] == 1).all()


@every_model
def test_it_still_settles_with_every_unit_pinned(name):
    network = part_trained(name)
    shown = network.layout.encode(np.array([3, 4, 9]))
    pins = {("visible", i): float(value) for i, value in enumerate(shown)}
    pins |= {("hidden", i): 0.0 for i in range(network.parameters.hidden_units)}
    assert network.settle((3, 4, None), pins).answer == 9


@every_model
def test_the_users_settings_do_not_reach_it(name):
    network = part_trained(name)
    changed = network.with_settings(resolve("standard", {"max_steps": 2}))
    assert np.array_equal(changed.recall().steps, network.recall().steps)


def test_bad_input_is_refused_by_its_cause():
    with pytest.raises(InputError, match="operands run from 2 to 9"):
        MODELS["mathnet"].create(0).settle((1, 4, None))
    with pytest.raises(InputError, match="Did you mean mathnet"):
        get_model("matnet")
    for model in MODELS.values():
        with pytest.raises(InputError, match="The seed must be"):
            model.create(-1)
