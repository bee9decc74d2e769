"""Solves every challenge in the window, and tests lessons that use drawn codes."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mentalbm.errors import InputError
from mentalbm.model.codes import CODES
from tests.ui.driver import finish
from ui.lessons.script import TEMPLATE, builtin_challenges, read_lesson


def mirror(w):
    w.codes.add("numerosity")
    w.codes.mirror()


def drop_the_unit_that_is_always_on(w):
    w.codes.add("numerosity")
    w.codes.remove_unit(0)


def change(**settings):
    return lambda w: w.state.change_settings(settings)


SOLUTIONS = {
    "Make large sums the fast ones": mirror,
    "Learn the whole table in fewer than 18 units, with no tutor": drop_the_unit_that_is_always_on,
    "Remove numerosity's size effect with one setting": change(hidden_bias=0),
    "Make half the answers wrong, but only ever by one": lambda w: w.settling.damage(silence=0.1),
    "Make ties a fifth faster, and keep the size effect": change(tie_weight=3),
    "Answer in under 10 steps, and keep the size effect": change(settle_rate=1, threshold=0.1),
    "A challenge": change(settle_rate=1),  # the template's
}


def judge(driver):
    driver.wait_until_idle()
    driver.click("Train and judge")
    driver.wait_until_idle()


def test_each_challenge_starts_unsolved_and_can_be_won(trained_window, driver, notices):
    window, trained = trained_window, dict(trained_window.workspace.training.histories)
    workspace, guide, panel = window.workspace, window.side.guide, window.side.lesson_panel
    guide.open(read_lesson(TEMPLATE), 2)
    assert [lesson.steps[place].title for lesson, place in guide.challenges()] == list(SOLUTIONS)
    for lesson, place in guide.challenges():
        guide.open(lesson, place)
        workspace.state.show_page("help")  # which draws nothing while the network learns
        workspace.state.put(histories=trained)
        now, title = workspace.notebook.current, lesson.steps[place].title
        judge(driver)
        assert place in now.tries and place not in now.wins, title
        assert "✗" in "".join(found.text() for _, found in panel.challenge.rows)
        assert not panel.explanation.isVisible()
        SOLUTIONS[title](workspace)
        judge(driver)
        assert place in now.wins, now.standing(place)
        assert panel.explanation.isVisible() and panel.challenge.heading.text() == "✓ Won"
    assert notices == []


def test_a_challenge_paints_on_a_copy_of_a_code_drawn_for_another_task(bare_workspace, guide):
    workspace, codes = bare_workspace, bare_workspace.codes
    codes.add("bar")
    kept = list(codes.own)
    for place in (0, 1):
        guide.open(builtin_challenges(), place)
        workspace.restore(workspace.gather())  # as on another day
        codes.open_editor()
        codes.set_matrix(CODES["numerosity"].patterns(18))
        codes.mirror()
        assert codes.own == (*kept, codes.editing)
        assert workspace.state.code == f"Challenge {place + 1}"
        kept.append(codes.editing)
    guide.close()
    codes.choose("My code")
    codes.mirror()
    assert len(codes.own) == 3 and codes.own[0] != kept[0]


def test_tries_are_judged_unasked_and_kept(trained_window, window, driver, tmp_path):
    workspace, guide = window.workspace, window.side.guide
    guide.open(builtin_challenges(), 3)
    driver.wait_until_idle()
    for amount in (0.1, 0.25):
        workspace.settling.damage(silence=amount)
        driver.wait_until_idle()
    guide.open(builtin_challenges(), 3)  # which heals it, and is no new try
    driver.wait_until_idle()
    guide.close()
    workspace.document.save(tmp_path / "a.mbm")
    driver.wait_until_idle()
    workspace.document.new()
    workspace.document.open(tmp_path / "a.mbm")
    driver.wait_until_idle()
    (kept,) = workspace.notebook.begun
    assert "silence units 10%" in kept.standing(3) and kept.tries[3].values["worst-miss"] > 1
    driver.click("Challenges")
    listed = window.side.lesson_panel.chooser.list
    assert ["Won" in listed.item(row).text() for row in range(6)].index(True) == 3
    QTest.keyClick(listed, Qt.Key.Key_Down)
    QTest.keyClick(listed, Qt.Key.Key_Return)
    assert workspace.notebook.current.place == 1


def test_nothing_is_judged_in_place_of_an_outdated_network_or_unfinished_code(do, guide):
    app = do("set max_epochs=10 tutor_epochs=0", "```goal\nchanges = 0\n```")
    guide.checker.try_now()
    finish(app)
    app.state.change_settings({"hidden_bias": 0})
    finish(app)
    assert app.notebook.current.tries.pop(0).values["changes"] == 2
    app.codes.add()
    app.state.reset_setting("hidden_bias")
    with pytest.raises(InputError, match="No unit is on"):
        guide.checker.try_now()
    finish(app)
    assert not app.notebook.current.tries


def test_a_lesson_brings_its_own_code_and_spares_what_was_painted(do, guide, said):
    rows = " / ".join(f"{n / 18:.3f} 1" for n in range(1, 19))
    app = do(f"""set max_epochs=10 tutor_epochs=0
        DRAW “Two Units” {rows}
        code bar
        trained "Two Units"
        race "Two Units"
        codes "Two Units", bar
        lab unseen codes=bar,"Two Units" """)
    finish(app)
    assert app.training.histories["Two Units"].network.epoch == 10
    assert (app.settling.question.rival, *app.studies.plan.names) == (
        "Two Units",
        "bar",
        "Two Units",
    )
    assert app.lab.options()["codes"] == "bar,Two Units"
    app.codes.choose("Two Units")
    app.codes.add_unit()
    guide.back()
    assert [len(code.matrix[0]) for code in app.codes.own] == [3] and said == []


@pytest.mark.parametrize(("opening", "cause"), [("", "code of your own"), ("draw", "No unit is")])
def test_a_step_waits_for_the_student_s_code_and_locks_nothing(opening, cause, do, guide, said):
    app = do(opening, "> Q\n```try\ncode yours\n```")
    guide.answer("A guess")
    guide.forward()
    assert cause in said[0] and app.predicting and not app.notebook.current.locked


def test_on_explore_each_change_is_a_try_but_the_starting_set_up_is_none(
    trained_window, window, driver
):
    workspace, card = window.workspace, window.side.lesson_panel.challenge
    window.side.guide.open(builtin_challenges(), 0)
    driver.wait_until_idle()
    workspace.restore(workspace.gather())  # as on another day
    driver.wait_until_idle()
    now = workspace.notebook.current
    assert workspace.training.history.finished and not now.tries and not card.button.isVisible()
    mirror(workspace)
    driver.wait_until_idle()
    assert 0 in now.wins
