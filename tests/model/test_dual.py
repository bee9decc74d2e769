"""The dual-code model: its equations, its files, and its fit to people."""

import csv
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import mentalbm
from mentalbm import cli
from mentalbm.analysis.curves import match_people
from mentalbm.analysis.runner import finish_study
from mentalbm.analysis.statistics import tie_effect
from mentalbm.analysis.study import Study, make_plan
from mentalbm.errors import InputError
from mentalbm.model.dual.lexicon import Lexicon
from mentalbm.model.dual.network import FITTED, DualNetwork
from mentalbm.model.dual.settling import places
from mentalbm.model.settings import resolve
from mentalbm.model.task import FIRST, RESULT
from mentalbm.storage import Work, load, save
from scripts import humanlike_fit as fit
from scripts.humanlike_table import OwnRival
from tests.model.networks import under

HUMANLIKE = resolve("humanlike")


@pytest.fixture(scope="module")
def study():
    return finish_study(make_plan(None, HUMANLIKE, 2, 0))


@pytest.fixture(scope="module")
def network(study):
    return study.outcomes[0].network


def test_it_masters_the_table_and_beats_standard_on_the_table_it_was_fitted_to(study, trained):
    group = study.groups["dual"]
    assert list(study.groups) == ["dual"]
    assert group.correct.all()
    standard = replace(group.times, rows=trained.recall().times[None])
    ours, theirs = (match_people(t, fit.PEOPLE).r().value for t in (group.times, standard))
    assert ours > 0.9 > 0.6 > theirs


def test_it_keeps_its_fit_to_the_table_it_was_not_fitted_to(study, shared_data):
    text = (shared_data / "yardsticks" / "addition_aiken_williams_1973.csv").read_text()
    rows = [[row["a"], row["b"], row["rt_ms"]] for row in csv.DictReader(text.splitlines())]
    rows = np.array(rows, float)
    people = replace(fit.PEOPLE, pooled=False, operands=rows[:, :2], rt_ms=rows[:, 2])
    assert match_people(study.groups["dual"].times, people).r().value >= 0.8


def test_recall_follows_the_documented_equations(network):
    w = {name: array.astype(float) for name, array in network.state().items()}
    rate, design = network.settings.settle_rate, network.design
    rest = design.resting_bias
    seven, eight = expit(w["meaning"] + rest).T[[6, 7]]
    rivalry = design.rivalry * seven @ eight / np.sqrt((seven @ seven) * (eight @ eight))
    shown, names, amounts = np.eye(9)[[6, 7]], np.zeros((2, 9)), np.zeros((2, 9))
    result, answer = np.zeros((2, 18))
    trajectory = mentalbm.ask(network, "7+8")
    for step in range(1, trajectory.steps + 1):
        pace = rate / (1 + rivalry * names[0, 6])
        names += pace * (shown - names)
        amounts += rate * (expit(names @ w["meaning"][:9, :9].T + rest) - amounts)
        v = np.concatenate([*amounts, result])
        hidden = expit(v @ w["W"] + w["c"])
        gate = np.repeat([1, result[9] ** design.ten_first], [10, 8])
        result += pace * gate * (expit(w["W"] @ hidden + v @ w["L"] + w["b"])[18:] - result)
        answer += rate * (expit(w["naming"] @ result + rest) - answer)
        expected = np.concatenate([names[0], amounts[0], names[1], amounts[1], answer, result])
        np.testing.assert_allclose(trajectory.visible[2 * step], expected, atol=1e-4)
        np.testing.assert_allclose(trajectory.hidden[2 * step], hidden, atol=1e-4)
    assert trajectory.answer == answer.argmax() + 1 == 15


def test_it_is_asked_with_symbols_only(network):
    trajectory, (at, _, _) = mentalbm.ask(network, "7+8"), places(network.layout, RESULT)
    assert not trajectory.visible[0].any()
    assert np.flatnonzero(trajectory.clamped_visible).tolist() == [*at[0].names, *at[1].names]
    meaningless = replace(network, lexicon=replace(network.lexicon, meaning=np.zeros((18, 18))))
    assert meaningless.recall().accuracy < 0.15


def test_the_tie_effect_comes_from_rivalry_and_rivalry_from_learning(network):
    def effect(kind, **changes):
        varied = kind.create(HUMANLIKE, network.seed, replace(network.design, **changes))
        return tie_effect(network.task.operands, varied.with_weights_of(network).recall().times)

    assert effect(DualNetwork) < -5
    assert min(effect(DualNetwork, rivalry=0), effect(OwnRival)) > -2
    blank = replace(network, lexicon=Lexicon(*np.zeros((2, 18, 18)), 0)).rivalry()
    assert blank[7, 8] == pytest.approx(blank[1, 8])
    assert network.rivalry()[7, 8] > 1.5 * network.rivalry()[1, 8]


