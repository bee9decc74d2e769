"""The preview of an import, on the People page."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from mentalbm.errors import InputError
from mentalbm.human.reading import limits
from tests.ui.pages.people_steps import choose, from_menu, lines, paste_class, preview, write


@pytest.fixture
def tables(window):
    return window.workspace.tables


@pytest.fixture
def people(window):
    """Its network is trained only briefly, since no test here looks at it."""
    window.workspace.state.change_settings({"max_epochs": 5, "tutor_epochs": 0})
    return window.workspace.people


def test_a_class_is_pooled_and_added_to(driver, window, people, tables, answers, tmp_path):
    edits, folder = [], tmp_path / "class"
    window.workspace.state.edited.connect(lambda: edits.append(None))
    for name, base in (("ann", 500), ("ben", 700), ("ben again", 700)):
        write(folder / f"{name}.csv", base)
    assert "3 handed in, 2 read, 1 needs a look." in preview(driver, folder).summary.text()
    assert window.workspace.state.page == "people" and not tables.own
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    driver.wait_until_idle()
    assert (tables.current.people, tables.current.rt_ms[0], len(edits)) == (2, 720, 1)
    curve = window.page.figure.figure.content.parts[0].series[0]
    reach = 100 * 12.706  # Student's t for two people who are 100 ms off their mean
    band = curve.low[0], curve.y[0], curve.high[0]
    assert band == pytest.approx((750 - reach, 750, 750 + reach))

    write(folder / "cy.csv", 1201)
    answers.append(folder)
    from_menu(driver, window.page.more, "A folder…")
    assert "person already in the table (128)" in window.page.preview.summary.text()
    driver.click("Import")
    assert [(table.name, table.people) for table in tables.own] == [("Class", 3)]
    driver.open_page("compare")
    assert tables.for_operation("addition").title == "Class"


def test_an_ambiguous_file_is_asked_about(driver, window, people, tables, tmp_path):
    header = "problem,first_rt,correct,late_rt"
    paths = [write(tmp_path / f"{n}.csv", base, header) for n, base in enumerate((500, 700))]
    preview(driver, write(tmp_path / "plain.csv", operands=range(3, 10)))
    shown = preview(driver, *paths)
    assert "Which column holds the reaction time?" in shown.question.text.text()
    assert not shown.accept_button.isEnabled()
    assert window.focusWidget() is shown.question.confirm
    with pytest.raises(InputError):
        people.importing.accept()
    driver.click("Use this")
    driver.wait_until_idle()
    assert window.focusWidget() is shown.accept_button
    assert people.importing.preview.tables[0].rt_ms[0] == 720
    driver.click("Change how it is read")
    driver.click("Change this file only")
    choose(driver, shown.form.choices["rt"], "late_rt   (2002;  2003;  2004;  2005)")
    assert people.importing.preview.tables[0].rt_ms[0] == (2002 + 820) / 2
    preview(driver, write(tmp_path / "later.csv", 900, header))
    assert people.importing.preview.tables[0].people == 4  # the answer holds for it too


def test_unit_operation_and_cleaning_can_be_changed(driver, people, tables, notices, tmp_path):
    path = tmp_path / "trials.csv"
    path.write_text("addend1,addend2,rt,correct\n2,3,900,1\n2,4,150,1\n2,5,950,0\n2,6,990,1\n")
    shown = preview(driver, path)
    form = shown.form
    driver.click("Change how it is read")
    assert "Kept 2 of 4 rows. Left out: too fast (1), wrong answer (1)." in shown.summary.text()
    form.limits["min_ms"].setValue(100)
    choose(driver, form.choices["operation"], "multiplication")
    assert "Multiplication: 3 problems" in shown.summary.text()
    form.limits["max_ms"].setValue(50)
    assert "must be above" in notices[-1] and form.limits["max_ms"].value() == 5000
    choose(driver, form.choices["unit"], "seconds")
    assert "too slow (4)" in shown.problem.message.text()
    driver.click("Undo my changes")
    driver.wait_until_idle()
    assert "Addition: 3 problems" in shown.summary.text()


def test_bad_files_say_why_and_lose_nothing(driver, people, tables, notices, tmp_path, monkeypatch):
    (tmp_path / "empty.csv").write_text("")
    shown = preview(driver, write(tmp_path / "good.csv"), tmp_path / "empty.csv")
    assert shown.unread.toPlainText() == "empty.csv: It is empty."
    assert shown.accept_button.isEnabled()
    driver.click("Change how it is read")
    driver.click("Leave out")
    driver.wait_until_idle()
    monkeypatch.setattr(limits, "FILES", 1)
    many = [write(tmp_path / f"{number}.csv") for number in range(2)]
    preview(driver, *many)
    assert "which is the limit" in notices[-1]
    assert [file.name for file in people.importing.files] == ["good.csv"]
    assert shown.accept_button.isEnabled()
    driver.click("Cancel")
    preview(driver, *many)
    assert people.view == "data" and not people.importing.open


def test_cancelling_while_reading_keeps_nothing(driver, window, people, tables, tmp_path):
    window.workspace.worker.hold_all(True)
    people.import_files([write(tmp_path / "ann.csv")])
    driver.wait_until(window.page.preview.progress.isVisible, "the progress bar", 10)
    driver.click("Cancel")
    window.workspace.worker.hold_all(False)
    driver.wait_until_idle()
    assert (people.view, tables.own, people.importing.preview) == ("data", (), None)


def test_ticks_in_the_preview_outlast_another_reading(driver):
    page = paste_class(driver)
    preview, tables = page.preview, driver.workspace.tables
    assert "Dorothea" in preview.unread.toPlainText()
    assert (lines(preview.roster)[0], lines(preview.roster, 1)[0]) == ("Guesser", "guessing")
    driver.click("Untick the flagged")
    driver.workspace.people.importing.set_cleaning(sd=0)
    driver.wait_until_idle()
    driver.click("Import")
    assert (tables.current.people, tables.current.rt_ms[0]) == (3, 900)


def test_the_paste_key_adds_to_the_preview(driver):
    paste_class(driver)
    driver.window.activateWindow()
    driver.wait_until(driver.window.isActiveWindow, "the focus", 10)
    QTest.keySequence(driver.window, QKeySequence.StandardKey.Paste)
    driver.wait_until_idle()
    importing = driver.workspace.people.importing
    assert (len(importing.files), importing.tables[0].people) == (2, 4)


def test_controls_used_before_the_redraw_do_nothing(driver, tmp_path):
    page = paste_class(driver)
    w, preview = driver.workspace, page.preview
    importing = w.people.importing
    (tmp_path / "b.csv").write_text("a,b,rt1,rt2\n2,3,800,900")
    w.people.import_files([tmp_path / "b.csv"])
    driver.wait_until_idle()
    old_question = importing.reading.question
    importing.leave_out_file()
    driver.wait_until_idle()
    importing.show_reading(1)
    importing.answer(old_question.candidates[0])
    assert importing.reading.name == "pasted text" and not importing.busy
    importing.accept()
    preview.form.file.activated.emit(0)
    preview.roster.lines.setData(
        preview.roster.lines.index(0, 0), 0, Qt.ItemDataRole.CheckStateRole
    )
    preview.form.pool_orders.click()
    driver.wait_until_idle()
    assert w.tables.current.people == 4
    assert not (importing.open or importing.preview or importing.choices.pool_orders)
