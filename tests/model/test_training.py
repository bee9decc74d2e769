"""A network's result depends on its seed and its settings, and on nothing else."""

import numpy as np
import pytest

import mentalbm
from mentalbm.errors import DivergedError
from mentalbm.model.families import create_network
from mentalbm.model.presets import PRESETS
from mentalbm.model.settings import resolve
from mentalbm.model.training import train, train_one

RUNS = [
    pytest.param("standard", {}, id="standard"),
    pytest.param("noisy", {}, id="noisy"),
    pytest.param("supervised", {}, id="supervised"),
    pytest.param(
        "noisy", {"hidden_links": True, "held_out": 0.2, "small_first_epochs": 15}, id="all at once"
    ),
]


def create(settings, seeds, code="numerosity"):
    return [create_network(code, settings, seed) for seed in seeds]


def finals(networks, **options):
    done = {s.index: s.network for shots in train(networks, **options) for s in shots if s.final}
    return [done[index] for index in range(len(networks))]


def assert_identical(one, other):
    assert (one.seed, one.epoch) == (other.seed, other.epoch)
    np.testing.assert_equal(one.state(), other.state())
    np.testing.assert_equal(one.recall().steps, other.recall().steps)


@pytest.mark.parametrize(("preset", "changes"), RUNS)
def test_neighbours_in_a_stack_make_no_difference(preset, changes):
    networks = create(resolve(preset, {"max_epochs": 25, **changes}), [3, 4, 5], "log")
    for together, network in zip(finals(networks), networks, strict=True):
        assert_identical(together, train_one(network))


def test_neighbours_that_finish_early_make_no_difference():
    networks = create(resolve("noisy"), range(4))
    together = finals(networks)
    assert len({network.epoch for network in together}) > 1
    for one, network in zip(together, networks, strict=True):
        assert_identical(one, train_one(network))


@pytest.mark.parametrize(("preset", "changes"), RUNS)
def test_pausing_watching_and_stepping_make_no_difference(preset, changes):
    (start,) = create(resolve(preset, {"max_epochs": 22, **changes}), [8])
    unbroken = train_one(start)

    assert_identical(train_one(finals([start], until=7)[0]), unbroken)

    for (snapshot,) in train([start], snapshot_at=range(100)):
        snapshot.network.reconstruction_error()  # under sampled-cd this draws random numbers
        snapshot.network.settle((2, 3, None))
    assert_identical(snapshot.network, unbroken)

    stepped = start
    while stepped.epoch < unbroken.epoch:
        (stepped,) = finals([stepped], until=stepped.epoch + 1)
    assert_identical(stepped, unbroken)


def test_a_snapshot_does_not_change_as_training_goes_on():
    epochs = train(create(resolve("standard", {"max_epochs": 5}), [0]), snapshot_at=[1])
    (first,) = next(epochs)
    copy = {name: array.copy() for name, array in first.network.state().items()}
    list(epochs)
    np.testing.assert_equal(first.network.state(), copy)
    assert not any(array.flags.writeable for array in first.network.state().values())


@pytest.mark.parametrize("changes", [{}, {"held_out": 0.3}, {"max_steps": 22}], ids=str)
def test_the_early_exit_agrees_with_testing_every_fact(changes):
    settings = resolve("standard", {"max_epochs": 300, "stop_at_mastery": False, **changes})
    seen = set()
    for snapshots in train(create(settings, range(3)), snapshot_at=range(10, 301, 10)):
        for snapshot in snapshots:
            plain = snapshot.network.recall().correct[snapshot.network.task.trained].all()
            assert snapshot.mastered == plain
            seen.add(snapshot.mastered)
    assert seen == {False, True}


def test_training_stops_at_the_first_test_that_is_passed(trained):
    (start,) = create(resolve("standard"), [0])
    shots = [s for shots in train([start], snapshot_at=range(10, 1501, 10)) for s in shots]
    perfect = [snapshot.network.recall().accuracy == 1 for snapshot in shots]
    assert perfect == [False] * (trained.epoch // 10 - 1) + [True]


def test_no_answer_is_an_error_and_has_no_time(trained):
    recall = trained.with_settings(resolve("standard", {"max_steps": 17})).recall()
    too_slow = trained.recall().steps > 17
    assert 0 < too_slow.sum() < 81
    np.testing.assert_array_equal(recall.correct, ~too_slow)
    np.testing.assert_array_equal(np.isnan(recall.times), too_slow)


@pytest.mark.parametrize("preset", [name for name in PRESETS if not PRESETS[name].dual_code])
def test_divergence_stops_and_says_so(preset):
    with pytest.raises(DivergedError, match=r"diverged by epoch 10 \(bar, seed 4\).*learning rate"):
        mentalbm.train("bar", preset=preset, seed=4, learning_rate=100, weight_decay=1)
