"""Subtractions, equations to judge, and noise. test_equations.py checks the rules unit by unit."""

import numpy as np
import pytest

import mentalbm
from mentalbm.analysis.inspection import input_terms
from mentalbm.analysis.verification import every_equation
from mentalbm.errors import InputError
from mentalbm.model.damage import Lesion
from mentalbm.model.families import create_network
from mentalbm.model.operations import OPERATIONS
from mentalbm.model.task import full_table
from mentalbm.model.verification import Equation
from tests.model.networks import same_weights, under


def test_with_no_pull_judging_is_recalling(trained):
    network = under(trained, suggestion=0, input_noise=0.2)
    judged = network.judge(network.task.facts, 3)
    np.testing.assert_equal(judged.times, [network.recall(trial=n).times for n in (1, 2, 3)])
    assert not judged.correct.all()
    shown, open_ = (mentalbm.ask(network, text) for text in ("7+8=16", "7+8"))
    np.testing.assert_array_equal(shown.visible, open_.visible)


def test_many_at_once_are_judged_as_each_alone_with_a_drawn_code_noise_and_damage():
    code = mentalbm.code("Stairs", np.tri(18)[:, ::-1])
    network = mentalbm.train(code, preset="standard", input_noise=0.1).damaged(Lesion(cut=0.05))
    equations = every_equation(network.task)
    equations = equations[network.task.can_judge(equations)]
    judged = network.judge(equations, 2)
    for trial, row in np.ndindex(2, len(equations) // 40):
        alone = network.settle(Equation(*equations[40 * row].tolist()), trial=trial + 1)
        at_once = np.array([judged.said_true, judged.steps, judged.correct])[:, trial, 40 * row]
        assert [alone.says, alone.steps, alone.correct] == at_once.tolist()


def test_a_strong_pull_fools_it_and_no_rest_is_no_answer(trained):
    fooled = mentalbm.ask(under(trained, suggestion=5), "7+8=16")
    assert fooled.says and not fooled.correct
    hurried = under(trained, max_steps=2)
    assert mentalbm.ask(hurried, "7+8=16").says is None
    assert not mentalbm.ask(hurried, "7+8=16").correct
    assert not hurried.judge(np.array([[7, 8, 16]])).correct.any()


def test_a_units_sum_includes_the_pull(trained):
    trajectory, unit = mentalbm.ask(trained, "7+8=16"), 18 + 15
    total = sum(input_terms(trained, ("visible", unit), trajectory).values())[9]
    before, after = trajectory.visible[9:11, unit]
    assert after == pytest.approx(before + (1 / (1 + np.exp(-total)) - before) / 4, 1e-5)


@pytest.mark.parametrize("proposed", ["0", "19", "-3", "1.5", "ten", "9" * 30])
def test_an_answer_without_a_pattern_is_refused_with_the_range(proposed):
    with pytest.raises(InputError, match="from 1 to 18"):
        full_table("addition").parse(f"7+8={proposed}")


def test_the_range_is_the_operations_and_holds_for_many_at_once(trained):
    assert full_table("multiplication").parse("7 × 8 = 81?") == Equation(7, 8, 81)
    with pytest.raises(InputError, match="from 1 to 18"):
        trained.judge(np.array([[7, 8, 15], [9, 9, 19]]))


def test_a_shown_unit_is_off_by_a_normal_share_that_seed_fact_and_trial_decide(trained):
    network, clean = under(trained, input_noise=0.5), trained.shown_facts(1)
    shown = np.array([network.shown_facts(trial) for trial in range(1, 31)])
    z = (shown[:, clean == 1] - 1) / 0.5
    assert (z.mean(), z.std()) == pytest.approx((0, 1), abs=0.02)
    assert not shown[:, clean == 0].any() and shown.min() < 0  # not clipped
    assert not np.array_equal(network.recall(trial=1).steps, network.recall(trial=2).steps)
    younger, other = (create_network("numerosity", network.settings, seed) for seed in (0, 1))
    assert np.array_equal(younger.shown_facts(7), shown[6])
    assert not np.array_equal(other.shown_facts(7), shown[6])


def test_noise_touches_neither_learning_nor_mastery(trained):
    network = mentalbm.train(preset="standard", input_noise=1)
    assert network.epoch == trained.epoch and same_weights(network, trained)
    assert network.recall().accuracy < 0.9


@pytest.mark.parametrize("text", ["15-7", "15 − 7", " 15 - 7 = ?"])
def test_a_subtraction_clamps_the_sum_and_one_operand(trained, text):
    trajectory = mentalbm.ask(trained, text)
    assert trained.task.describe(trajectory.problem) == "15 − 7" and trajectory.right_answer == 8
    assert np.array_equal(trajectory.visible, mentalbm.ask(trained, "7+?=15").visible)


@pytest.mark.parametrize("text", ["3-7", "7-7", "18-2", "30-12"])
def test_a_subtraction_outside_the_table_is_refused(trained, text):
    with pytest.raises(InputError, match=f"{text.replace('-', ' − ')} is outside"):
        mentalbm.ask(trained, text)


def test_a_subtraction_is_as_large_as_the_sum_that_answers_it():
    terms = OPERATIONS["subtraction"].terms(np.array([[15, 8], [14, 7]]))
    assert terms.tolist() == [[7, 8], [7, 7]]
    assert [OPERATIONS["subtraction"].written(*pair) for pair in terms] == ["15 − 8", "14 − 7"]
