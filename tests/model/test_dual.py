"""The dual-code model: its equations, its place behind the protocol, and its fit to people."""

import csv
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest

import mentalbm
from mentalbm import cli
from mentalbm.analysis.curves import match_people
from mentalbm.analysis.runner import finish_study
from mentalbm.analysis.statistics import tie_effect
from mentalbm.analysis.study import Study, make_plan
from mentalbm.errors import DivergedError, InputError
from mentalbm.model.dual.lexicon import Lexicon
from mentalbm.model.dual.network import DualNetwork
from mentalbm.model.dual.settling import places
from mentalbm.model.dual_design import FITTED
from mentalbm.model.families import create_network
from mentalbm.model.settings import SETTINGS, resolve
from mentalbm.model.task import FIRST, RESULT, SECOND
from mentalbm.model.training import train
from mentalbm.storage import Work, load, save
from scripts import humanlike_fit as fit
from scripts.humanlike_table import OwnRival

HUMANLIKE = resolve("humanlike")


@pytest.fixture(scope="module")
def study():
    return finish_study(make_plan(None, HUMANLIKE, 2, 0))


@pytest.fixture(scope="module")
def network(study):
    return study.outcomes[0].network


def after(epochs, *networks):
    *_, snapshots = train(networks, until=networks[0].epoch + epochs, stop_at_mastery=False)
    return [snapshot.network for snapshot in snapshots]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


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
    seven, eight = sigmoid(w["meaning"] + rest).T[[6, 7]]
    rivalry = design.rivalry * seven @ eight / np.sqrt((seven @ seven) * (eight @ eight))
    shown, names, amounts = np.eye(9)[[6, 7]], np.zeros((2, 9)), np.zeros((2, 9))
    result, answer = np.zeros((2, 18))
    trajectory = mentalbm.ask(network, "7+8")
    for step in range(1, trajectory.steps + 1):
        pace = rate / (1 + rivalry * names[0, 6])
        names += pace * (shown - names)
        amounts += rate * (sigmoid(names @ w["meaning"][:9, :9].T + rest) - amounts)
        v = np.concatenate([*amounts, result])
        hidden = sigmoid(v @ w["W"] + w["c"])
        gate = np.repeat([1, result[9] ** design.ten_first], [10, 8])
        result += pace * gate * (sigmoid(w["W"] @ hidden + v @ w["L"] + w["b"])[18:] - result)
        answer += rate * (sigmoid(w["naming"] @ result + rest) - answer)
        expected = np.concatenate([names[0], amounts[0], names[1], amounts[1], answer, result])
        np.testing.assert_allclose(trajectory.visible[2 * step], expected, atol=1e-4)
        np.testing.assert_allclose(trajectory.hidden[2 * step], hidden, atol=1e-4)
    assert trajectory.answer == answer.argmax() + 1 == 15


def test_it_is_asked_with_symbols_only(network):
    trajectory, at = mentalbm.ask(network, "7+8"), places(network.layout)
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
    blank = replace(network, lexicon=Lexicon.blank(18)).rivalry()
    assert blank[7, 8] == pytest.approx(blank[1, 8])
    assert network.rivalry()[7, 8] > 1.5 * network.rivalry()[1, 8]


def test_filling_ten_first_costs_time_only_past_ten(network):
    at_once = replace(network, design=replace(network.design, ten_first=0))
    cost, sums = network.recall().times - at_once.recall().times, network.task.sums
    assert np.nanmean(cost[sums > 10]) > 5
    assert abs(np.nanmean(cost[sums < 10])) < 1


@pytest.mark.parametrize("slot", [FIRST, SECOND, RESULT])
def test_one_problem_settles_as_it_does_in_the_whole_table(network, slot):
    recall = network.recall(slot)
    for index in range(0, 81, 16):
        trajectory = network.settle(network.task.problem(index, slot))
        assert (trajectory.answer, trajectory.steps) == (recall.answers[index], recall.steps[index])
        assert len(trajectory.visible) == len(trajectory.energy) == 2 * trajectory.steps + 1


def test_too_few_steps_give_no_answer(network):
    hurried = network.with_settings(HUMANLIKE.updated({"max_steps": 9}))
    trajectory = mentalbm.ask(hurried, "7+8")
    assert (trajectory.answer, len(trajectory.change), len(trajectory.hidden)) == (None, 9, 19)
    assert not hurried.recall().answers.any()


