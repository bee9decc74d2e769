"""True or false? The rule itself is checked unit by unit in test_equations.py."""

import numpy as np
import pytest

import mentalbm
from mentalbm.analysis.inspection import latest_update, summed_input
from mentalbm.analysis.verification import every_equation
from mentalbm.errors import InputError
from mentalbm.model.damage import Lesion
from mentalbm.model.earlier.registry import MODELS
from mentalbm.model.families import create_network
from mentalbm.model.settings import resolve
from mentalbm.model.task import full_table
from mentalbm.model.verification import Equation


def under(network, **settings):
    return network.with_settings(network.settings.updated(settings))


def test_the_expected_figures_of_numerosity():
    network = mentalbm.train()
    asked = [mentalbm.ask(network, q) for q in ("7+8=15", "7+8=16", "7+8=11", "2+3=5", "2+3=6")]
    assert [t.says for t in asked] == [True, False, False, True, False]
    assert [t.steps for t in asked] == [24, 25, 25, 10, 11] and all(t.correct for t in asked)
    assert (asked[1].proposed, asked[1].answer, asked[1].question) == (16, 15, (7, 8, 16))


def test_with_no_pull_judging_is_recalling(trained):
    network = under(trained, suggestion=0, input_noise=0.2)
    judged, recalls = (
        network.judge(network.task.facts, 3),
        [network.recall(trial=n) for n in (1, 2, 3)],
    )
    np.testing.assert_equal(judged.times, [recall.times for recall in recalls])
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
        at_once = (
            array[trial, 40 * row] for array in (judged.said_true, judged.steps, judged.correct)
        )
        assert (alone.says, alone.steps, alone.correct) == tuple(at_once)


def test_a_strong_pull_fools_it_and_no_rest_is_no_answer(trained):
    fooled = mentalbm.ask(under(trained, suggestion=5), "7+8=16")
    assert fooled.says and not fooled.correct
    hurried = under(trained, max_steps=2)
    assert mentalbm.ask(hurried, "7+8=16").says is None
    assert not mentalbm.ask(hurried, "7+8=16").correct
    assert not hurried.judge(np.array([[7, 8, 16]])).correct.any()


def test_a_units_sum_includes_the_pull(trained):
    trajectory, unit = mentalbm.ask(trained, "7+8=16"), ("visible", 18 + 15)
    update = latest_update(trained, unit, trajectory, 10)
    assert update.after == pytest.approx(update.before + (update.target - update.before) / 4, 1e-5)
    assert summed_input(trained, unit, trajectory)[9] == pytest.approx(update.total, abs=1e-5)


@pytest.mark.parametrize("proposed", ["0", "19", "-3", "1.5", "ten", "9" * 30])
def test_an_answer_without_a_pattern_is_refused_with_the_range(proposed):
    with pytest.raises(InputError, match="from 1 to 18"):
        full_table("addition").parse(f"7+8={proposed}")


def test_the_range_is_the_operations_and_holds_for_many_at_once(trained):
    assert full_table("multiplication").parse("7 × 8 = 81?") == Equation(7, 8, 81)
    with pytest.raises(InputError, match="from 1 to 18"):
        trained.judge(np.array([[7, 8, 15], [9, 9, 19]]))


def test_other_models_say_that_they_cannot():
    earlier = [model.create(0) for model in MODELS.values()]
    for network in (create_network("dual", resolve("humanlike"), 0), *earlier):
        if network.kind != "mean-field":
            with pytest.raises(InputError, match="can judge"):
                network.settle(Equation(2, 3, 6))
            with pytest.raises(InputError, match="can judge"):
                network.judge(np.array([[2, 3, 6]]))
