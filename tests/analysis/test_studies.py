import threading
from itertools import product

import numpy as np
import pytest

import mentalbm
from mentalbm.analysis.runner import finish_study, run_studies, run_study
from mentalbm.analysis.study import fact_rows, make_plan
from mentalbm.analysis.summary import summarise
from mentalbm.errors import DivergedError, InputError
from mentalbm.model.settings import resolve


def test_without_a_tutor_only_numerosity_learns_and_so_times_decide_nothing():
    codes = ["numerosity", "symbolic", "bar"]
    study = mentalbm.study(codes, preset="standard", networks=5, seed=5000, max_epochs=300)
    numerosity, *others = study.summaries.values()
    assert (numerosity.mastered, numerosity.accuracy) == (5, 1) and numerosity.size_r.value >= 0.85
    assert [(other.code, other.networks) for other in others] == [("symbolic", 5), ("bar", 5)]
    assert all(other.accuracy < 1 and other.size_r.value < 0.35 for other in others)
    assert [verdict.result for verdict in study.verdicts] == ["held", "can't tell", "can't tell"]


def test_studies_in_processes_equal_their_networks_trained_alone(monkeypatch):
    plans = [
        make_plan(["numerosity", "log"], resolve("standard", {"max_epochs": 200}), 4),
        make_plan(["bar"], resolve("noisy", {"max_epochs": 30, "held_out": 0.2}), 3, seed=7),
        make_plan(["bar"], resolve("supervised", {"max_epochs": 20, "hidden_links": True}), 3),
    ]
    singles = [
        make_plan([code], plan.settings, 1, seed)
        for plan in plans
        for code, seed in product(plan.codes, plan.seeds)
    ]
    alone = [finish_study(single).outcomes[0] for single in singles]
    monkeypatch.setattr("mentalbm.analysis.runner._FEW_EPOCHS", 0)
    reports = list(run_studies(plans))
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions) and fractions[-1] == 1
    outcomes = [outcome for study in reports[-1].partial for outcome in study.outcomes]
    assert list(outcomes[7].learning) == [0, 10, 20, 50, 100, 200]
    assert outcomes[7].learning[200] == outcomes[7].recall.accuracy
    for ours, single in zip(outcomes, alone, strict=True):
        assert (ours.mastered_at, ours.learning) == (single.mastered_at, single.learning)
        arrays = [ours.recall.steps, *ours.network.state().values()]
        np.testing.assert_equal(arrays, [single.recall.steps, *single.network.state().values()])
        assert not any(array.flags.writeable for array in arrays)

    settings = resolve("standard", {"learning_rate": 100, "weight_decay": 1})
    with pytest.raises(DivergedError, match="Lower the learning rate"):  # raised in a child
        finish_study(make_plan(["bar"], settings, 1))


def test_cancelling_leaves_an_incomplete_study_and_no_thread():
    before = set(threading.enumerate())
    reports = run_study(make_plan(["bar"], resolve("standard", {"max_epochs": 100_000}), 4))
    progress = next(reports)
    reports.close()
    assert not progress.partial.complete
    assert set(threading.enumerate()) <= before


def test_a_study_without_one_right_answer_invents_no_statistics():
    study = mentalbm.study("bar", preset="standard", networks=2, max_epochs=1, max_steps=2)
    row = list(map(str, study.summaries["bar"].cells().values()))
    assert row == ["0%", "0 of 2", *["n/a"] * 5, "0"]


def test_rows_and_summary_cover_every_trial_and_both_phases():
    noisy = {"max_epochs": 30, "tutor_epochs": 10, "input_noise": 0.2}
    done = mentalbm.study("numerosity", networks=1, trials=3, **noisy)
    header, *rows = fact_rows(done.study)
    column = dict(zip(header, zip(*rows, strict=True), strict=True))
    (network,), summary = done.networks["numerosity"], done.summaries["numerosity"]
    assert column["trial"] == (1, 2, 3) * 81
    assert (set(column["epochs"]), set(column["tutored_epochs"])) == ({40}, {10})
    assert [steps or 0 for steps in column["steps"][2::3]] == network.recall(trial=3).steps.tolist()
    assert (summary.accuracy, summary.tutored_epochs) == (np.mean(column["correct"]), 10)
    first, _, last = done.remeasured(input_noise=0).study.outcomes[0].recalls
    assert first.steps.tolist() == last.steps.tolist() != network.recall().steps.tolist()
    # People are compared only with a model of their operation.
    multiplied = summarise(summary.group, mentalbm.people("multiplication_soh"))
    assert summary.people_n > multiplied.people_n == 0


def test_a_study_too_large_for_memory_is_refused_with_a_number_that_fits():
    settings = resolve("standard", {"hidden_units": 512, "hidden_links": True})
    with pytest.raises(InputError, match="limit is 900 MB") as refusal:
        make_plan(None, settings, 1000)
    most = int(str(refusal.value).split()[-2])
    assert make_plan(None, settings, most).networks == most
    with pytest.raises(InputError):
        make_plan(None, settings, most + 1)
