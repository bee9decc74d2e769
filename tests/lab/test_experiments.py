"""Each experiment's numbers, against a second way of getting them, and its sentence."""

import math

import numpy as np
import pytest

from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.summary import Summary
from mentalbm.errors import InputError
from mentalbm.jobs.steps import finish
from mentalbm.lab.conditions import Condition
from mentalbm.lab.experiments import fragility, practice
from mentalbm.lab.experiments.damage import Answers
from mentalbm.lab.experiments.learnability import overlap
from mentalbm.lab.experiments.recognition import energies
from mentalbm.lab.experiments.sweep import values_to_try
from mentalbm.lab.registry import get_experiment
from mentalbm.model.damage import Lesion
from mentalbm.model.families import create_network
from mentalbm.model.settings import SETTINGS, resolve
from mentalbm.model.task import full_table
from mentalbm.model.training import train_one


def run(name, changes=None, seed=0, **options):
    experiment = get_experiment(name)
    setup = experiment.setup(resolve("standard", changes), seed, {"networks": 1, **options})
    return finish(experiment.reports(setup)).findings


def alone(code="numerosity", seed=0, **changes):
    return train_one(create_network(code, resolve("standard", changes), seed))


def size_r(network):
    recall = network.recall()
    return np.corrcoef(network.task.sums[recall.correct], recall.steps[recall.correct])[0, 1]


def condition(r, accuracy=1.0, networks=8, tie=0.0, label="x"):
    effect, ties = Estimate(r, r - 0.05, r + 0.05), Estimate(tie, tie - 0.5, tie + 0.5)
    summary = Summary("bar", networks, accuracy, networks, 100, effect, effect, ties, effect, 0)
    return Condition(label, summary, Estimate(100 * accuracy))


def test_a_sweep_plots_what_each_value_gives_alone():
    findings = run("sweep", seed=4, setting="start_activity", values="1, 0")
    (series,) = findings.charts[0].panels[0].series
    assert series.x == (0, 1)
    assert series.y == pytest.approx([size_r(alone(seed=4, start_activity=v)) for v in (0, 1)])
    assert f"from {series.y[1]:+.2f} at start_activity=1 to" in findings.sentence


def test_a_sweep_flags_a_partial_table_and_outlives_divergence():
    findings = run(
        "sweep", {"max_epochs": 10, "learning_rate": 50}, setting="weight_decay", values="0,1"
    )
    assert [row[-1] for row in findings.table[1:]] == ["partial table", "diverged"]
    (series,) = findings.charts[0].panels[0].series
    assert series.partial == (True, False) and math.isnan(series.y[1])


@pytest.mark.parametrize("name", SETTINGS)
def test_every_setting_has_a_spread_around_its_present_value(name):
    values = values_to_try(resolve(), {"setting": name, "values": ""})
    assert getattr(resolve(), name) in values and 2 <= len(values) <= 7


@pytest.mark.parametrize(
    ("name", "changes", "options", "complaint"),
    [
        ("sweep", {}, {"values": "8,8.0"}, "two different values of hidden_units"),
        ("sweep", {}, {"values": "8,many"}, "hidden_units must be a whole number"),
        ("sweep", {}, {"values": list(range(13))}, "up to 12 values"),
        ("recognition", {}, {"proposed": 19}, "proposed answer must be .* 1 to 18"),
        ("learnability", {"hidden_units": 0}, {}, "needs some"),
    ],
)
def test_a_senseless_combination_is_refused_at_once(name, changes, options, complaint):
    with pytest.raises(InputError, match=complaint):
        get_experiment(name).setup(resolve("standard", changes), 0, options)


def test_fragility_labels_each_change_and_skips_one_that_is_already_made():
    base = {"max_epochs": 20, "start_activity": 1}
    plotted = {}
    for chart in run("fragility", base).charts:
        (panel,) = chart.panels
        plotted |= dict(zip(panel.x.categories, panel.series[0].y, strict=True))
    assert len(plotted) == 18 and "Units start on" not in plotted
    assert plotted["Mirrored code"] == pytest.approx(size_r(alone("mirrored", **base)))
    assert plotted["16 hidden units"] == pytest.approx(size_r(alone(hidden_units=16, **base)))


def test_fragility_counts_a_partial_table_apart():
    rs = [condition(0.9), condition(-0.5, label="M"), condition(0.8), condition(0.8, accuracy=0.5)]
    sentence = fragility._sentence(rs)
    assert "strong under 1, reversed under 1 and measured on a partial table under 1" in sentence
    assert "lowest for “M”, at -0.50" in sentence


def test_damage_curves_are_the_lesioned_networks_accuracy(trained):
    findings = run("damage", severity=0.3, lesions=2)
    curves = {
        s.label: dict(zip(s.x, s.y, strict=True)) for s in findings.charts[0].panels[0].series
    }
    cut = [trained.damaged(Lesion(cut=0.3, seed=seed)).recall().accuracy for seed in (0, 1)]
    assert curves["Cut links"][30] == pytest.approx(100 * np.mean(cut))
    assert all(curve[0] == 100 > curve[100] for curve in curves.values())
    assert sum(findings.charts[1].panels[1].series[1].y) == pytest.approx(100)


