"""Each experiment's numbers, against a second way of getting them, and its headline."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from mentalbm.analysis.runner import run_models
from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.study import CodeGroup
from mentalbm.errors import InputError
from mentalbm.human.builtin import builtin_table
from mentalbm.jobs.steps import finish
from mentalbm.lab import judging, subjects
from mentalbm.lab.conditions import Condition
from mentalbm.lab.experiments import fragility, mathnet, multiplication, practice
from mentalbm.lab.experiments.damage import Damaged, off_by_one_by_chance
from mentalbm.lab.experiments.recognition import energies
from mentalbm.lab.experiments.sweep import values_to_try
from mentalbm.lab.measures import FIT, SIZE_R
from mentalbm.lab.registry import get_experiment
from mentalbm.model.codes import get_code
from mentalbm.model.damage import Lesion
from mentalbm.model.drawn import drawn_code
from mentalbm.model.earlier.registry import MODELS
from mentalbm.model.families import create_network
from mentalbm.model.settings import SETTINGS, resolve
from mentalbm.model.task import full_table
from mentalbm.model.training import train_one
from tests.lab.running import plotted, run, values


def alone(code="numerosity", **changes):
    return train_one(create_network(code, resolve("standard", changes), 0))


def watched(result):
    models = get_experiment(result.experiment).watchable(result.setup)
    return [model.create(0) for model in models]


def size_r(network):
    recall = network.recall()
    return np.corrcoef(network.task.sums[recall.correct], recall.steps[recall.correct])[0, 1]


def people_r(network, name="multiplication_soh"):
    people = builtin_table(name)
    times = network.recall().times[[network.task.fact_index((*p, None)) for p in people.operands]]
    return np.corrcoef(times[times > 0], people.rt_ms[times > 0])[0, 1]


def condition(r, right=100, networks=8, code="bar"):
    group = CodeGroup(code, (SimpleNamespace(),) * networks)
    warning, size_r = "partial table" if right < 90 else "", Estimate(r, r - 0.05, r + 0.05)
    return Condition("Code", code, code, warning, group=group, size_r=size_r)


def swept(setting, typed=""):
    options = {"setting": setting, "values": typed}
    return values_to_try(get_experiment("sweep").setup(resolve(), options))


def test_a_sweep_plots_what_each_value_gives_alone():
    result = run("sweep", {"max_epochs": 60}, setting="start_activity", values="1, 0")
    expected = {("Numerosity", v): size_r(alone(max_epochs=60, start_activity=v)) for v in (0, 1)}
    assert plotted(result, "The size effect") == pytest.approx(expected)


def test_a_sweep_flags_a_partial_table_and_outlives_divergence():
    changes = {"max_epochs": 10, "learning_rate": 50}
    result = run("sweep", changes, setting="weight_decay", values="0,1")
    names = [row[0] for row in result.findings.table[1:]]
    assert names == ["Numerosity [partial table]", "Numerosity [diverged]"]
    assert math.isnan(values(result, "Accuracy")[1])


def test_a_sweep_shows_where_the_tutor_stepped_in():
    findings = run("sweep", {"max_epochs": 2}, setting="tutor_epochs", values="0,10").findings
    header, *rows = findings.table
    assert [row[header.index("rounds of tutoring")].value for row in rows] == [0, 10]
    assert findings.caveat.endswith("at 10.")


def test_every_setting_has_a_spread_around_its_present_value():
    for name in SETTINGS:
        tried = swept(name)
        assert getattr(resolve(), name) in tried and 2 <= len(tried) <= 7


def test_commas_part_values_or_thousands_where_only_one_reading_is_possible():
    assert swept("max_epochs", "1,000, 500, 1,500") == [500, 1000, 1500]
    assert swept("max_epochs", "1,50,100") == [1, 50, 100]
    assert swept("max_epochs", "10,100") == [10, 100]
    assert swept("momentum", "0,0.25,0.5") == [0, 0.25, 0.5]
    assert swept("max_epochs", "1, 500") == swept("hidden_units", "1,500") == [1, 500]


@pytest.mark.parametrize("typed", ["1,500", "12,000", "500,1,500", "0,05, 3", "1,5, 2,5"])
def test_a_comma_that_can_be_read_two_ways_is_refused(typed):
    with pytest.raises(InputError, match="one value or two"):
        swept("max_epochs", typed)


def test_fragility_labels_each_change_and_skips_one_that_is_already_made(monkeypatch):
    monkeypatch.setattr(fragility, "LEARNING", {})
    base = {"max_epochs": 20, "start_activity": 1, "change_measure": "max"}
    result = run("fragility", base)
    shown = {row[5]: row[6] for row in result.rows()}
    changes = [row[-1] for row in result.findings.table]
    assert [text for text in changes if "activity" in text] == ["Starting activity 0.5"]
    assert changes.count("Threshold 0.003") == 1
    assert shown[fragility.MIRRORED] == pytest.approx(size_r(alone("mirrored", **base)))
    assert shown["Fewer hidden units"] == pytest.approx(size_r(alone(hidden_units=16, **base)))


def test_numerosity_with_its_units_at_0_95_does_not_learn_the_table(monkeypatch):
    for changes in ("RECALL", "SCALED", "LEARNING"):
        monkeypatch.setattr(fragility, changes, {})
    findings = run("fragility", preset="connected").findings
    right = [row[1].value for row in findings.table[1:]]
    assert findings.table[3][0].startswith(fragility.DIMMED)
    assert right == [1, 1, pytest.approx(0.6, abs=0.1)] and "handicap" in findings.detail


def test_the_mirrored_code_is_what_the_editors_mirror_makes():
    drawn = drawn_code("Backwards", get_code("numerosity").patterns(18)[::-1])
    for top in (9, 18):
        assert np.array_equal(get_code("mirrored").patterns(top), drawn.patterns(top))


def test_an_effect_on_a_partial_table_has_not_survived():
    changes = [condition(-0.5), condition(0.8), condition(0.3), condition(0.8, right=50)]
    assert "2 of 4" in fragility.headline(changes)


def test_damage_curves_are_the_lesioned_networks_accuracy():
    result, network = run("damage", severity=0.3, lesions=2), alone()
    curves = plotted(result, "Numerosity code")
    cut = [network.damaged(Lesion(cut=0.3, seed=seed)).recall().accuracy for seed in (0, 1)]
    assert curves["Cut links", 30] == pytest.approx(100 * np.mean(cut))
    assert all(curves[kind, 0] == 100 > curves[kind, 100] for kind, _ in curves)
    assert sum(values(result, "How far off?")[6:12]) == pytest.approx(100)


def test_no_answer_is_an_error_but_has_no_distance():
    task = full_table("addition")
    given = task.facts[:, 2].copy()
    given[:4] = [0, 4, 5, 9]  # for 2, 3, 4 and 5
    answers = Damaged("", "", "", task=task, given=given[None, None])
    assert answers.mean_miss().value == 2
    assert [answers.small().value, answers.large().value] == pytest.approx([3200 / 36, 100])
    assert answers.off_by_one().value == pytest.approx(200 / 3)
    assert off_by_one_by_chance(task) == pytest.approx(100 * (2 * 79 + 2) / (81 * 16))


def test_unseen_facts_are_scored_apart_from_taught_ones():
    network, result = alone(held_out=0.4), run("unseen", share=0.4, codes="numerosity")
    unseen = 100 * network.recall().correct[~network.task.trained].mean()
    assert values(result, "Taught") == [100] and unseen < 100
    assert values(result, "Never seen") == pytest.approx([unseen])


@pytest.mark.parametrize(
    ("name", "code", "verdict"),
    [("unseen", "numerosity", "Numerosity can clearly"), ("recognition", "log", "for Log line")],
)
def test_a_gap_is_called_clear_only_with_five_networks(name, code, verdict):
    few, enough = (run(name, {"max_epochs": 100}, codes=code, networks=n).findings for n in (4, 5))
    assert few.headline.startswith("Can't tell") and verdict in enough.headline


def test_practice_trains_each_way_from_an_even_start():
    result = run("practice", {"max_epochs": 30, "tie_weight": 9}, supervised=False, codes="bar")
    shown = values(result, practice.OFTEN) + values(result, practice.FIRST)[1:]
    ways = [{}, {"frequency": "small-facts"}, {"small_first_epochs": 200}]
    assert shown == pytest.approx([size_r(alone("bar", max_epochs=30, **way)) for way in ways])


@pytest.mark.parametrize(("preset", "kept"), [("connected", set()), ("noisy", {"hidden_bias"})])
def test_only_changes_that_mean_the_same_go_along_to_the_supervised_preset(preset, kept):
    settings = resolve(preset, {"hidden_bias": 0, "threshold": 0.1})
    used = get_experiment("practice").setup(settings).settings
    assert used.rule == "supervised" and set(used.changes()) == {"threshold", *kept}


@pytest.mark.parametrize(
    ("even", "often", "start"),
    [
        (condition(0), condition(0.6), "Yes"),
        (condition(-0.5), condition(0.6), "Yes"),
        (condition(-0.8), condition(-0.4), "Not here"),
        (condition(0), condition(0.1), "Not here"),
        (condition(0), condition(0.6, right=80), "Not here"),
        (condition(0.2), condition(0.26), "Not here"),
        (condition(0.6), condition(0.9), "Can't tell"),
        (condition(0, right=80), condition(0.6), "Can't tell"),
        (condition(0, networks=4), condition(0.6, networks=4), "Can't tell"),
    ],
)
def test_practice_is_credited_only_with_an_effect_that_it_made(even, often, start):
    assert practice.headline([practice.Ways(even, often, even, even)]).startswith(start)


def test_the_landscape_is_the_closed_form_free_energy():
    network = alone()
    state = {name: array.astype(float) for name, array in network.state().items()}
    v = network.layout.encode(np.array([7, 8, 14]))
    hidden = np.logaddexp(0, v @ state["W"] + state["c"]).sum()
    expected = -hidden - v @ state["L"] @ v / 2 - v @ state["b"]
    heights = energies(network)[network.task.fact_index((7, 8, None))]
    assert heights[13] == pytest.approx(expected, abs=1e-3)

    false, true = (run("recognition", codes="numerosity", proposed=n) for n in (14, 15))
    landscape, recall = false.findings.charts[0].plots
    assert landscape.series[0].x.tolist() == [*range(12, 19)]
    assert landscape.series[0].y == pytest.approx(heights[11:] - heights[14], abs=1e-3)
    assert values(false, recall.title) == [0, 0, 0, 100, 0, 0, 0]
    assert [result.findings.table[1][-1] for result in (false, true)] == ["0 of 1", "1 of 1"]


def test_learnability_sets_overlap_and_a_network_without_hidden_units_against_one_with():
    result = run("learnability", {"max_epochs": 120}, codes="numerosity")
    bare, early = alone(hidden_units=0, max_epochs=120), alone(max_epochs=100)
    (overlap, _), (x, y) = (row[5:7] for row in [*result.rows()][1:3])
    assert [x, y] == pytest.approx([100 * network.recall().accuracy for network in (bare, early)])
    cosines = [np.sqrt(small / large) for large in range(2, 19) for small in range(1, large)]
    assert overlap == pytest.approx(np.mean(cosines))


def test_earlier_models_plot_what_the_watched_networks_give():
    result = run("earlier-models", {"hidden_units": 2}, models="cd-batch,cd-online,bsb")
    batch, online, bsb = networks = [*map(train_one, watched(result))]
    costs = [network.work / 1e6 for network in networks]
    assert values(result, "Does it learn?") == [
        100,
        100,
        pytest.approx(100 * bsb.recall().accuracy),
    ]
    assert values(result, "How much work is learning?") == pytest.approx(costs)
    assert values(result, "Does it slow down?") == pytest.approx([*map(size_r, networks)])
    assert values(result, "Is it slow where people are?")[2] == pytest.approx(people_r(bsb))
    assert ["partial" in row[0] for row in result.findings.table[1:]] == [False, False, True]
    assert costs[1] / costs[0] == pytest.approx(online.epoch / batch.epoch)


def test_mathnet_labels_each_kind_of_practice_rightly(monkeypatch):
    (six,) = finish(run_models([MODELS["bsb"]], range(6)))  # more than one stack
    assert [network.seed for network in six.networks] == [*range(6)]
    quick = six.outcomes[:4]  # to stand in for MATHNET

    def stand_in(models, seeds):
        yield from ()
        return [CodeGroup("", (outcome,)) for outcome in quick]

    monkeypatch.setattr(mathnet, "run_models", stand_in)
    result = run("mathnet")
    shown = plotted(result, "Size effect")
    for (label, _), network in zip(shown, watched(result), strict=True):
        assert network.scheduled == ("schedule" in label.lower())
        assert (np.ptp(network.task.frequencies) > 0) == ("frequencies" in label.lower())
    assert [*shown.values()] == pytest.approx([size_r(outcome.network) for outcome in quick])


def test_a_correlation_is_put_in_words_only_as_far_as_its_interval_goes(monkeypatch):
    monkeypatch.setattr(Condition, "people_r", lambda row, people: row.size_r)
    rows = [
        *map(condition, (0.3, -0.3, 0.24)),
        condition(0.9, right=50),
        condition(0.9, networks=4),
    ]
    for measure in (SIZE_R, FIT):
        tags = [bar.tags[0] for bar in measure.plot("", rows).series]
        assert tags == [*measure.words, "does not learn it", "can't tell"]


@pytest.mark.parametrize(
    ("both", "neither", "verdict"),
    [
        (condition(0.7), condition(0), "Yes"),
        (condition(0.7), condition(0.2), "Partly"),
        (condition(0.7), condition(0.65), "Not shown"),
        (condition(0.2), condition(-0.5), "Not here"),
        (condition(0.7), condition(0, right=50), "Can't tell"),
    ],
)
def test_the_verdict_on_mathnet_follows_the_intervals(both, neither, verdict):
    assert mathnet.headline(both, neither).startswith(verdict)


def test_multiplication_is_learnt_and_set_beside_people_who_multiplied():
    result = run("multiplication", codes="numerosity")
    network = train_one(*watched(result))
    assert network.settle((7, 8, None)).answer == 56 and network.recall().accuracy == 1
    assert values(result, "People (typed)")[0] == pytest.approx(people_r(network))
    children = people_r(network, "multiplication_children")
    assert values(result, "Children") == pytest.approx([children])


@pytest.mark.parametrize(
    ("ours", "rivals", "right", "reverses"),
    [
        (0, 0.6, 100, True),
        (-0.5, 0.1, 100, True),
        (0.6, 0.6, 100, False),
        (0, 0, 100, False),
        (0, 0.6, 50, False),
    ],
)
def test_a_reversal_needs_a_rival_that_does_better(ours, rivals, right, reverses, monkeypatch):
    monkeypatch.setattr(Condition, "people_r", lambda row: row.size_r)
    rows = [condition(ours, code="numerosity"), condition(rivals, right)]
    assert ("reverses" in multiplication.headline(rows)) == reverses


def test_people_meet_both_rules_for_judging_with_the_figures_of_their_tables():
    adults = subjects.people().judged
    assert adults.cost().round().tolist() == [175, 166, 108, 52]
    assert adults.accepted() == pytest.approx([0.083, 0.071, 0.048, 0.035], abs=0.001)
    assert judging.fooled_by_near_misses(adults) and judging.rejects_far_misses_faster(adults)


def test_numerosity_is_fooled_by_near_misses_but_rejects_far_ones_no_faster():
    result = run("verification", preset="connected", networks=2)
    quiet, noisy = "Numerosity", "Numerosity, noise 0.1"
    assert values(result, "Fooled", quiet) + values(result, "Errors", quiet) == [0] * 5
    assert values(result, "Fooled", noisy) == pytest.approx([5.3, 0, 0, 0], abs=1)
    assert values(result, "Errors", noisy) == pytest.approx([6], abs=1)
    assert values(result, "Cost for networks", quiet) == pytest.approx(
        [0.5, 0.6, 0.6, 0.6], abs=0.1
    )
    fits = values(result, "The size effect", quiet) + values(result, "Beside people", quiet)
    assert fits == pytest.approx([0.92, 0.61], abs=0.02)
    like, unlike = result.findings.headline.split(";")
    assert "near misses" in like and "far misses" in unlike
