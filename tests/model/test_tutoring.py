"""The two phases of training. Tutoring amplifies rounding, so nothing here needs it to succeed."""

from functools import cache

import numpy as np
import pytest

import mentalbm
from mentalbm.analysis.history import History, train_one_epoch, train_watched
from mentalbm.analysis.runner import run_study
from mentalbm.analysis.statistics import pearson
from mentalbm.analysis.study import make_plan
from mentalbm.model import training
from mentalbm.model.codes import CODES
from mentalbm.model.families import create_network
from mentalbm.model.protocol import Network
from mentalbm.model.settings import resolve
from mentalbm.storage import Work, load, save
from tests.model.networks import same_weights

SHORT = {"hidden_units": 8, "max_epochs": 23, "tutor_epochs": 45, "max_steps": 40}


def start(code="log", seed=0, **changes):
    return create_network(code, resolve("connected", SHORT | changes), seed)


def watched(history):
    return [history, *filter(None, train_watched(history))][-1]


@cache
def every_epoch():
    read = [s.network for (s,) in training.train([start()], range(99))]
    return read + [s.network for (s,) in training.train(read[-1:], range(99), tutoring=True)]


@pytest.mark.parametrize(("best", "kept_bytes"), [(7, 0), (23, 64e6), (24, 0), (41, 64e6), (68, 0)])
def test_without_mastery_it_keeps_the_earliest_of_its_best_weights(monkeypatch, best, kept_bytes):
    """Also where they came during reading, or between two tests of mastery."""
    monkeypatch.setattr(Network, "known_facts", lambda n: np.ones(5 + (n.epoch in (best, 68))))
    monkeypatch.setattr(training, "_KEPT_BYTES", kept_bytes)
    for network in (training.train_one(start()), watched(History.begin(start())).network):
        assert (network.epoch, network.tutored_epochs) == (68, 45)
        assert same_weights(network, every_epoch()[best - 1])


def test_a_network_that_gives_up_ends_on_the_peak_of_its_learning_curve():
    history = watched(History.begin(start()))
    assert history.recall.accuracy == history.curves["accuracy"].max() < 1


def test_steps_pauses_and_files_make_no_difference(tmp_path):
    history = History.begin(start())
    while not history.finished:
        history = train_one_epoch(history)
        if history.network.epoch in (22, 23, 24, 50):
            save(tmp_path / "work.mbm", Work(histories={"log": history}))
            history = load(tmp_path / "work.mbm").histories["log"]
    assert same_weights(history.network, training.train_one(start()))
    assert (history.at(23).epoch, history.at(23).tutored_epochs) == (23, 0)
    assert watched(history.extended(7)).network.tutored_epochs == 45 + 7


def test_a_network_that_learnt_by_reading_keeps_reading():
    settings = resolve("standard", {"tutor_epochs": 50})
    history = watched(History.begin(create_network("numerosity", settings, 0)))
    longer = watched(history.extended(20))
    assert (longer.network.epoch, longer.network.tutored_epochs) == (210, 0)


def test_forced_tutoring_reaches_a_network_that_knows_the_table():
    changes = {"forced_tutor_epochs": 13, "max_epochs": 250}
    network = mentalbm.train(preset="standard", **changes)
    assert (network.epoch, network.tutored_epochs) == (263, 13)
    history = watched(History.begin(create_network("numerosity", resolve("standard", changes), 0)))
    assert history.mastered_at == 190 and same_weights(history.network, network)


def test_a_study_finishes_one_of_every_code_first_and_gives_the_networks_that_train_alone():
    plan = make_plan(["log", "bar"], resolve("connected", SHORT), 2)
    reports = list(run_study(plan))
    fractions, study = [report.fraction for report in reports], reports[-1].partial
    assert fractions == sorted(fractions) and fractions[-1] == 1
    assert study.complete
    first = next(r.partial for r in reports if r.partial and len(r.partial.outcomes) >= 2)
    assert list(first.groups) == ["log", "bar"]
    for outcome in study.outcomes:
        network = outcome.network
        assert same_weights(network, training.train_one(start(network.code, network.seed)))
    untutored = [training.train_one(start("log", seed, tutor_epochs=0)) for seed in range(2)]
    group = study.groups["log"]
    assert group.right_after_reading.tolist() == [one.recall().accuracy for one in untutored]
    assert group.tutored_epochs.tolist() == [45] * 2


def test_the_humanlike_model_can_be_tutored_too():
    network = mentalbm.train("dual", preset="humanlike", max_epochs=3, tutor_epochs=4)
    assert (network.epoch, network.tutored_epochs) == (7, 4)


@pytest.mark.parametrize("code", CODES)
def test_only_numerosity_learns_by_reading_and_slows_with_size(code):
    """On a seed that played no part in the design or in its figures."""
    network = mentalbm.train(code, seed=70_000)
    size_r = pearson(network.task.sums, network.recall().times)
    assert network.recall().accuracy > 0.97
    assert (network.tutored_epochs == 0) == (code == "numerosity")
    assert size_r >= 0.88 if code == "numerosity" else size_r < 0.4


@pytest.mark.parametrize("width", [1, 4, 10])
def test_the_tutor_teaches_runs_of_units_as_students_draw_them(width):
    """A student's idea must not fail because of our tutor."""
    runs = [[n - width < unit <= n for unit in range(1, 19)] for n in range(1, 19)]
    assert mentalbm.train(mentalbm.code("Runs", runs)).recall().accuracy > 0.97
