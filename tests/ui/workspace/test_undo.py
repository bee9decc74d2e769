from dataclasses import replace
from random import Random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from ui.lessons.script import parse_lesson
from ui.workspace.undo import MOST_WITH_NETWORKS

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def undo(window, driver):
    def press(key=Qt.Key.Key_Z):
        driver.wait_until_idle()
        QTest.keyClick(window, key, CTRL)
        driver.wait_until_idle()

    return press


def test_n_does_nothing_and_a_new_seed_can_be_undone_and_redone(trained_window, driver, undo):
    state, training = driver.workspace.state, driver.workspace.training
    trained = training.history
    driver.open_page("help")  # where nothing trains by itself
    QTest.keyClick(trained_window, Qt.Key.Key_N)
    assert training.history is trained
    driver.window.commands["new_seed"].trigger()
    training.step()
    driver.wait_until_idle()
    state.choose_code("log")
    undo()
    assert (state.code, state.seed, training.history) == ("numerosity", 0, trained)
    undo(Qt.Key.Key_Y)
    state.choose_code("numerosity")
    assert (state.seed, training.network.epoch) == (1, 1)


def test_undoing_a_setting_keeps_what_was_made_since(window, driver, undo, notices):
    state, training = driver.workspace.state, driver.workspace.training
    driver.workspace.undo.forget()
    state.change_settings({"hidden_units": 4})
    training.step()
    undo()
    assert not state.settings.changes() and notices[-1] == "Undone: change of settings."
    assert training.network.epoch == 1 and training.outdated()
    undo()
    assert notices[-1] == "There is nothing to undo."


def test_a_removed_study_comes_back_while_a_later_one_runs_on(studied_window, driver):
    workspace, studies = driver.workspace, driver.workspace.studies
    old = studies.study
    workspace.state.change_settings({"max_epochs": 5, "tutor_epochs": 0})
    studies.remove()
    studies.run()
    workspace.undo.undo()
    assert (studies.study, studies.selected, studies.running) == (old, "Study 1 (2)", "Study 1")
    driver.wait_until_idle()
    workspace.undo.redo()
    (later,) = studies.kept.values()
    assert later.complete and later.plan.settings.max_epochs == 5


def test_a_removed_table_comes_back_chosen_and_new_work_has_no_past(window, driver, undo):
    tables = driver.workspace.tables
    for title in ("Mine", "Ours"):
        tables.add(replace(tables.current, title=title))
    tables.choose("Mine")
    tables.remove()
    tables.add(replace(tables.current, title="Later"))
    undo()
    assert ([table.name for table in tables.own], tables.chosen) == (
        ["Mine", "Ours", "Later"],
        "Mine",
    )
    driver.workspace.document.new()
    assert not driver.workspace.undo.can_undo and not driver.workspace.undo.can_redo


def test_undoing_a_reset_brings_back_the_chosen_people_and_keeps_the_steps_study(window, driver):
    workspace, actions = (
        window.workspace,
        "reset\nset max_epochs=5 tutor_epochs=0\ncodes bar\nnetworks 1\nstudy",
    )
    workspace.tables.choose("multiplication_soh")
    window.side.guide.open(parse_lesson(f"# T\n## S\n```do\n{actions}\n```"))
    assert workspace.tables.chosen != "multiplication_soh"
    driver.wait_until_idle()
    workspace.undo.undo()
    assert (
        workspace.tables.chosen == "multiplication_soh" and not workspace.state.settings.changes()
    )
    assert workspace.studies.study.complete


def test_the_earlier_curve_comes_back_with_its_network(trained_window, driver, undo):
    state, training = driver.workspace.state, driver.workspace.training
    first = training.history
    driver.open_page("help")  # where nothing trains by itself
    state.change_settings({"max_epochs": 5, "tutor_epochs": 0})
    training.finish_at_once()
    driver.wait_until_idle()
    second = training.history
    assert training.ghost is first
    state.change_settings({"max_epochs": 6})
    training.restart()
    assert training.ghost is second
    undo()
    assert (training.history, training.ghost) == (second, first)
    undo()
    state.change_settings({"threshold": 0.2})
    undo()
    assert (training.history.network.settings, training.ghost) == (second.network.settings, first)


def test_undoing_a_lessons_step_keeps_the_answers(trained_window, driver, undo):
    state, guide = driver.workspace.state, trained_window.side.guide
    guide.open(guide.offered()[0], 1)
    driver.wait_until_idle()
    before = state.settings
    state.change_settings({"threshold": 0.5})
    guide.forward()
    driver.wait_until_idle()
    guide.answer("Mine")
    undo()
    assert state.settings == before
    assert "Mine" in driver.workspace.notebook.current.answers.values()


def test_a_drawn_code_comes_back_step_by_step(window, driver, undo):
    state, codes = driver.workspace.state, driver.workspace.codes
    steps = [lambda: codes.add("bar", "Mine"), codes.mirror, lambda: codes.rename("Ours")]
    seen = []
    for step in [*steps, codes.remove]:
        seen.append((codes.own, state.code))
        step()
        driver.wait_until_idle()
    for expected in reversed(seen):
        undo()
        assert (codes.own, state.code) == expected


def test_only_the_latest_discarded_networks_are_kept(window, driver):
    workspace, undone = window.workspace, 0
    for _ in range(MOST_WITH_NETWORKS + 3):
        workspace.training.step()
        driver.wait_until_idle()
        workspace.state.new_seed()
        driver.wait_until_idle()
    while workspace.undo.can_undo:
        workspace.undo.undo()
        undone += 1
        assert workspace.training.network.epoch == 1
    assert undone == MOST_WITH_NETWORKS


def test_any_edits_are_undone_and_redone_exactly_and_leave_tables_added_since(window):
    workspace, random = window.workspace, Random(0)
    state, codes, tables = workspace.state, workspace.codes, workspace.tables
    edits = [
        state.new_seed,
        lambda: state.change_settings({"hidden_units": random.randrange(2, 9)}),
        lambda: state.change_settings({"operation": random.choice(["addition", "multiplication"])}),
        lambda: codes.add(random.choice(["bar", None])),
        lambda: codes.rename(random.choice("ABC")),
        codes.mirror,
        codes.remove,
    ]

    def set_up():
        return state.settings, state.seed, codes.own

    seen = [set_up()]
    for number in range(60):
        state.attempt(random.choice(edits))
        if set_up() != seen[-1]:
            seen.append(set_up())
        if number % 20 == 0:
            tables.add(replace(tables.current, title=f"Table {number}"))
    assert len(seen) > 30
    for move, stages in ((workspace.undo.undo, seen[-2::-1]), (workspace.undo.redo, seen[1:])):
        for expected in stages:
            move()
            assert set_up() == expected and state.code in state.codes and len(tables.own) == 3