def test_no_answer_is_an_error_but_has_no_distance():
    task = full_table("addition")
    given = task.facts[:, 2].copy()
    given[:4] = [0, 4, 5, 9]  # for 2, 3, 4 and 5
    answers = Answers(task, given[None, None])
    assert [each.value for each in answers.small_and_large()] == pytest.approx([3200 / 36, 100])
    assert answers.off_by_one().value == pytest.approx(200 / 3)
    assert answers.off_by_one_by_chance() == pytest.approx(100 * (2 * 79 + 2) / (81 * 16))


def test_unseen_facts_are_scored_apart_from_trained_ones():
    network = alone(held_out=0.4)
    unseen = 100 * network.recall().correct[~network.task.trained].mean()
    trained, never = run("unseen", share=0.4, codes="numerosity").charts[0].panels
    assert trained.series[0].y == (100,) and never.series[0].y == pytest.approx([unseen])
    assert unseen < 100


@pytest.mark.parametrize(
    ("name", "code", "verdict"),
    [("unseen", "numerosity", "beaten by numerosity"), ("recognition", "log", "easier for log")],
)
def test_a_gap_is_called_clear_only_with_five_networks(name, code, verdict):
    few, enough = (run(name, {"max_epochs": 100}, codes=code, networks=n).sentence for n in (4, 5))
    assert "too few networks" in few and verdict not in few
    assert verdict in enough


def test_practice_trains_each_way_from_an_even_start():
    base = {"max_epochs": 30}
    findings = run("practice", base | {"tie_weight": 9}, supervised=False, codes="bar")
    often, first, _ = findings.charts[0].panels
    changes = [{}, {"frequency": "small-facts"}, {"small_first_epochs": 200}]
    plotted = [each.y[0] for each in (*often.series, first.series[1])]
    assert plotted == pytest.approx([size_r(alone("bar", **base, **each)) for each in changes])
    assert findings.sentence.startswith("Can't tell")


def test_practice_keeps_the_users_changes_under_the_supervised_preset():
    setup = get_experiment("practice").setup(resolve("noisy", {"threshold": 0.1}))
    assert setup.settings.describe() == "supervised, threshold=0.1"


@pytest.mark.parametrize(
    ("even", "often", "start"),
    [
        (condition(0), condition(0.6), "Yes"),
        (condition(-0.5), condition(0.6), "Yes"),
        (condition(-0.8), condition(-0.4), "Not here"),
        (condition(0), condition(0.1), "Not here"),
        (condition(0), condition(0.6, accuracy=0.8), "Not here"),
        (condition(0.2), condition(0.26), "Not here"),
        (condition(0.6), condition(0.9), "Can't tell"),
        (condition(0, accuracy=0.8), condition(0.6), "Can't tell"),
        (condition(0, networks=4), condition(0.6, networks=4), "Can't tell"),
    ],
)
def test_practice_is_credited_only_with_an_effect_that_it_made(even, often, start):
    found = {"bar": {practice.EVEN: even, practice.OFTEN: often, practice.FIRST: even}}
    assert practice._size_sentence(found).startswith(start)


def test_the_landscape_is_the_closed_form_free_energy(trained):
    state = {name: array.astype(float) for name, array in trained.state().items()}
    v = trained.layout.encode(np.array([7, 8, 14]))
    hidden = np.logaddexp(0, v @ state["W"] + state["c"]).sum()
    expected = -hidden - v @ state["L"] @ v / 2 - v @ state["b"]
    heights = energies(trained)[trained.task.fact_index((7, 8, None))]
    assert heights[13] == pytest.approx(expected, abs=1e-3)

    findings = run("recognition", codes="numerosity")
    landscape, recall = findings.charts[0].panels
    assert landscape.series[0].x == tuple(range(12, 19))
    assert landscape.series[0].y == pytest.approx(heights[11:] - heights[14], abs=1e-3)
    assert recall.cells[-1] == (0, 0, 0, 100, 0, 0, 0)
    assert "false equation 7 + 8 = 14 is accepted by 0 of" in findings.sentence
    true = run("recognition", codes="numerosity", proposed=15).sentence
    assert "true equation 7 + 8 = 15 is accepted by 1 of" in true


def test_overlap_by_hand():
    assert overlap("symbolic", 9) == 0
    assert overlap("numerosity", 3) == pytest.approx(np.sqrt([1 / 2, 1 / 3, 2 / 3]).mean())


def test_learnability_sets_a_network_without_hidden_units_against_one_with():
    findings = run("learnability", {"max_epochs": 120}, codes="bar")
    (point,) = findings.charts[0].panels[1].series
    bare, early = alone("bar", hidden_units=0, max_epochs=120), alone("bar", max_epochs=100)
    assert point.x + point.y == pytest.approx([100 * n.recall().accuracy for n in (bare, early)])
