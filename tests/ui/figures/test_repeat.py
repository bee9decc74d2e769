"""What "Copy as command" and "Copy as Python" give is run, and must give the same result."""

import math
import shlex
from collections import Counter
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

import mentalbm
from mentalbm import cli
from mentalbm.analysis.comparison import Comparison
from mentalbm.code_files import write_code
from mentalbm.jobs.steps import finish
from mentalbm.model.codes import CODES
from mentalbm.model.drawn import drawn_code
from mentalbm.storage import load, save
from ui.commands import attempt
from ui.export.menu import fill_export_menu
from ui.figures import repeat

CODE = drawn_code('Sam\'s "best" $code', CODES["log"].patterns(18))
SHORT = {"max_epochs": 6, "tutor_epochs": 10, "hidden_units": 8, "weight_decay": 1 / 3e4}
RECALL = {"start_activity": 1, "threshold": 0.3, "input_noise": 0.1, "settle_rate": 1}
TABLES = ["addition_children", "addition_course_words"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_commands(lines):
    for line in lines.splitlines():
        program, *arguments = shlex.split(line)
        assert (program, cli.run_command(cli.parse(arguments))) == ("mentalbm", 0)


def random_changes(app, random):
    """By page: things that a user does there."""
    state, training, settling = app.state, app.training, app.settling
    studies, compare = app.studies, app.compare

    def remeasure():
        state.change_settings(dict([random.choice(list(RECALL.items()))]))

    def retrain(epochs):
        state.reset_settings()
        state.change_settings({**SHORT, "forced_tutor_epochs": random.choice([0, 0, 5])})
        state.choose_code(random.choice(["numerosity", "bar", CODE.name]))
        training.restart()
        for _ in range(epochs):
            training.step()

    def new_study(stopped):
        compare.show(predictor="sum", leave_out_ties=False)
        studies.selection.choose_codes(["numerosity", random.choice(["bar", CODE.name])])
        studies.run_other_networks()
        if stopped:
            studies.cancel()

    return {
        "train": [
            lambda: retrain(random.randint(1, 20)),
            training.finish_at_once,
            training.restart,
            lambda: training.keep_training(3),
            lambda: training.rewind(random.randint(0, 15)),
            remeasure,
        ],
        "settle": [
            lambda: settling.ask(random.choice(["7+8", "15-7", "3+?=8"])),
            lambda: settling.race(random.choice([None, "2+3"])),
            lambda: settling.damage(cut=0.3),
            settling.heal,
        ],
        "compare": [
            lambda: new_study(stopped=False),
            lambda: new_study(stopped=True),
            lambda: app.tables.choose(random.choice(TABLES)),
            lambda: compare.show(predictor=random.choice(["sum", "min"])),
            lambda: compare.show(leave_out_ties=random.random() < 0.3),
            remeasure,
        ],
    }


def on_screen(app):
    """What the command must print, and what the Python must."""
    if app.state.page == "train":
        recall = app.training.network.recall()
        return [f"{recall.correct.sum()} of 81 facts right"], [str(recall.accuracy)]
    if app.state.page == "settle":
        runs = [settled.trajectory for settled in app.settling.settled]
        said = [f"answer {t.answer} in {t.steps} steps" if t.steps else "no answer" for t in runs]
        return said, [f"{t.answer} {t.steps}" for t in runs]
    shown = app.compare.shown.comparison
    assert app.compare.options.predictor == "sum"
    # A drawn code is named after its sheet, so the names may differ.
    cells = [list(summary.cells().values()) for summary in shown.summaries.values()]
    rows = [part for row in cells for part in (row[:-5], row[-5:])]
    return (
        [*(" ".join(map(str, row)) for row in rows), *(v.reason for v in shown.verdicts)],
        [f"{code} {s.accuracy} {s.size_r}" for code, s in shown.summaries.items()]
        + [f"{verdict.claim} {verdict.result}" for verdict in shown.verdicts],
    )


def test_whatever_is_copied_repeats_the_screen(window, driver, tmp_path, capsys):
    app, random, outcomes, printed = window.workspace, Random(0), Counter(), {}
    app.state.change_settings(SHORT)
    app.codes.add(CODE, CODE.name)
    app.training.set_speed(math.inf)
    app.studies.selection.set_networks(2)
    changes = random_changes(app, random)
    turns = {page: cycle(random.sample(some, len(some))) for page, some in changes.items()}
    for page in ["train", "train", "train", "settle", "compare", "compare"] * 6:
        app.state.show_page(page)
        attempt(next(turns[page]))
        driver.wait_until_idle(paint=False)
        figures = window.page.figures()
        if not (figures and figures[0].repeat):
            outcomes[page, "not offered"] += 1
            continue
        made = figures[0].repeat()
        if not attempt(finish, made.check()):
            outcomes[page, "refused"] += 1
            continue
        for code in made.sheets:
            write_code(tmp_path / repeat.sheet_name(code), code)
        ways = (run_commands, made.command), (lambda source: exec(source, {}), made.python)
        for (run, source), expected in zip(ways, on_screen(app), strict=True):
            if source not in printed:
                run(source)
                printed[source] = " ".join(capsys.readouterr().out.split())
            assert [t for t in expected if " ".join(t.split()) not in printed[source]] == [], source
        outcomes[page, "repeated"] += 1
    for page in changes:
        assert outcomes[page, "repeated"] and outcomes[page, "not offered"], outcomes


@pytest.mark.parametrize("version", [1, 2, 3])
def test_nothing_from_an_older_file_is_offered_even_once_it_is_saved_again(version):
    save("again.mbm", load(Path(__file__).parents[2] / "storage" / f"version-{version}.mbm"))
    work = load("again.mbm")
    offers = [repeat.of_networks({live.checkpoints[-1]: ()}) for live in work.histories.values()]
    offers += [repeat.of_study(Comparison(s, mentalbm.people())) for s in work.studies.values()]
    assert len(offers) > 1 and not any(offers)


def test_weights_that_training_would_not_give_are_refused(trained):
    with pytest.raises(mentalbm.InputError, match="other weights"):
        finish(repeat.of_networks({replace(trained, seed=1): ()})().check())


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
    next(item for item in menu.actions() if item.text() == "Copy as command").trigger()
    driver.wait_until(lambda: "Mine" in QGuiApplication.clipboard().text(), "the command")
    run_commands(QGuiApplication.clipboard().text())
    again = load(tmp_path / "network.mbm").histories["Mine"].network
    np.testing.assert_equal(again.links(), trained.links())
