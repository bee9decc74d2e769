"""The experiments on earlier models, against networks trained alone."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.summary import Summary
from mentalbm.errors import InputError
from mentalbm.human.builtin import builtin_table
from mentalbm.jobs.steps import finish
from mentalbm.lab.experiments import mathnet
from mentalbm.lab.registry import get_experiment
from mentalbm.model.settings import resolve
from mentalbm.model.training import train_one
from mentalbm.storage.lab_results import result_from_json, result_to_json


def run(name, changes=None, **options):
    """As it comes back from a saved file."""
    experiment = get_experiment(name)
    setup = experiment.setup(resolve("standard", changes), 3, {"networks": 1, **options})
    result = finish(experiment.reports(setup))
    return result_from_json(json.loads(json.dumps(result_to_json(result))))


def watchable(result):
    return list(get_experiment(result.experiment).watchable(result.setup))


def retrained(result):
    return [train_one(model.create(result.setup.seed)) for model in watchable(result)]


def plotted(result):
    panels = result.findings.charts[0].panels
    return {panel.title: [y for series in panel.series for y in series.y] for panel in panels}


def size_r(network):
    recall = network.recall()
    return np.corrcoef(network.task.sums[recall.correct], recall.steps[recall.correct])[0, 1]


def people_r(network, name="multiplication_soh"):
    people = builtin_table(name)
    facts = [network.task.fact_index((a, b, None)) for a, b in people.operands]
    times = network.recall().times[facts]
    return np.corrcoef(times[times > 0], people.rt_ms[times > 0])[0, 1]


def test_the_comparison_plots_what_the_watched_networks_give():
    result = run("earlier-models", {"hidden_units": 2}, models="cd-batch,cd-online,bsb")
    batch, online, bsb = networks = retrained(result)
    shown = plotted(result)
    assert shown["Accuracy"] == pytest.approx([100 * n.recall().accuracy for n in networks])
    assert shown["Cost of learning"] == pytest.approx([n.work / 1e6 for n in networks])
    assert shown["Size effect"] == pytest.approx([size_r(n) for n in networks])
    assert shown["Fit to people"][2] == pytest.approx(people_r(bsb))
    assert [row[-1] for row in result.findings.table[1:]] == ["", "", "partial table"]
    assert f"cost {online.epoch / batch.epoch:.1f} for CD fact by fact." in result.findings.sentence
    assert "For multiplication, none learnt enough" in result.findings.sentence
    assert "hidden_units" not in result.caption


def test_more_networks_than_a_stack_are_all_counted():
    findings = run("earlier-models", models="cd-batch", networks=6).findings
    assert "6 of 6" in findings.table[1]


def test_an_unknown_model_is_refused_before_training():
    with pytest.raises(InputError, match="one or more of boltzmann"):
        get_experiment("earlier-models").setup(resolve(), 0, {"models": "hopfield"})


def test_mathnet_labels_each_kind_of_practice_rightly():
    result = run("mathnet")
    labels = result.findings.charts[0].panels[0].x.categories
    for label, model in zip(labels, watchable(result), strict=True):
        network = model.create(0)
        assert network.scheduled == ("schedule" in label.lower())
        assert (np.ptp(network.task.frequencies) > 0) == ("frequencies" in label.lower())
    neither = train_one(watchable(result)[-1].create(3))
    assert plotted(result)["Size effect"][-1] == pytest.approx(size_r(neither))
    assert result.findings.sentence.startswith("Can't tell")


@pytest.mark.parametrize(
    ("both", "neither", "accuracy", "verdict"),
    [
        (0.7, 0.0, 1, "Yes"),
        (0.7, 0.2, 1, "Partly"),
        (0.7, 0.6, 1, "Not shown"),
        (0.2, -0.5, 1, "Not here"),
        (0.7, 0.0, 0.5, "Can't tell"),
    ],
)
def test_the_verdict_on_mathnet_follows_the_intervals(both, neither, accuracy, verdict):
    def measured(r):
        r = Estimate(r, r - 0.1, r + 0.1)
        return SimpleNamespace(summary=Summary("", 10, accuracy, 10, 100, r, r, r, r, 64))

    found = {"mathnet": measured(both), "mathnet-plain": measured(neither)}
    assert mathnet.sentence(found).startswith(verdict)


def test_multiplication_is_learnt_and_set_beside_people_who_multiplied():
    result = run("multiplication", codes="numerosity")
    (network,) = retrained(result)
    assert network.settle((7, 8, None)).answer == 56 and network.recall().accuracy == 1
    shown = plotted(result)
    assert shown["Typed products"] == pytest.approx([people_r(network)])
    assert shown["Children multiplying"] == pytest.approx(
        [people_r(network, "multiplication_children")]
    )


def test_a_study_of_multiplication_runs_from_the_command_line(command):
    line = "study --preset supervised --set operation=multiplication --codes symbolic --networks 1"
    done = command(*line.split())
    assert done.returncode == 0
    assert "1 of 1" in done.stdout and "Soh" in done.stdout and "Faulkenberry" not in done.stdout
