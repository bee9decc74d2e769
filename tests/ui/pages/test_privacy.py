"""One marker in every name, path, sheet and cell must reach no file and no projector."""

import zipfile

import openpyxl
import pytest
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QWidget

from mentalbm.files import csv_text
from mentalbm.human.table import table_rows
from mentalbm.human.timed_test.forms import PRACTICE, form_items
from mentalbm.human.timed_test.result_code import result_code
from mentalbm.human.timed_test.run import Trial
from ui.export import formats

MARK = "Quixote"
HEADER = ["subject", "partner", "problem", "rt", "correct", "remark"]


def trials(who, slower=0):
    return [
        [f"{MARK} {who}", f"{MARK} {who % 2}", f"{a}+{b}", 700 + slower + who + 20 * a, 1, MARK]
        for a in range(2, 6)
        for b in range(2, 6)
    ]


def result(number):
    items = (*PRACTICE, *form_items("short"))
    answers = [Trial(item, item.true, 800 + number + 9 * item.a) for item in items]
    return result_code(f"r{number:012x}", f"{MARK} {number}", "short", answers)


def one_student(folder):
    (folder / f"{MARK}.csv").write_text(csv_text([HEADER, *trials(1)]))
    return folder / f"{MARK}.csv"


def means(folder):
    (folder / f"{MARK}.csv").write_text("a,b,mean_rt\n2,3,900\n3,4,950\n4,5,1000")
    return folder


def workbook(folder):
    book = openpyxl.Workbook()
    book.active.title = f"{MARK}'s notes"
    book.active.append([MARK, MARK])
    for who in range(6):
        sheet = book.create_sheet(f"{MARK} {who}")
        for row in [[f"Data of {MARK}"], HEADER, *trials(who)]:
            sheet.append(row)
    book.save(folder / f"{MARK}.xlsx")
    return folder / f"{MARK}.xlsx"


def course_site(folder):
    rows = [[f"{MARK} {n}", f"{MARK} {n % 2}", result(n)] for n in range(6)]
    rows += [[f"{MARK} 6", MARK, text] for text in (result(0), result(7)[:-30], MARK)]
    with zipfile.ZipFile(folder / f"{MARK}.zip", "w") as archive:
        archive.writestr(f"{MARK}.csv", csv_text([["Name", "Sits beside", "Result"], *rows]))
        for ending, text in {"txt": result(8), "html": MARK, "pdf": MARK, "xlsx": MARK}.items():
            archive.writestr(f"{MARK} {ending}/{MARK}.{ending}", text)
    return folder


def open_questions(folder):
    for sitting in range(3):
        (folder / f"{sitting} {MARK}.csv").write_text(csv_text([HEADER, *trials(1, sitting)]))
    return folder


def on_screen(window):
    """The text of all that shows, with the lists that can drop down and the tips."""
    for widget in window.findChildren(QWidget):
        if not widget.isVisible():
            continue
        yield widget.toolTip()
        yield from (str(widget.property(name)) for name in ("text", "plainText", "title"))
        if isinstance(widget, QAbstractItemView | QComboBox) and (model := widget.model()):
            for row in range(model.rowCount()):
                yield from (str(model.index(row, column).data()) for column in range(20))
    for figure in window.page.figures():
        yield formats.svg(figure, formats.ExportOptions()).decode()


@pytest.mark.parametrize("hand_in", [one_student, means, workbook, course_site, open_questions])
def test_no_name_is_projected_saved_or_exported(driver, window, notices, tmp_path, hand_in):
    def check_screen():
        driver.wait_until_idle(paint=False)
        texts = [*on_screen(window), *notices]
        assert not [text[:300] for text in texts if MARK.lower() in text.lower()]

    (tmp_path / MARK).mkdir()
    window.workspace.state.change_settings({"max_epochs": 5, "tutor_epochs": 0})
    people = window.workspace.people
    importing = people.importing
    window.appearance.set_projector(True)
    people.import_files([hand_in(tmp_path / MARK)])
    check_screen()
    while importing.reading.question:
        importing.answer(importing.reading.question.candidates[0])
        check_screen()
    for tab in window.page.preview.parts.buttons():
        tab.click()
        for index in range(len(importing.preview.readings)):
            importing.show_reading(index)
            check_screen()
    importing.accept()
    for view in people.views:
        people.show_view(view)
        check_screen()

    window.workspace.document.save(tmp_path / "work.mbm")
    driver.wait_until_idle(paint=False)
    with zipfile.ZipFile(tmp_path / "work.mbm") as archive:
        written = [archive.read(name) for name in archive.namelist()]
    written.append(csv_text(table_rows(window.workspace.tables.own)).encode())
    for figure in people.figure_maker()():
        writers = formats.svg, formats.csv, formats.png
        written += [write(figure, formats.ExportOptions()) for write in writers]
        written.append(formats.record(figure).encode())
    assert not any(MARK.lower().encode() in content.lower() for content in written)

    window.appearance.set_projector(False)
    if "roster" in people.views:  # the search does find names where they belong
        people.show_view("roster")
        driver.wait_until_idle(paint=False)
        assert MARK in " ".join(on_screen(window))
