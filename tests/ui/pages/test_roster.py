"""A class on the People page: pasted codes, who counts, groups, and names kept private."""

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtTest import QTest

from mentalbm.files import csv_text
from mentalbm.human.timed_test.forms import PRACTICE, form_items
from mentalbm.human.timed_test.result_code import result_code
from mentalbm.human.timed_test.run import Trial

NAMES = ["Annabel", "Benedict", "Cornelia", "Guesser"]


def form():
    """Each takes 100 ms longer than the one before, and the last always says "true"."""
    rows = [["Name", "Room", "Code"]]
    for n, name in enumerate(NAMES):
        items = (*PRACTICE, *form_items("short"))
        trials = [Trial(each, each.true or n == 3, 800 + 100 * n) for each in items]
        rows.append(
            [name, ("east", "west")[n % 2], result_code(f"r{n:012x}", "x", "short", trials)]
        )
    return csv_text([*rows, ["Dorothea", "east", rows[1][2][:-30]]])


def lines(roster, column=0):
    model = roster.lines
    return [model.data(model.index(row, column)) for row in range(model.rowCount())]


def from_menu(driver, button, title):
    button.menu().aboutToShow.emit()
    next(action for action in button.menu().actions() if action.text() == title).trigger()
    driver.wait_until_idle()


@pytest.fixture
def page(driver):
    driver.open_page("people")
    QGuiApplication.clipboard().setText(form())
    from_menu(driver, driver.window.page.import_button, "Paste results")
    driver.wait_until_idle()
    return driver.window.page


@pytest.fixture
def kept(driver, page):
    driver.click("Import")
    driver.click("Roster")
    driver.wait_until_idle()
    return page.roster


def test_ticks_in_the_preview_outlast_another_reading(driver, page):
    preview, tables = page.preview, driver.workspace.tables
    assert "Dorothea" in preview.unread.toPlainText()
    assert (lines(preview.roster)[0], lines(preview.roster, 1)[0]) == ("Guesser", "guessing")
    driver.click("Untick the flagged")
    driver.workspace.people.importing.set_cleaning(sd=0)
    driver.wait_until_idle()
    driver.click("Import")
    assert (tables.current.people, tables.current.rt_ms[0]) == (3, 900)


def test_the_paste_key_adds_to_the_preview(driver, page):
    driver.window.activateWindow()
    driver.wait_until(driver.window.isActiveWindow, "the focus", 10)
    QTest.keySequence(driver.window, QKeySequence.StandardKey.Paste)
    driver.wait_until_idle()
    importing = driver.workspace.people.importing
    assert (len(importing.files), importing.tables[0].people) == (2, 4)


def test_ticking_later_undoing_and_reopening(driver, kept, answers, tmp_path):
    w, view = driver.workspace, kept.list.view
    view.selectRow(0)
    QTest.keyClick(view, Qt.Key.Key_Space)
    assert w.tables.current.rt_ms[0] == 900
    driver.wait_until_idle()
    w.tables.remove()
    driver.wait_until_idle()
    assert (w.people.view, w.tables.own) == ("data", ())
    w.undo.undo()
    assert w.tables.current.rt_ms[0] == 900
    driver.click("Roster")
    answers.append(tmp_path / "roster.xlsx")
    driver.click("Save the roster…")
    rows = list(openpyxl.load_workbook(tmp_path / "roster.xlsx").active.values)
    assert rows[4][:3] == ("Guesser", "addition", "no")
    w.document.save(tmp_path / "work.mbm")
    driver.wait_until_idle()
    w.document.open(tmp_path / "work.mbm")
    driver.wait_until_idle()
    assert lines(kept.list) == ["Person 4", "Person 1", "Person 2", "Person 3"]
    driver.click("Tick all")
    assert w.tables.current.rt_ms[0] == 950


def test_groups_by_a_column_and_by_hand(driver, page, kept, answers):
    def curves():
        from_menu(driver, kept.groups, "Compare the groups")
        found = {s.label: s.y[0] for s in page.figure.figure.content.series if s.in_legend}
        driver.click("Roster")
        driver.wait_until_idle()
        return found

    from_menu(driver, kept.groups, "By the column Room")
    assert curves() == {"east": 900, "west": 1000}
    kept.list.view.selectRow(0)
    answers.append("back row")
    from_menu(driver, kept.groups, "Put the selected person in a new group…")
    assert curves() == {"back row": 1100, "east": 900, "west": 900}


def test_two_built_in_tables_on_one_plot(driver):
    driver.open_page("people")
    people, view = driver.workspace.people, driver.window.page.figure
    driver.workspace.worker.hold_all(True)
    people.compare_with("addition_faulkenberry_digits")
    driver.window.page.catch_up()
    assert view.busy
    driver.workspace.worker.hold_all(False)
    driver.wait_until_idle()
    assert "correlate +0.97" in view.figure.details and not view.busy
    people.compare_with("subtraction_children")
    driver.wait_until_idle()
    labels = [each.label for each in view.figure.content.series if each.in_legend]
    assert labels == ["Adults (addition)", "Children subtracting (subtraction)"]
    assert "Faulkenberry" in view.figure.credit and "ds001486" in view.figure.credit


def test_controls_used_before_the_redraw_do_nothing(driver, page, tmp_path):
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


def test_a_drawn_code_beside_people(driver):
    w = driver.workspace
    w.state.change_settings({"max_epochs": 5})
    w.codes.add("numerosity", "text")
    driver.open_page("people")
    driver.wait_until_idle()
    networks = driver.window.page.figure.figure.content.parts[1]
    assert (networks.title.split()[0], networks.swatch) == ("text", "drawn0")
