"""Each model's own rule, against a plain loop or its published description."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from mentalbm.model.earlier import contrastive, mathnet
from mentalbm.model.earlier.registry import MODELS
from mentalbm.model.earlier.states import couplings, groups, showing
from mentalbm.model.parameters import Parameters
from mentalbm.model.task import RESULT
from mentalbm.model.training import train, train_one


def after(epochs, name, seed=0):
    *_, (last,) = train([MODELS[name].create(seed)], until=epochs)
    return last.network


@pytest.fixture(scope="module")
def learnt_mathnet():
    return train_one(MODELS["mathnet"].create(0))


def test_batch_learning_is_the_standard_network(trained):
    network = train_one(MODELS["cd-batch"].create(0))
    assert np.array_equal(network.parameters.packed, trained.parameters.packed)
    up, direct = 36 * 32, 2 * (9 * 9 + 9 * 18 + 9 * 18)
    assert network.work == trained.epoch * 81 * (3 * up + direct)


def test_learning_fact_by_fact_matches_a_plain_loop():
    start = MODELS["cd-online"].create(0)
    W, L, b, c = (array.astype(float) for array in start.parameters.named().values())
    rate, decay = start.settings.learning_rate, start.settings.weight_decay
    field = start.layout.field_of_unit
    for v0 in start.generator().permutation(start.layout.encode(start.task.facts)):
        h0 = expit(v0 @ W + c)
        v1 = expit(W @ h0 + v0 @ L + b)
        h1 = expit(v1 @ W + c)
        W += rate * (np.outer(v0, h0) - np.outer(v1, h1) - decay * W)
        L += rate * (np.outer(v0, v0) - np.outer(v1, v1) - decay * L) * (field[:, None] != field)
        b += rate * (v0 - v1)
        c += rate * (h0 - h1)
    learnt = after(1, "cd-online").parameters.named().values()
    for got, expected in zip(learnt, (W, L, b, c), strict=True):
        assert got == pytest.approx(expected, abs=2e-3)


def test_the_mean_field_sleep_phase_ends_at_a_fixed_point():
    network = after(60, "mean-field")
    weights, state = couplings(network.parameters), network.wake(network.parameters)

    def unrest():
        return np.abs(expit(weights @ state) - state[:, :-1]).max(axis=1)

    assert np.median(unrest()) > 0.2
    sweeps = contrastive.equilibrate(weights, state, groups(32, network.layout))
    assert unrest().max() < 0.02 and sweeps[0] > 3 * 81


def test_the_boltzmann_machine_is_binary_and_answers_after_ten_quiet_sweeps():
    # Training amplifies rounding, so the weights are drawn: strong ones, which bring it to rest.
    network = MODELS["boltzmann"].create(0)
    network = replace(network, parameters=Parameters(20 * network.parameters.packed, None))
    network.parameters.c[:] = 0
    for fact in range(0, 81, 8):
        trajectory = network.settle(network.task.problem(fact))
        assert set(np.unique(trajectory.hidden)) == set(np.unique(trajectory.visible)) == {0, 1}
        moved = np.diff(trajectory.visible[::2], axis=0).any(axis=1)
        assert np.flatnonzero(moved)[-1] + 1 + 10 == trajectory.steps


def test_mathnet_has_the_published_code_and_links(learnt_mathnet):
    fields = learnt_mathnet.layout.encode(np.array([7, 8, 56])).reshape(4, 12)
    assert set(fields.ravel()) == {-1, 1}
    on = [np.flatnonzero(field == 1).tolist() for field in fields]
    assert on == [[7, 8, 9], [8, 9, 10], [5, 6, 7], [6, 7, 8]]
    to_hidden, direct = learnt_mathnet.links()
    assert to_hidden.shape == (48, 40) and direct == pytest.approx(direct.T, abs=1e-4)
    assert not direct[:24].any() and not direct.diagonal().any() and direct[24:36, 36:].all()


def test_mathnet_learns_the_table_and_answers_when_its_units_are_decided(learnt_mathnet):
    assert learnt_mathnet.recall().accuracy == 1
    trajectory = learnt_mathnet.settle((7, 8, None))
    decided = (np.abs(trajectory.visible[::2, 24:]) > 0.9).all(axis=1)
    assert (trajectory.answer, trajectory.steps) == (56, decided.argmax())


def test_each_mathnet_unit_sees_those_updated_before_it(learnt_mathnet):
    p, answer = learnt_mathnet.parameters, 40 + learnt_mathnet.layout.units(RESULT)
    weights, state = couplings(p) / 8, showing(p, learnt_mathnet.layout, np.array([[7, 8, 12]]))
    expected = state[0, :, 0].astype(float)
    for unit in [*range(40), *np.random.default_rng(5).permutation(answer)]:
        expected[unit] = np.tanh(weights[0, unit] @ expected)
    mathnet.sweep(weights, state, slice(40), answer, [np.random.default_rng(5)])
    assert state[0, :, 0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("practice", "at_first", "later"),
    [
        ({}, 30, 256),
        ({"schedule": False}, 256, 256),
        ({"frequencies": False}, 30, 64),
        ({"frequencies": False, "schedule": False}, 64, 64),
    ],
)
def test_the_number_of_patterns_in_an_epoch(practice, at_first, later):
    network = mathnet.Mathnet.create(0, **practice)
    assert (network.times_shown(0).sum(), network.times_shown(80).sum()) == (at_first, later)


def test_the_schedule_shows_a_new_table_twice_and_then_small_facts_seven_times():
    network = MODELS["mathnet"].create(0)
    facts = [network.task.fact_index((a, b, None)) for a, b in [(2, 2), (9, 3), (4, 4), (9, 9)]]
    assert network.times_shown(10)[facts].tolist() == [1, 2, 0, 0]
    assert network.times_shown(79)[facts].tolist() == [1, 1, 1, 2]
    assert network.times_shown(80)[facts].tolist() == [7, 3, 6, 1]


def test_bsb_learns_by_the_delta_rule():
    start = MODELS["bsb"].create(0)
    weights = np.zeros((start.layout.size,) * 2)
    for x in start.generator().permutation(start.layout.encode(start.task.facts)):
        weights += 0.08 * np.outer(x - weights @ x, x) / (x @ x)
    assert after(1, "bsb").links()[1] == pytest.approx(weights, abs=1e-6)


def test_bsb_feeds_back_until_it_reaches_a_corner_of_the_box():
    network = after(30, "bsb")
    trajectory = network.settle((2, 3, None))
    free, x = ~trajectory.clamped_visible, trajectory.visible
    fed_back = np.clip(x + 2 * x @ network.links()[1].T, -1, 1)
    assert x[1:, free] == pytest.approx(fed_back[:-1, free], abs=1e-5)
    assert trajectory.steps == (np.abs(x) > 0.999).all(axis=1).argmax() > 1
