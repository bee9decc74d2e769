from dataclasses import replace
from random import Random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.ui.driver import finish
from ui.commands import attempt
from ui.lessons.guide import Guide
from ui.lessons.script import parse_lesson
from ui.workspace.undo import MOST_STEPS, MOST_WITH_NETWORKS

BRIEF = {"max_epochs": 5, "tutor_epochs": 0}


@pytest.fixture
def workspace(bare_workspace):
    bare_workspace.state.change_settings(BRIEF)
    bare_workspace.undo.forget()
    return bare_workspace


def train(workspace):
    workspace.training.finish_at_once()
    finish(workspace)
    return workspace.training.history


def test_the_keys_undo_a_setting_and_keep_what_was_made_since(window, driver, notices):
    state, training = driver.workspace.state, driver.workspace.training
    state.change_settings({"hidden_units": 4})
    training.step()
    driver.wait_until_idle()
    QTest.keyClick(window, Qt.Key.Key_N)  # it once discarded the network
    QTest.keyClick(window, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert not state.settings.changes() and "change of settings" in notices[-1]
    assert training.network.epoch == 1 and training.outdated()
    QTest.keyClick(window, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert "nothing to undo" in notices[-1]
    QTest.keyClick(window, Qt.Key.Key_Y, Qt.KeyboardModifier.ControlModifier)
    assert state.settings.hidden_units == 4


def test_a_new_seed_can_be_undone_and_redone(workspace):
    state, training, trained = workspace.state, workspace.training, train(workspace)
    state.new_seed()
    training.step()
    finish(workspace)
    state.choose_code("log")
    workspace.undo.undo()
    assert (state.code, state.seed, training.history) == ("numerosity", 0, trained)
    workspace.undo.redo()
    state.choose_code("numerosity")
    assert (state.seed, training.network.epoch) == (1, 1)


def test_a_removed_study_comes_back_while_a_later_one_runs_on(workspace):
    studies = workspace.studies
    studies.selection.set_networks(1)
    studies.run()
    finish(workspace)
    old = studies.study
    workspace.state.change_settings({"max_epochs": 6})
    studies.remove()
    studies.run()
    workspace.undo.undo()
    assert (studies.study, studies.selected, studies.running) == (old, "Study 1 (2)", "Study 1")
    finish(workspace)
    workspace.undo.redo()
    (later,) = studies.kept.values()
    assert later.complete and later.plan.settings.max_epochs == 6


def test_a_removed_table_comes_back_chosen_and_new_work_has_no_past(workspace):
    tables = workspace.tables
    for title in ("Mine", "Ours"):
        tables.add(replace(tables.current, title=title))
    tables.choose("Mine")
    tables.remove()
    tables.add(replace(tables.current, title="Later"))
    workspace.undo.undo()
    assert [table.name for table in tables.own] == ["Mine", "Ours", "Later"]
    assert tables.chosen == "Mine"
    workspace.document.new()
    assert not workspace.undo.can_undo and not workspace.undo.can_redo


def test_undoing_a_lessons_step_keeps_its_study_and_the_answers(workspace):
    actions = "reset\nset max_epochs=6 tutor_epochs=0\ncodes bar\nnetworks 1\nstudy"
    before, guide = workspace.state.settings, Guide(workspace)
    workspace.tables.choose("multiplication_soh")
    guide.open(parse_lesson(f"# T\n## S\n```do\n{actions}\n```"))
    assert workspace.tables.chosen != "multiplication_soh"
    finish(workspace)
    guide.answer("Mine")
    workspace.undo.undo()
    assert (workspace.tables.chosen, workspace.state.settings) == ("multiplication_soh", before)
    assert workspace.studies.study.complete
    assert "Mine" in workspace.notebook.current.answers.values()


def test_the_earlier_curve_comes_back_with_its_network(workspace):
    state, training, first = workspace.state, workspace.training, train(workspace)
    state.change_settings({"max_epochs": 6})
    second = train(workspace)
    assert training.ghost is first
    state.change_settings({"max_epochs": 7})
    training.restart()
    assert training.ghost is second
    workspace.undo.undo()
    assert (training.history, training.ghost) == (second, first)
    workspace.undo.undo()
    state.change_settings({"threshold": 0.2})
    finish(workspace)
    workspace.undo.undo()
    finish(workspace)
    assert (training.history.network.settings, training.ghost) == (second.network.settings, first)


def test_a_drawn_code_comes_back_step_by_step(workspace):
    state, codes = workspace.state, workspace.codes
    steps = [lambda: codes.add("bar", "Mine"), codes.mirror, lambda: codes.rename("Ours")]
    seen = []
    for step in [*steps, codes.remove]:
        seen.append((codes.own, state.code))
        step()
    for expected in reversed(seen):
        workspace.undo.undo()
        assert (codes.own, state.code) == expected


def test_a_drag_is_one_step(workspace):
    for thresholds in ((0.1, 0.2), (0.3, 0.4)):
        workspace.undo.set_dragging(True)
        for threshold in thresholds:
            workspace.state.change_settings({"threshold": threshold})
    workspace.undo.undo()
    assert workspace.state.settings.threshold == 0.2


@pytest.mark.parametrize(("epochs", "most"), [(0, MOST_STEPS), (1, MOST_WITH_NETWORKS)])
def test_only_the_latest_steps_are_kept(workspace, epochs, most):
    for _ in range(most + 3):
        if epochs:
            workspace.training.step()
            finish(workspace)
        workspace.state.new_seed()
    while workspace.undo.can_undo:
        workspace.undo.undo()
        assert workspace.training.network.epoch == epochs
    assert workspace.state.seed == 3


def test_any_edits_are_undone_and_redone_exactly_and_leave_tables_added_since(workspace):
    random = Random(0)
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
        attempt(random.choice(edits))
        if set_up() != seen[-1]:
            seen.append(set_up())
        if number % 20 == 0:
            tables.add(replace(tables.current, title=f"Table {number}"))
    assert len(seen) > 30
    for move, stages in ((workspace.undo.undo, seen[-2::-1]), (workspace.undo.redo, seen[1:])):
        for expected in stages:
            move()
            assert set_up() == expected and state.code in state.codes and len(tables.own) == 3
