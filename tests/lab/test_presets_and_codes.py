"""Experiments under the connected preset, and on codes that users drew."""

import numpy as np
import pytest

from mentalbm.errors import InputError
from mentalbm.jobs.steps import finish
from mentalbm.lab.experiments import fragility
from mentalbm.lab.registry import experiments, get_experiment
from mentalbm.model.drawn import drawn_code
from mentalbm.model.settings import resolve
from mentalbm.storage.lab_results import result_from_json, result_to_json

BRIEF = {"max_epochs": 10, "tutor_epochs": 10, "hidden_units": 8, "max_steps": 30}
COPY = drawn_code("Ann, B", np.tri(18), place=3)
WITH_CODES = [
    (name, option.name)
    for name, each in experiments().items()
    for option in each.options
    if option.name in ("code", "codes") and name != "multiplication"
]


def run(name, settings, **options):
    experiment = get_experiment(name)
    small = {"networks": 1, "lesions": 1, "trials": 10, "values": "4,8", "supervised": False}
    declared = {option.name for option in experiment.options}
    options = {name: value for name, value in small.items() if name in declared} | options
    return finish(experiment.reports(experiment.setup(settings, 0, options, [COPY])))


@pytest.mark.parametrize(("name", "option"), WITH_CODES)
def test_a_drawn_copy_gives_numerositys_numbers_and_tutoring_is_declared(name, option):
    settings = resolve("connected", BRIEF)
    typed = "ann, b" if option == "code" else '"ann, b"'
    built_in, drawn = (run(name, settings, **{option: code}) for code in ("numerosity", typed))
    assert [row[6:] for row in drawn.rows()] == [row[6:] for row in built_in.rows()]
    assert drawn.findings.table[1][1:] == built_in.findings.table[1][1:]
    assert ("tutored" in drawn.findings.caveat) == (name != "learnability")
    assert result_from_json(result_to_json(drawn)) == drawn and drawn.setup.drawn == (COPY,)


def test_a_drawn_code_that_cannot_serve_is_refused_at_once():
    with pytest.raises(InputError, match="addition"):
        get_experiment("multiplication").setup(resolve(), 0, {"codes": [COPY.name]}, [COPY])
    with pytest.raises(InputError, match="Two different codes"):
        get_experiment("unseen").setup(resolve(), 0, {}, [COPY, drawn_code("ann, b", np.eye(18))])


@pytest.mark.parametrize("damage", [{"place": 99}, {"matrix": [[1]]}, {"name": "bar"}])
def test_a_saved_result_with_a_damaged_code_is_refused(damage):
    data = result_to_json(run("unseen", resolve("standard", BRIEF), codes=[COPY.name]))
    data["setup"]["drawn"][0] |= damage
    with pytest.raises(InputError, match="Cannot read"):
        result_from_json(data)


@pytest.mark.parametrize("name", ["fragility", "learnability"])
def test_experiments_on_reading_turn_the_tutor_off(name):
    setup = get_experiment(name).setup(resolve("connected", {"forced_tutor_epochs": 300}))
    assert setup.settings.describe() == "connected, tutor_epochs=0"


def test_fragility_changes_what_matters_to_the_connected_machine(monkeypatch):
    monkeypatch.delitem(fragility.CONNECTED_LEARNING, "Reading for 1,500 epochs")
    findings = run("fragility", resolve("connected", {"max_epochs": 2, "max_steps": 3})).findings
    labels = {row[0] for row in findings.table}
    assert {"Hidden bias 0", "Hidden units not linked", "Settling rate 0.25"} <= labels
    assert not labels & {"Settling rate 0.5", "Hidden units linked", "Learning rate 3"}
    assert "tutor is off" in findings.notes[-1]


@pytest.mark.parametrize("name", ["practice", "multiplication"])
def test_the_connected_machines_learning_stays_out_of_the_supervised_preset(name):
    changes = {"learning_rate": 0.03, "tutor_epochs": 600, "hidden_bias": 0, "threshold": 0.1}
    used = get_experiment(name).setup(resolve("connected", changes)).settings
    assert used.preset == "supervised" and set(used.changes()) - {"operation"} == {"threshold"}


def test_fewer_networks_are_the_default_only_under_connected():
    unseen = get_experiment("unseen")
    assert [unseen.setup(resolve(p)).networks for p in ("standard", "connected")] == [20, 5]
    assert unseen.setup(resolve("connected"), 0, {"networks": 20}).networks == 20


def test_a_sweep_shows_where_the_tutor_stepped_in():
    result = run("sweep", resolve("connected", BRIEF), setting="tutor_epochs", values="0,10")
    header, *rows = result.findings.table
    assert [row[header.index("epochs of tutoring")] for row in rows] == ["0", "10"]
    assert result.findings.caveat.endswith("tutor_epochs=10.")