def test_filling_ten_first_costs_time_only_past_ten(network):
    at_once = replace(network, design=replace(network.design, ten_first=0))
    cost, sums = network.recall().times - at_once.recall().times, network.task.sums
    assert np.nanmean(cost[sums > 10]) > 5
    assert abs(np.nanmean(cost[sums < 10])) < 1


def test_links_run_from_symbols_through_amounts_to_the_answer(network):
    (upward, sideways), (given, result, _) = network.links(), places(network.layout, RESULT)
    at = [*given, result]
    assert not upward[np.concatenate([place.names for place in at])].any()
    assert (sideways[at[FIRST].names[2], at[FIRST].amounts] > 3).sum() == 3
    assert sideways[at[RESULT].amounts, at[RESULT].names[14]].argmax() == 14
    assert not sideways[at[RESULT].names].any()


@pytest.mark.parametrize("problem", [(7, 8, None), (7, None, 8), (4, 4, None)])
def test_the_paths_shown_are_those_in_use(network, problem):
    paths = network.settle(problem).paths
    given, opened, _ = places(network.layout, problem.index(None))
    assert np.flatnonzero(paths.down.any(axis=0)).tolist() == opened.amounts.tolist()
    shown = [p.names[n - 1] for p, n in zip(given, filter(None, problem), strict=True)]
    names = np.concatenate([place.names for place in given])
    assert names[paths.sideways[:, names].any(axis=0)].tolist() == shown
    assert (paths.sideways[shown[0], shown[1]] < 0) == (problem != (4, 4, None))


def test_a_saved_network_of_the_first_model_answers_as_it_did():
    saved = load(Path(__file__).parents[1] / "storage" / "version-1-humanlike.mbm")
    study = saved.studies["Study 1"]
    network, stored = study.outcomes[0].network, study.outcomes[0].recall
    assert study.plan.outdated and study.plan.settings.preset == "humanlike"
    np.testing.assert_array_equal(network.recall().answers, stored.answers)
    np.testing.assert_array_equal(network.recall().steps, stored.steps)
    asked = [mentalbm.ask(network, problem) for problem in ("7+8", "4+4", "3+?=8")]
    assert [(run.answer, run.steps) for run in asked] == [(15, 35), (8, 20), (5, 27)]  # in 0.3.0


def test_the_fit_scores_the_networks_that_the_preset_trains(study):
    constants = asdict(FITTED) | HUMANLIKE.values()
    right, steps = fit.simulate({name: constants[name] for name in fit.RANGES}, range(2))
    group = study.groups["dual"]
    assert right == group.correct.mean()
    np.testing.assert_array_equal(steps, match_people(group.times, fit.PEOPLE).model.means)
    assert fit.decode(fit.start()) == {name: start for name, (_, start, _) in fit.RANGES.items()}
    ties = fit.PEOPLE.operands[:, 0] == fit.PEOPLE.operands[:, 1]
    assert np.bincount(fit.folds()[ties]).tolist() == [2] * fit.FOLDS


@pytest.mark.filterwarnings("error")
def test_activity_that_runs_away_under_noise_gives_no_answer_and_finite_frames(study):
    network = under(study.outcomes[0].network, input_noise=1)
    unanswered = np.flatnonzero(network.recall().answers == 0)
    courses = [network.settle(network.task.problem(fact)) for fact in unanswered]
    assert any(len(t.change) < network.settings.max_steps for t in courses)
    for t in courses:
        assert t.answer is None and np.isfinite(t.visible).all() and np.isfinite(t.energy).all()


def test_the_code_and_the_preset_go_only_together():
    with pytest.raises(InputError, match="whose code is dual, not 'bar'"):
        mentalbm.study("bar", preset="humanlike")
    with pytest.raises(InputError, match="needs the humanlike preset"):
        mentalbm.study("dual")


def test_the_study_command_runs_it_alone(capsys):
    assert cli.run_command(cli.parse(["study", "--preset=humanlike", "--networks=1"])) == 0
    printed = capsys.readouterr().out
    assert "\ndual  100%" in printed and "\nnumerosity" not in printed


def test_a_study_reopens_and_recalls_as_before_unless_its_lexicon_is_wrong(study, tmp_path):
    save(tmp_path / "dual.mbm", Work(studies={"it": study}))
    again = load(tmp_path / "dual.mbm").studies["it"]
    assert again.plan == study.plan
    for before, now in zip(study.outcomes, again.outcomes, strict=True):
        np.testing.assert_equal(now.network.state(), before.network.state())
        np.testing.assert_equal(now.network.recall().times, before.recall.times)
        assert (now.network.code, now.network.epoch) == ("dual", before.network.epoch)
    wrong = replace(now.network, lexicon=Lexicon(*np.zeros((2, 9, 9)), 0))
    damaged = Study.collect(study.plan, [replace(now, network=wrong)])
    with pytest.raises(InputError, match="meaning cannot have shape"):
        save(tmp_path / "dual.mbm", Work(studies={"it": damaged}))
