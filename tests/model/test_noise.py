"""Input noise, and asking a subtraction."""

import numpy as np
import pytest

import mentalbm
from mentalbm.model.families import create_network
from mentalbm.model.noise import shown_facts


def noisy(network, noise=0.1):
    return network.with_settings(network.settings.updated({"input_noise": noise}))


def test_each_clamped_unit_is_off_by_a_normal_share_of_itself(trained):
    clean = shown_facts(trained, 1)
    shown = np.array([shown_facts(noisy(trained, 0.5), trial) for trial in range(1, 31)])
    assert not shown[:, clean == 0].any()
    z = (shown[:, clean == 1] - 1) / 0.5
    assert (z.mean(), z.std()) == pytest.approx((0, 1), abs=0.02)
    assert shown.min() < 0  # not clipped


def test_a_trial_depends_on_seed_fact_and_trial_alone(trained):
    network = noisy(trained)
    assert not np.array_equal(network.recall(trial=1).steps, network.recall(trial=2).steps)
    younger, other = (create_network("numerosity", network.settings, seed) for seed in (0, 1))
    assert np.array_equal(shown_facts(younger, 7), shown_facts(network, 7))
    assert not np.array_equal(shown_facts(other, 7), shown_facts(network, 7))


@pytest.mark.parametrize(("code", "preset"), [("numerosity", "standard"), ("dual", "humanlike")])
def test_settling_shows_the_trial_that_recall_counted(code, preset):
    network = mentalbm.train(code, preset=preset, max_epochs=60, input_noise=0.2)
    recall = network.recall(trial=3)
    assert not np.array_equal(recall.steps, noisy(network, 0).recall(trial=3).steps)
    for fact in range(0, 81, 16):
        trajectory = network.settle(network.task.problem(fact), trial=3)
        assert (trajectory.steps or 0) == recall.steps[fact]
        assert (trajectory.answer or 0) == recall.answers[fact]


def test_noise_touches_neither_learning_nor_mastery(trained):
    network = mentalbm.train(preset="standard", input_noise=1)
    assert network.epoch == trained.epoch and network.recall().accuracy < 0.9
    assert np.array_equal(network.links()[0], trained.links()[0])


@pytest.mark.parametrize("text", ["15-7", "15 − 7", " 15 - 7 = ?"])
def test_a_subtraction_clamps_the_sum_and_one_operand(trained, text):
    trajectory = mentalbm.ask(trained, text)
    assert trained.task.describe(trajectory.problem) == "15 − 7" and trajectory.right_answer == 8
    assert np.array_equal(trajectory.visible, mentalbm.ask(trained, "7+?=15").visible)


@pytest.mark.parametrize("text", ["3-7", "7-7", "18-2", "30-12"])
def test_a_subtraction_outside_the_table_is_refused(trained, text):
    with pytest.raises(mentalbm.InputError, match=f"{text.replace('-', ' − ')} is outside"):
        mentalbm.ask(trained, text)
