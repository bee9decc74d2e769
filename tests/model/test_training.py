"""The training loop: what it tests, when it stops, and what it hands out."""

import numpy as np
import pytest

import mentalbm
from mentalbm.errors import DivergedError
from mentalbm.model.families import codes_for, create_network
from mentalbm.model.presets import PRESETS
from mentalbm.model.settings import resolve
from mentalbm.model.training import train, train_one


def create(settings, seeds):
    return [create_network("numerosity", settings, seed) for seed in seeds]


def test_neighbours_that_finish_early_make_no_difference():
    networks = create(resolve("noisy"), range(3))
    together = {s.index: s.network for shots in train(networks) for s in shots if s.final}
    assert len({network.epoch for network in together.values()}) > 1
    for index, alone in enumerate(map(train_one, networks)):
        assert (together[index].seed, together[index].epoch) == (alone.seed, alone.epoch)
        np.testing.assert_equal(together[index].state(), alone.state())


def test_a_snapshot_does_not_change_as_training_goes_on():
    epochs = train(create(resolve("standard", {"max_epochs": 5}), [0]), snapshot_at=[1])
    (first,) = next(epochs)
    copy = {name: array.copy() for name, array in first.network.state().items()}
    list(epochs)
    np.testing.assert_equal(first.network.state(), copy)
    assert not any(array.flags.writeable for array in first.network.state().values())


@pytest.mark.parametrize("changes", [{}, {"held_out": 0.3}, {"max_steps": 22}], ids=str)
def test_it_stops_at_the_first_test_at_which_every_trained_fact_is_right(changes):
    networks = create(resolve("standard", {"max_epochs": 300, **changes}), range(3))
    shots = [s for shots in train(networks, snapshot_at=range(10, 301, 10)) for s in shots]
    for s in shots:
        assert s.mastered == s.network.recall().correct[s.network.task.trained].all()
        assert s.final == (s.mastered or s.network.epoch == 300)
    assert {s.mastered for s in shots} == {False, True} and sum(s.final for s in shots) == 3


@pytest.mark.parametrize("preset", PRESETS)
def test_divergence_stops_and_says_so(preset):
    code = codes_for(resolve(preset))[-1]
    with pytest.raises(DivergedError, match=rf"by epoch 10 \({code}, seed 4\).*learning rate"):
        mentalbm.train(code, preset=preset, seed=4, learning_rate=100, weight_decay=1)
