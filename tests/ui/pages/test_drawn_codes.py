"""Drawing a code, with real mouse and key events."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mentalbm.charts import code_colour
from mentalbm.code_files import write_code
from mentalbm.errors import InputError
from mentalbm.model.codes import CODES
from mentalbm.model.drawn import drawn_code
from mentalbm.storage import Work, load, save
from ui.style.theme import LIGHT, marker
from ui.workspace.sheets import take_codes

LEFT, RIGHT, Key = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.Key


@pytest.fixture
def editor(window, driver):
    """With a blank code, and networks that are quickly trained."""
    window.workspace.state.change_settings({"max_epochs": 40, "tutor_epochs": 10})
    window.workspace.codes.add()
    driver.open_page("explore")
    return window.page.code


@pytest.fixture
def stroke(editor, driver):
    def drag(start, end, button=LEFT):
        first, last = (editor.grid.place_of(*cell).center().toPoint() for cell in (start, end))
        QTest.mousePress(editor.grid, button, pos=first)
        QTest.mouseMove(editor.grid, last)
        QTest.mouseRelease(editor.grid, button, pos=last)
        driver.wait_until_idle()

    return drag


def test_a_painted_copy_of_numerosity_takes_numerosity_s_steps(window, stroke):
    training = window.workspace.training
    window.workspace.codes.set_matrix(np.tri(18) * (np.arange(18) > 1)[:, None])
    window.page.catch_up()
    for row in range(2):
        stroke((row, 0), (row, row))
    mine, built_in = (training.histories[name] for name in ("My code", "numerosity"))
    assert mine.recall.steps.any() and np.array_equal(mine.recall.steps, built_in.recall.steps)

    stroke((0, 5), (0, 5))
    assert training.history.network.layout.code.matrix[0][5] == 1
    window.workspace.undo.undo()
    assert training.history is mine


def test_twins_are_named_dim_the_picture_and_are_never_the_chosen_code(window, editor, stroke):
    state, codes = window.workspace.state, window.workspace.codes
    stroke((0, 0), (17, 17))
    assert state.code == "My code" and not window.page.curve.busy
    stroke((2, 2), (3, 3), RIGHT)
    assert (state.code, list(state.codes)) == ("numerosity", list(CODES))
    assert "3 and 4 have the same pattern" in editor.status.text()
    assert window.page.curve.busy and window.page.race.busy
    window.workspace.undo.undo()
    assert state.code == codes.editing.name == "My code"
    state.change_settings({"operation": "multiplication"})
    assert state.code == "numerosity" and "for addition" in codes.why_untrainable(codes.editing)
    state.choose_code("bar")
    assert codes.editing is None


def test_painting_from_the_keyboard_and_in_grey(window, editor, stroke):
    codes = window.workspace.codes

    def press(key, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(editor.grid, key, modifier)
        window.page.catch_up()

    for key in (Key.Key_Space, Key.Key_Right, Key.Key_5, Key.Key_Down):
        press(key)
    press(Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert codes.matrix[:2, :4].tolist() == [[1, 0.5, 0, 0], [0, 1, 1, 0]]
    for key in (Key.Key_Left, Key.Key_Minus, Key.Key_Plus, Key.Key_Plus):
        press(key)
    assert codes.matrix.shape == (18, 19)
    assert codes.matrix[:2, :4].tolist() == [[1, 0, 0, 0], [0, 1, 0, 0]]
    editor.grid.brush = 0.75
    stroke((4, 0), (4, 18))
    assert set(codes.matrix[4]) == {0.75}


def test_mirror_and_shuffle(bare_workspace):
    codes = bare_workspace.codes
    codes.mirror()
    assert codes.matrix.sum(axis=1).tolist() == list(range(18, 0, -1))
    codes.shuffle("units")
    assert codes.matrix.sum(axis=1).tolist() == list(range(18, 0, -1))
    codes.shuffle("numbers")
    assert sorted(codes.matrix.sum(axis=1)) == list(range(1, 19)) != list(codes.matrix.sum(axis=1))


def test_names_are_checked_and_never_pick_a_theme_s_colour(bare_workspace):
    codes = bare_workspace.codes
    codes.add()
    with pytest.raises(InputError, match="built-in"):
        codes.rename("Log line")
    codes.rename("text")
    for _ in range(7):
        codes.add("bar", "TEXT")
    with pytest.raises(InputError, match="already a code"):
        codes.rename("Text")
    with pytest.raises(InputError, match="room for 8"):
        codes.add()
    roles = [code_colour(code) for code in (*CODES.values(), *codes.own)]
    assert len({LIGHT[role] for role in [*roles, "text"]}) == 14
    assert len(set(map(marker, roles))) == 13


def test_codes_are_saved_though_unfinished_and_a_removal_is_undone(bare_workspace, tmp_path):
    app, codes = bare_workspace, bare_workspace.codes
    codes.add("log", "Blurry")
    codes.add()
    drawn = codes.own
    save(tmp_path / "a.mbm", app.gather())
    codes.remove()
    app.undo.undo()
    assert codes.own == drawn
    app.restore(Work())
    assert codes.own == ()
    app.restore(load(tmp_path / "a.mbm"))
    assert codes.own == drawn and app.state.code == "Blurry"


def test_imported_sheets_race_in_one_study_or_none_is_taken(window, notices, tmp_path):
    app, paths = window.workspace, [tmp_path / name for name in ("a.csv", "b.xlsx", "c.csv")]
    write_code(paths[0], CODES["bar"])
    write_code(paths[1], CODES["symbolic"])
    paths[2].write_text("0,1\n" * 17 + "0,2\n")
    with pytest.raises(InputError, match=r"c\.csv\. Row 18, column 2"):
        take_codes(app, paths)
    assert app.codes.own == ()

    write_code(paths[2], drawn_code("c", np.ones((18, 2))))
    app.state.change_settings({"max_epochs": 10, "tutor_epochs": 0})
    take_codes(app, paths)
    assert app.studies.study.plan.names == ("numerosity", "a", "b")
    assert "“c” is left out" in notices[-1]
    window.files.take(paths[:1])
    assert (len(app.codes.own), app.codes.editing.name, app.state.page) == (3, "a", "explore")
