"""What the window and the Lab rely on, for the paper's model, the dual-code one and the earlier."""

from functools import cache, partial

import numpy as np
import pytest

from mentalbm.errors import InputError
from mentalbm.model.earlier.registry import MODELS
from mentalbm.model.families import create_network
from mentalbm.model.settings import resolve
from mentalbm.model.task import FIRST, RESULT, SECOND
from mentalbm.model.training import train
from mentalbm.model.verification import Equation
from tests.model.networks import after, same_weights, under

AT_ONCE = {"hidden_links": True, "held_out": 0.2, "small_first_epochs": 3, "input_noise": 0.1}
CREATE = {name: model.create for name, model in MODELS.items()} | {
    "standard": partial(create_network, "numerosity", resolve("standard")),
    "noisy": partial(create_network, "numerosity", resolve("noisy", AT_ONCE)),
    "supervised": partial(create_network, "log", resolve("supervised")),
    "dual": partial(create_network, "dual", resolve("humanlike", {"input_noise": 0.2})),
}
PART_WAY = {"boltzmann": 300, "mathnet": 110, "cd-online": 10, "bsb": 10, "dual": 130}
every_family = pytest.mark.parametrize("name", CREATE)


@cache
def all_part_trained(name):
    return after(PART_WAY.get(name, 50), *map(CREATE[name], range(3 if name in MODELS else 1)))


def part_trained(name):
    return all_part_trained(name)[0]


@pytest.mark.parametrize("name", MODELS)
def test_an_earlier_model_learns_at_a_cost_and_ignores_the_users_settings(name):
    fresh, network = CREATE[name](0), part_trained(name)
    assert fresh.work == 0 < network.work and fresh.recall().accuracy < 0.12
    # A mean, since rounding alone moves one Boltzmann machine's accuracy by a tenth or more.
    assert np.mean([network.recall().accuracy for network in all_part_trained(name)]) > 0.25
    assert np.array_equal(under(network, max_steps=2).recall().steps, network.recall().steps)


@every_family
def test_neither_company_nor_pausing_nor_watching_changes_training(name):
    start, unchanged = CREATE[name](7), CREATE[name](7)
    other, stacked = after(4, CREATE[name](6), start)
    for (snapshot,) in train(after(1, *after(1, start)), snapshot_at=range(9), until=4):
        alone = snapshot.network
        alone.settle((2, 3, None))
        if alone.can_judge:
            alone.reconstruction_error()  # under sampled-cd this draws random numbers
    np.testing.assert_equal(alone.state(), stacked.state())
    assert getattr(alone, "work", 0) == getattr(stacked, "work", 0)
    assert not same_weights(stacked, other)
    np.testing.assert_equal(start.state(), unchanged.state())


@every_family
@pytest.mark.parametrize("slot", [FIRST, SECOND, RESULT])
def test_one_problem_settles_as_it_does_in_the_whole_table(name, slot):
    network = part_trained(name)
    recall = network.recall(slot, trial=3)
    assert np.array_equal(recall.steps, network.without_training_state().recall(slot, 3).steps)
    assert recall.steps.any()
    for fact in range(0, len(network.task.facts), 20):
        t = network.settle(network.task.problem(fact, slot), trial=3)
        counted = recall.answers[fact], recall.steps[fact], recall.correct[fact]
        assert (t.answer or 0, t.steps or 0, t.correct) == counted


@every_family
@pytest.mark.parametrize("trained", [True, False])
def test_a_trajectory_holds_all_that_playback_needs(name, trained):
    network = (part_trained(name) if trained else CREATE[name](0)).without_noise()
    t, layout, (to_hidden, direct) = network.settle((3, 4, None)), network.layout, network.links()
    frames, clamped = 1 + t.frames_per_step * len(t.change), t.clamped_visible
    assert t.visible.shape == (frames, layout.size) == (frames, *direct.shape[1:])
    assert t.hidden.shape == (frames, to_hidden.shape[1])
    assert t.energy.shape == t.readings.shape == (frames,) and np.isfinite(t.energy).all()
    (low, high), activity = t.activity_range, np.hstack([t.visible, t.hidden])
    assert low <= activity.min() and activity.max() <= high
    assert len(t.change) == (t.steps or network.settings.max_steps)
    assert t.steps is None or t.change[-1] < t.threshold
    if name != "dual":  # which reads its operands step by step
        assert np.array_equal(np.flatnonzero(~clamped), layout.units(RESULT))
        assert (t.visible[:, clamped] == layout.encode(np.array([3, 4, 7]))[clamped]).all()


@every_family
def test_pinned_units_hold_and_freed_ones_move(name):
    network = part_trained(name)
    last, hidden = network.layout.size - 1, [2][: network.parameters.hidden_units]
    pins = {("visible", last): 1.0, ("visible", 2): None} | {("hidden", i): 0.5 for i in hidden}
    t = network.settle((3, 4, None), pins)
    assert t.clamped_visible[[2, last]].tolist() == [False, True]
    assert (t.visible[:, last] == 1).all() and (t.hidden[:, hidden] == 0.5).all()
    assert np.flatnonzero(t.clamped_hidden).tolist() == hidden
    assert (t.visible[:, 2] == 0).all() == (name == "dual")  # a freed symbol is no longer shown


@every_family
def test_it_still_settles_with_every_unit_pinned(name):
    network = part_trained(name)
    shown = network.layout.encode(np.array([3, 4, 9]))
    pins = {("visible", i): float(value) for i, value in enumerate(shown)}
    pins |= {("hidden", i): 0.0 for i in range(network.parameters.hidden_units)}
    assert network.settle((3, 4, None), pins).answer == 9


@pytest.mark.parametrize("name", ["standard", "dual"])
def test_too_few_steps_give_no_answer_and_no_time(name):
    network = part_trained(name)
    limit = int(np.median(network.recall().steps))
    hurried, too_slow = under(network, max_steps=limit), network.recall().steps > limit
    assert too_slow.any() and np.array_equal(hurried.recall().answers == 0, too_slow)
    assert np.isnan(hurried.recall().times[too_slow]).all()
    t = hurried.settle(network.task.problem(too_slow.argmax()))
    assert (t.answer, len(t.change), len(t.hidden)) == (None, limit, 2 * limit + 1)


@pytest.mark.parametrize("name", [*MODELS, "dual"])
def test_other_models_refuse_an_equation_and_a_bad_seed(name):
    with pytest.raises(InputError, match="can judge"):
        CREATE[name](0).settle(Equation(2, 3, 6))
    with pytest.raises(InputError, match="can judge"):
        CREATE[name](0).judge(np.array([[2, 3, 6]]))
    with pytest.raises(InputError, match="The seed must be"):
        CREATE[name](-1)


def test_bad_input_is_refused_by_its_cause():
    with pytest.raises(InputError, match="operands run from 2 to 9"):
        CREATE["mathnet"](0).settle((1, 4, None))
