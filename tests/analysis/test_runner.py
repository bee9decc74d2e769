"""Studies in child processes."""

import sys
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pytest

from mentalbm.analysis import runner
from mentalbm.analysis.runner import finish_study, run_studies, train_outcomes
from mentalbm.analysis.study import make_plan
from mentalbm.errors import DivergedError
from mentalbm.jobs import processes
from mentalbm.model.families import create_network
from mentalbm.model.settings import resolve
from mentalbm.model.task import Task

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_processes(monkeypatch):
    monkeypatch.setattr(runner, "_FEW_EPOCHS", 0)


def test_main_serves_as_the_child_of_a_frozen_app(monkeypatch):
    command = [sys.executable, str(ROOT / "main.py"), processes.CHILD_FLAG]
    monkeypatch.setattr(processes, "_command", lambda module: command)
    monkeypatch.setattr(runner, "train_outcomes", None)  # so that only a child can train
    assert finish_study(make_plan(["bar"], resolve("standard", {"max_epochs": 10}), 1)).complete


def test_studies_in_processes_equal_their_networks_trained_alone():
    plans = [
        make_plan(["numerosity", "log"], resolve("standard", {"max_epochs": 200}), 4),
        make_plan(["bar"], resolve("noisy", {"max_epochs": 30, "held_out": 0.2}), 3, seed=7),
        make_plan(["bar"], resolve("supervised", {"max_epochs": 20, "hidden_links": True}), 3),
    ]
    reports = list(run_studies(plans))
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions) and fractions[-1] == 1
    for plan, done in zip(plans, reports[-1].partial, strict=True):
        assert done.plan is plan and done.complete
        for outcome in done.outcomes:
            network = outcome.network
            (alone,) = chain.from_iterable(
                train_outcomes([create_network(network.code, plan.settings, network.seed)])
            )
            assert (outcome.mastered_at, outcome.learning) == (alone.mastered_at, alone.learning)
            assert (outcome.recall.steps == alone.recall.steps).all()
            assert not outcome.recall.steps.flags.writeable
            for name, array in network.state().items():
                assert (array == alone.network.state()[name]).all()
                assert not array.flags.writeable


def test_a_childs_error_keeps_its_type_and_message():
    settings = resolve("standard", {"learning_rate": 100, "weight_decay": 1})
    with pytest.raises(DivergedError, match="Lower the learning rate"):
        finish_study(make_plan(["bar"], settings, 1))


def test_networks_that_cannot_travel_are_trained_here(monkeypatch):
    def create(*arguments):
        network = create_network(*arguments)
        return replace(network, task=LocalTask(**vars(network.task)))

    class LocalTask(Task):
        pass

    monkeypatch.setattr(runner, "create_network", create)
    done = finish_study(make_plan(["bar"], resolve("standard", {"max_epochs": 10}), 2))
    assert [type(each.network.task) for each in done.outcomes] == [LocalTask] * 2
