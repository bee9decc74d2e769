"""A class on the People page: who counts, and its groups."""

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.ui.pages.people_steps import from_menu, lines, paste_class


@pytest.fixture
def roster(driver):
    driver.workspace.state.change_settings({"max_epochs": 5, "tutor_epochs": 0})
    page = paste_class(driver)
    driver.click("Import")
    driver.click("Roster")
    driver.wait_until_idle()
    return page.roster


def test_ticking_later_undoing_and_reopening(driver, roster, answers, tmp_path):
    w, view = driver.workspace, roster.list.view
    view.selectRow(0)
    view.setFocus()
    QTest.keyClick(view, Qt.Key.Key_Space)
    assert w.tables.current.rt_ms[0] == 900
    w.tables.remove()
    assert (w.people.view, w.tables.own) == ("data", ())
    w.undo.undo()
    assert w.tables.current.rt_ms[0] == 900
    driver.click("Roster")
    answers.append(tmp_path / "roster.xlsx")
    driver.click("Save the roster…")
    rows = list(openpyxl.load_workbook(tmp_path / "roster.xlsx").active.values)
    assert rows[4][:3] == ("Guesser", "addition", "no")
    for step in (w.document.save, w.document.open):
        step(tmp_path / "work.mbm")
        driver.wait_until_idle(paint=False)
    assert lines(roster.list) == ["Person 4", "Person 1", "Person 2", "Person 3"]
    view.sortByColumn(5, Qt.SortOrder.AscendingOrder)
    assert lines(roster.list, 5) == ["800 ms", "900 ms", "1,000 ms", "1,100 ms"]
    driver.click("Tick all")
    assert w.tables.current.rt_ms[0] == 950


def test_groups_by_a_column_and_by_hand(driver, roster, answers):
    def curves():
        from_menu(driver, roster.groups, "Compare the groups")
        (plot,) = driver.window.page.figure.figure.content.parts
        driver.click("Roster")
        return {line.label: line.y[0] for line in plot.series if line.in_legend}

    from_menu(driver, roster.groups, "By the column Room")
    assert curves() == {"east": 900, "west": 1000}
    roster.list.view.selectRow(0)
    answers.append("back row")
    from_menu(driver, roster.groups, "Put the selected people in a new group…")
    assert curves() == {"back row": 1100, "east": 900, "west": 900}
