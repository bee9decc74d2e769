"""Studies in child processes."""

from itertools import chain

import pytest

from mentalbm.analysis import runner
from mentalbm.analysis.runner import finish_study, run_studies, train_outcomes
from mentalbm.analysis.study import make_plan
from mentalbm.errors import DivergedError
from mentalbm.model.families import create_network
from mentalbm.model.settings import resolve


@pytest.fixture(autouse=True)
def in_processes(monkeypatch):
    monkeypatch.setattr(runner, "_FEW_EPOCHS", 0)


def test_studies_in_processes_equal_their_networks_trained_alone():
    plans = [
        make_plan(["numerosity", "log"], resolve("standard", {"max_epochs": 200}), 4),
        make_plan(["bar"], resolve("noisy", {"max_epochs": 30, "held_out": 0.2}), 3, seed=7),
        make_plan(["bar"], resolve("supervised", {"max_epochs": 20, "hidden_links": True}), 3),
    ]
    reports = list(run_studies(plans))
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions) and fractions[-1] == 1
    first = reports[-1].partial[0].outcomes
    assert [outcome.network.seed for outcome in first] == [0, 1, 2, 3] * 2
    assert list(first[-1].learning) == [0, 10, 20, 50, 100, 200]
    assert first[-1].learning[200] == first[-1].recall.accuracy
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