def test_pins_hold_units_and_a_freed_symbol_is_not_shown(network):
    at = places(network.layout)
    seven, top = int(at[FIRST].names[6]), int(at[RESULT].amounts[-1])
    pins = {("visible", seven): None, ("visible", top): 1.0, ("hidden", 2): 0.5}
    trajectory = network.settle((7, 8, None), pins)
    assert not trajectory.visible[:, seven].any()
    assert (trajectory.visible[:, top] == 1).all()
    assert (trajectory.hidden[:, 2] == 0.5).all()
    assert trajectory.clamped_visible[[seven, top]].tolist() == [False, True]
    assert np.flatnonzero(trajectory.clamped_hidden).tolist() == [2]


def test_links_run_from_symbols_through_amounts_to_the_answer(network):
    (upward, sideways), at = network.links(), places(network.layout)
    assert not upward[np.concatenate([place.names for place in at])].any()
    assert (sideways[at[FIRST].names[2], at[FIRST].amounts] > 3).sum() == 3
    assert sideways[at[RESULT].amounts, at[RESULT].names[14]].argmax() == 14
    assert not sideways[at[RESULT].names].any()


@pytest.mark.parametrize("problem", [(7, 8, None), (7, None, 8), (4, 4, None)])
def test_the_paths_shown_are_those_in_use(network, problem):
    paths, given = network.settle(problem).paths, places(network.layout)
    opened = given.pop(problem.index(None))
    assert np.flatnonzero(paths.down.any(axis=0)).tolist() == opened.amounts.tolist()
    shown = [p.names[n - 1] for p, n in zip(given, filter(None, problem), strict=True)]
    names = np.concatenate([place.names for place in given])
    assert names[paths.sideways[:, names].any(axis=0)].tolist() == shown
    assert (paths.sideways[shown[0], shown[1]] < 0) == (problem != (4, 4, None))


def test_neither_company_nor_a_pause_changes_training():
    start = [create_network("dual", HUMANLIKE, seed) for seed in (3, 4)]
    together, (paused,) = after(12, *start)[1], after(7, *after(5, start[1]))
    for name, array in together.state().items():
        np.testing.assert_array_equal(paused.state()[name], array, name)


def extremes(setting):
    return (False, True) if isinstance(setting.default, bool) else setting.choices or setting.limits


@pytest.mark.parametrize("setting", SETTINGS.values(), ids=lambda setting: setting.name)
def test_every_setting_works_at_its_limits_and_matters(setting):
    seen = set()
    for value in extremes(setting):
        (short,) = after(2, create_network("dual", HUMANLIKE.updated({setting.name: value}), 0))
        trajectory = short.settle(short.task.problem(41))
        assert np.isfinite(trajectory.energy).all()
        seen.add(trajectory.hidden.tobytes() + trajectory.change.tobytes())
    # These say when a phase of training stops, and `after` overrides them.
    stopping = ("max_epochs", "stop_at_mastery", "tutor_epochs", "forced_tutor_epochs")
    assert len(seen) > 1 or setting.name in (*stopping, "suggestion")  # it judges no equations


def test_divergence_stops_and_says_so():
    with pytest.raises(DivergedError, match=r"\(dual, seed 0\)"):
        mentalbm.train("dual", preset="humanlike", learning_rate=100, weight_decay=1)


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


def test_the_code_and_the_preset_go_only_together():
    with pytest.raises(InputError, match="whose code is dual, not 'bar'"):
        mentalbm.study("bar", preset="humanlike")
    with pytest.raises(InputError, match="needs the humanlike preset"):
        mentalbm.study("dual")


def test_the_study_command_runs_it_alone(capsys):
    assert cli.run_command(cli.parse(["study", "--preset=humanlike", "--networks=1"])) == 0
    printed = capsys.readouterr().out
    assert "\ndual  100%" in printed and "\nnumerosity" not in printed


def reopened(path, study, *networks):
    outcomes = [replace(study.outcomes[0], network=network) for network in networks]
    kept = Study.collect(study.plan, outcomes or study.outcomes)
    save(path / "dual.mbm", Work(studies={"it": kept}))
    return load(path / "dual.mbm").studies["it"]


def test_a_study_reopens_and_recalls_as_before(study, tmp_path):
    again = reopened(tmp_path, study)
    assert again.plan == study.plan
    for before, now in zip(study.outcomes, again.outcomes, strict=True):
        np.testing.assert_equal(now.network.state(), before.network.state())
        np.testing.assert_equal(now.network.recall().times, before.recall.times)
        assert (now.network.code, now.network.epoch) == ("dual", before.network.epoch)


def test_a_file_with_the_wrong_lexicon_is_refused(study, network, tmp_path):
    with pytest.raises(InputError, match="the weights do not fit"):
        reopened(tmp_path, study, replace(network, lexicon=Lexicon.blank(9)))
