"""People's times: the built-in tables, an import of CSV and xlsx, and the start of a timed test."""

from itertools import product
from pathlib import Path
from time import perf_counter
from typing import cast

from PySide6.QtCore import Qt

from mentalbm.files import csv_text
from mentalbm.human.reading.importing import import_tables
from mentalbm.human.timed_test.forms import PRACTICE, form_items
from mentalbm.human.timed_test.result_code import result_code
from mentalbm.human.timed_test.run import Trial

from ..pages.people.page import PeoplePage
from ..pages.people.timed_test_window import TimedTestWindow
from ..workspace.timed_test import Pace
from .driver import Driver, expect

_TRIALS = 6
_THINKING = 0.22  # seconds; a faster answer would be cleaned away


def _made_up(person: int) -> list[list[object]]:
    rows: list[list[object]] = [["problem", "rt", "correct"]]
    for a, b in product(range(2, 10), repeat=2):
        time = 600 + (20 + 10 * person) * (a + b) - 100 * (a == b)
        rows.append([f"{a} + {b}", time, int((a, b) != (8, 7))])
    return rows


def _write_class(folder: Path) -> None:
    from openpyxl import Workbook  # slow to load, and the window never needs it before this

    folder.mkdir(exist_ok=True)
    (folder / "first.csv").write_text(csv_text(_made_up(1)), encoding="utf-8")
    book = Workbook()
    for row in _made_up(3):
        book.worksheets[0].append(row)
    book.save(folder / "second.xlsx")


def built_in(driver: Driver) -> None:
    """People shows a built-in table beside the networks"""
    driver.open_page("people")
    people = driver.workspace.people
    if people.networks_from is None:
        driver.click("Train one")
    driver.screenshot("people")
    figure = cast(PeoplePage, driver.window.page).figure
    expect("like people" in figure.accessibleDescription(), "networks beside people")


def importing(driver: Driver) -> None:
    """A folder with a CSV and an xlsx file imports as one pooled table"""
    people, folder = driver.workspace.people, driver.folder / "made-up class"
    _write_class(folder)
    people.import_files([folder])
    driver.screenshot("people-import")
    driver.click("Import")
    driver.press(Qt.Key.Key_O, driver.window)
    driver.screenshot("people-class")
    expect(driver.workspace.tables.current.people == 2, "two people")
    expect(
        driver.workspace.tables.current.rt_ms.max() == 600 + 40 * 17, "their mean time for 8 + 9"
    )
    people.show(arrangement="beside")
    driver.workspace.tables.remove()


def result_codes(driver: Driver) -> None:
    """Pasted result codes give a roster, in which a guesser is flagged and can be unticked"""
    items, codes = form_items("short"), []
    for number, guesses in enumerate((False, False, True)):
        trials = [Trial(each, guesses or each.true, 800 + number) for each in (*PRACTICE, *items)]
        codes.append(result_code(f"r{number:012x}", f"student {number}", "short", trials))
    driver.workspace.people.paste("\n".join(codes))
    driver.screenshot("people-roster")
    driver.click("Untick the flagged")
    driver.click("Import")
    expect(driver.workspace.tables.current.people == 2, "two of the three to count")
    driver.workspace.tables.remove()


def _answer(driver: Driver, window: TimedTestWindow, seconds: float) -> None:
    driver.wait_until(
        lambda: window.phase == "problem" and window.stage.painted_at, "an equation", 20
    )
    due = perf_counter() + seconds
    driver.wait_until(lambda: perf_counter() > due, "a moment to pass")
    driver.press(Qt.Key.Key_J if window.item.true else Qt.Key.Key_F, window.stage)


def timed_test(driver: Driver) -> None:
    """The timed test runs, stops early, and leaves a file that imports"""
    people = driver.workspace.people
    people.test.pace = Pace(1, 1, 1)
    driver.click("Take the test")
    cast(PeoplePage, driver.window.page).test.nickname.setText("self-test")
    driver.screenshot("people-test")
    driver.click("Start")
    window = driver.window.findChildren(TimedTestWindow)[-1]
    try:
        driver.wait_until(window.isActiveWindow, "the test's window to get the focus", 20)
        driver.screenshot("people-test-instructions", window)
        driver.click("Start the practice (Space)", window)
        for _ in PRACTICE:
            _answer(driver, window, _THINKING / 3)
        driver.wait_until(lambda: window.phase == "waiting", "the end of the practice", 20)
        driver.click("Start the test (Space)", window)
        for _ in range(_TRIALS):
            _answer(driver, window, _THINKING)
        driver.wait_until(lambda: window.phase == "problem", "an equation", 20)
        driver.screenshot("people-test-equation", window)
    finally:
        driver.press(Qt.Key.Key_Escape, window)
        people.test.pace = Pace()
    driver.screenshot("people-test-result")
    result = people.test.result
    expect(result and len(result.run.trials) == len(PRACTICE) + _TRIALS, "every answer kept")
    saved = import_tables([result.run.path] if result else [])[0]
    expect(
        saved.rt_ms.tolist() == driver.workspace.tables.current.rt_ms.tolist(),
        "the file to hold the same times",
    )
    driver.workspace.tables.remove()
    people.show_view("data")


CHECKS = [built_in, importing, result_codes, timed_test]
