"""What "Copy as command" and "Copy as Python" give is run, and must give the same result."""

import re
import shlex

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

import mentalbm
from mentalbm import cli
from mentalbm.analysis.history import History, train_one_epoch
from mentalbm.analysis.runner import finish_study
from mentalbm.analysis.study import make_plan
from mentalbm.analysis.summary import fact_rows
from mentalbm.code_files import write_code
from mentalbm.files import csv_text
from mentalbm.model.codes import CODES
from mentalbm.model.drawn import drawn_code
from mentalbm.model.families import create_inspectable
from mentalbm.model.settings import resolve
from mentalbm.storage import load
from ui.export.menu import fill_export_menu
from ui.figures import repeat

CODE = drawn_code('Sam\'s "best" $code', CODES["log"].patterns(18))
SHORT = {"max_epochs": 12, "tutor_epochs": 20, "hidden_units": 8, "weight_decay": 1 / 3e4}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_commands(lines):
    for line in lines.splitlines():
        program, *arguments = shlex.split(line)
        assert (program, cli.run_command(cli.parse(arguments))) == ("mentalbm", 0)


def run_python(source):
    exec(source, names := {})
    return names


def same_weights(first, second):
    return all(map(np.array_equal, first.links(), second.links()))


@pytest.mark.parametrize("epoch", [5, 12, 17, 32], ids=["reading", "read", "tutored", "given up"])
def test_a_network_is_repeated_wherever_it_was_stopped(tmp_path, capsys, epoch):
    history = History.begin(create_inspectable(CODE, resolve("connected", SHORT), 3))
    for _ in range(epoch):
        history = train_one_epoch(history)
    network = history.network
    made = repeat.of_network(network, "7 + 8")()
    write_code(tmp_path / repeat.sheet_name(CODE), CODE)
    run_commands(made.command)
    (again,) = load(tmp_path / "network.mbm").histories.values()
    assert same_weights(again.network, network) and "7 + 8" in capsys.readouterr().out
    names = run_python(made.python)
    assert same_weights(names["network"], network)
    assert np.array_equal(names["trajectory"].visible, network.settle((7, 8, None)).visible)


def test_a_race_is_repeated(capsys):
    bar, log = (mentalbm.train(code, max_epochs=30) for code in ("bar", "log"))
    asked = [(bar, "7 + 8"), (bar, "15 − 7"), (log, "3 + ? = 8")]
    made = repeat.of_race(asked)()
    run_python(made.python)
    runs = [mentalbm.ask(*each) for each in asked]
    assert capsys.readouterr().out.splitlines() == [f"{t.answer} {t.steps}" for t in runs]
    run_commands(made.command)
    steps = re.findall(r"in (\d+) steps", capsys.readouterr().out)
    assert steps == [str(t.steps) for t in runs] and made.command.count(" train ") == 2


@pytest.mark.parametrize("built_in", [["bar"], []])
def test_a_study_is_repeated(tmp_path, built_in):
    code = drawn_code("A, b", CODE.matrix)
    settings = resolve("connected", {**SHORT, "input_noise": 0.1})
    plan = make_plan([*built_in, code], settings, 2, 5, trials=2)
    expected, made = csv_text(fact_rows(finish_study(plan))), repeat.of_study(plan)()
    write_code(tmp_path / repeat.sheet_name(code), code)
    run_commands(f"{made.command} --csv command.csv")
    run_python(made.python)["study"].to_csv("python.csv")
    assert [(tmp_path / f"{way}.csv").read_text() for way in ("command", "python")] == [
        expected
    ] * 2


def test_a_study_that_was_measured_again_is_trained_as_it_was(studied_window, driver, tmp_path):
    workspace = studied_window.workspace
    workspace.state.change_settings({"max_epochs": 30, "start_activity": 1})
    driver.wait_until_idle()
    shown = workspace.studies.shown
    expected, made = csv_text(fact_rows(shown.comparison.study)), shown.figure.repeat()
    assert expected != csv_text(fact_rows(shown.source))
    assert "--set start_activity" not in made.command
    run_commands(f"{made.command} --csv command.csv")
    (study := run_python(made.python)["study"]).to_csv("python.csv")
    assert {(tmp_path / f"{way}.csv").read_text() for way in ("command", "python")} == {expected}
    assert shown.figure.caveat == (
        "Trained with Starting activity 0, and measured again with Starting activity 1."
    )
    with pytest.raises(mentalbm.InputError, match="hidden_units needs new training"):
        study.remeasured(hidden_units=3)


def test_the_menu_saves_the_sheet_that_the_network_was_trained_on(
    window, driver, answers, tmp_path
):
    workspace, menu = window.workspace, QMenu(window)
    workspace.codes.add("bar", "Mine")
    workspace.training.step()
    driver.open_page("train")
    fill_export_menu(menu, window.page.figures()[0], window, workspace.state)
    trained = workspace.training.network
    workspace.codes.mirror()
    answers.append(tmp_path)
    next(each for each in menu.actions() if each.text() == "Copy as command").trigger()
    run_commands(QGuiApplication.clipboard().text())
    assert same_weights(load(tmp_path / "network.mbm").histories["Mine"].network, trained)
