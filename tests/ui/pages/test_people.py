"""Tables of people on the page, and importing them."""

import csv
from dataclasses import replace
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QWidget

from mentalbm.errors import InputError
from mentalbm.human.builtin import builtin_tables
from mentalbm.human.reading import limits
from ui.export.dialog import ExportDialog

BRIEF = {"max_epochs": 20, "tutor_epochs": 0}


def write(path, base=600, header="problem,rt,correct", sign="+", operands=range(2, 10)):
    """A person who takes 30 ms more for each unit of the sum."""
    path.parent.mkdir(exist_ok=True)
    problems = list(product(operands, repeat=2))
    extra = ",{}" * (header.count(",") - 2)
    rows = [f"{a} {sign} {b},{base + 30 * (a + b)},1" + extra.format(2000 + a) for a, b in problems]
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    return path


@pytest.fixture
def tables(window):
    return window.workspace.tables


@pytest.fixture
def people(driver):
    return driver.workspace.people


def preview(driver, *paths, into=None):
    driver.workspace.people.import_files(paths, into)
    driver.wait_until_idle()
    return driver.window.page.preview


def keep(driver, *paths, into=None):
    preview(driver, *paths, into=into)
    driver.click("Import")
    driver.wait_until_idle()
    return driver.workspace.tables.current


def choose(driver, choice, title):
    choice.setCurrentText(title)
    assert choice.currentText() == title
    choice.activated.emit(choice.currentIndex())
    driver.wait_until_idle()


def from_menu(driver, title):
    menu = driver.window.page.more.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == title).trigger()
    driver.wait_until_idle()


def test_built_in_tables_alone_and_beside_networks(driver, window, people, tables):
    driver.open_page("people")
    page, w = window.page, window.workspace
    finding = page.figure.figure.title
    w.state.change_settings(BRIEF)
    assert (tables.current.name, tables.current.people) == ("addition_course_digits", 301)
    assert set(tables.offered()) == set(builtin_tables())
    numbers = {}
    for table in tables.offered():
        driver.wait_until_idle()
        assert table.credit in page.figure.figure.credit
        numbers[table.name] = [
            round(cell.value, 2) for cell in people.shown["data"].detail_panels.rows[1][1:]
        ]
        driver.press(Qt.Key.Key_Down)
        driver.wait_until_idle()
    assert numbers["addition_faulkenberry_digits"] == pytest.approx([0.76, 90, -587], rel=0.006)
    assert numbers["addition_course_digits"][::2] == pytest.approx([0.84, -402], rel=0.002)
    assert numbers["subtraction_children"][0] == 0.56
    assert finding.splitlines() == [
        "Both slowed down on larger problems.",
        "Only people answered ties like 7 + 7 faster.",
    ]
    assert "network 0; round 20" in page.figure.figure.caption
    w.studies.entrants.choose_codes(["numerosity"])
    w.studies.entrants.set_networks(2)
    w.studies.run()
    driver.wait_until_idle()
    assert page.figure.figure.caption.startswith("Networks: Study 1;")
    assert "networks 0-1" in page.figure.figure.caption
    before = page.figure.accessibleDescription()
    w.state.change_settings({"settle_rate": 0.25})
    driver.wait_until_idle()
    assert page.figure.accessibleDescription() != before

    tables.choose("multiplication_soh")
    driver.wait_until_idle()
    assert page.figure.figure.settings["operation"] == "multiplication"
    assert w.state.settings.operation == "addition"
    assert "knows only part" in page.figure.figure.content.parts[1].title


def test_the_network_of_any_code_can_be_chosen(driver, window, people):
    w = window.workspace
    w.state.change_settings(BRIEF)
    w.studies.entrants.choose_codes(["numerosity"])
    w.studies.entrants.set_networks(2)
    w.studies.run()
    driver.open_page("people")
    page, shown = window.page, []
    for title in ("Symbolic network", "Numerosity network"):
        choose(driver, page.against, title)
        shown.append((w.state.code, page.figure.figure.content.parts[1].note.split()[0]))
    assert shown == [("symbolic", "1"), ("numerosity", "2")]
    w.state.change_settings({"max_epochs": 10})  # the live network is now the more up to date
    driver.wait_until_idle()
    assert page.figure.figure.settings["max_epochs"] == 10 and not page.banner.isVisible()


def test_the_same_test_of_a_class_and_of_one_student(driver, window, people, tmp_path):
    rows = [
        f"{who},{a} + 9 = {a + 9 + miss},{base + 30 * a + 100 * miss},1"
        for who, base in (("ann", 500), ("ben", 900))
        for a, miss in product(range(2, 10), (0, 1, 2))
    ]
    (tmp_path / "class.csv").write_text("\n".join(["subject,problem,rt,correct", *rows]))
    keep(driver, tmp_path / "class.csv")
    driver.click("Same test")
    driver.wait_until_idle()
    page = window.page

    def plot(side, measure):
        return page.figure.figure.content.parts[side].parts[measure].series[0].y

    assert "3 equations proposing 19 or 20" in page.figure.figure.credit
    assert plot(0, 0)[0] == pytest.approx(0.76) and plot(0, 2)[:2].tolist() == [100, 200]
    assert plot(1, 1)[0] == 0
    driver.click("Add noise")
    choose(driver, page.who, "ben")
    assert plot(0, 0)[0] == pytest.approx(0.96) and plot(1, 1)[0] > 0
    assert "Hard for both" in page.figure.figure.credit
    assert window.workspace.state.settings.input_noise == 0
    window.workspace.tables.choose("addition_children")
    driver.wait_until_idle()
    assert "no false equations" in page.figure.figure.title


def test_intervals_say_what_they_are_over(driver, window, people, tmp_path):
    def check(over):
        driver.wait_until_idle()
        assert f"the rest over {over}." in people.shown["data"].details

    driver.open_page("people")
    assert "the rest over" not in people.shown["data"].details  # a table of means has none
    keep(driver, write(tmp_path / "ann.csv", 500), write(tmp_path / "ben.csv", 700))
    check("people")
    window.workspace.state.change_settings({"max_epochs": 150, "tutor_epochs": 0})
    studies = window.workspace.studies
    studies.entrants.choose_codes(["numerosity"])
    studies.entrants.set_networks(2)
    studies.run()
    check("networks or people")
    window.workspace.tables.choose("addition_course_digits")
    check("networks")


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
    from_menu(driver, "Add a folder to it…")
    assert "person already in the table (128)" in window.page.preview.summary.text()
    driver.click("Import")
    assert [(table.name, table.people) for table in tables.own] == [("Class", 3)]
    driver.open_page("compare")
    assert tables.for_operation(window.workspace.studies.operation).title == "Class"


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


def test_names_stay_unique(driver, people, tables, answers, notices, tmp_path):
    path = write(tmp_path / "Children.csv")
    assert [keep(driver, path).name for _ in range(2)] == ["Imported", "Imported (2)"]
    assert len({figure.title for figure in people.figure_maker()()}) == 2
    tables.remove()
    for _ in range(2):
        tables.add(replace(tables.current, title="Adults"))
    assert [table.name for table in tables.own[1:]] == ["Adults (2)", "Adults (3)"]
    tables.choose("Imported")
    tables.remove()
    tables.choose("Adults (3)")
    answers += ["Adults (2)", "Monday"]
    from_menu(driver, "Rename…")
    assert "already a table" in notices[-1]
    from_menu(driver, "Rename…")
    assert tables.current.title == tables.chosen == "Monday"
    from_menu(driver, "Remove")
    assert [table.name for table in tables.own] == ["Adults (2)"]
    clashing = replace(tables.own[0], name="multiplication_soh")
    driver.workspace.restore(replace(driver.workspace.gather(), tables=(clashing,)))
    assert len({table.name for table in tables.offered()}) == len(tables.offered())
    tables.choose("multiplication_soh")
    with pytest.raises(InputError, match="of your own"):
        tables.remove()


def test_tables_are_saved_and_can_be_added_to_afterwards(driver, window, people, tables, tmp_path):
    first, document = write(tmp_path / "ann.csv"), window.workspace.document
    keep(driver, first)
    document.save(tmp_path / "work.mbm")
    driver.wait_until_idle()
    tables.remove()
    document.open(tmp_path / "work.mbm")
    driver.wait_until_idle()
    assert keep(driver, first, write(tmp_path / "ben.csv", 801), into="Imported").people == 2


def test_a_name_stays_text_in_exports(driver, window, people, tables, answers, tmp_path):
    original = keep(driver, write(tmp_path / "ann.csv"))
    tables.rename("=1+1 <b>&amp;")
    driver.wait_until_idle()
    for ending in ("svg", "csv"):
        window.commands["export"].trigger()
        window.findChildren(ExportDialog)[-1].save_to(tmp_path / f"out.{ending}")
    assert "=1+1 <b>&amp;" in "".join(ElementTree.parse(tmp_path / "out.svg").getroot().itertext())
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.startswith("=")]
    answers.append(tmp_path / "means.csv")
    from_menu(driver, "Save its means as CSV…")
    np.testing.assert_array_equal(keep(driver, tmp_path / "means.csv").rt_ms, original.rt_ms)


@pytest.mark.parametrize(
    ("operands", "said"),
    [
        (range(20, 24), "know none of these problems"),
        (range(7, 12), "never learn them: 16 problems"),
        (range(3, 4), "One person answered"),
        (range(10, 40), "know none of these problems"),
    ],
)
def test_tables_that_hardly_meet_the_networks(
    driver, window, people, tables, tmp_path, operands, said
):
    window.workspace.state.change_settings(BRIEF)
    keep(driver, write(tmp_path / "odd.csv", 300, operands=operands))
    for _ in range(2):
        assert said in window.page.figure.figure.credit
        driver.press(Qt.Key.Key_O)
        driver.wait_until_idle()
    window.workspace.studies.entrants.choose_codes(["numerosity"])
    window.workspace.studies.entrants.set_networks(1)
    window.workspace.studies.run()
    driver.open_page("compare")
    for view in ("curves", "overlay", "verdict"):
        window.workspace.studies.show(view=view)
        driver.wait_until_idle()
        assert "Data: 1 file" in window.page.figure.figure.credit


@pytest.mark.parametrize("projector", [False, True])
def test_controls_are_named_and_fit_a_small_window(
    driver, window, people, tables, tmp_path, projector
):
    keep(driver, write(tmp_path / f"{'long name ' * 7}.csv"))
    preview(driver, write(tmp_path / "b.csv", header="problem,first_rt,correct,late_rt"))
    driver.click("Change how it is read")
    window.appearance.set_projector(projector)
    window.showNormal()
    window.resize(1024, 768)
    window.side.display("settings")
    page, kinds = window.page, (QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit)
    for view in ("data", "same", "test", "import"):
        people.show_view(view)
        driver.wait_until_idle()
        for control in page.findChildren(QWidget):
            inner = isinstance(control.parent(), QAbstractSpinBox)
            if isinstance(control, kinds) and control.isVisible() and not inner:
                assert control.accessibleName()
                assert control.mapTo(page, control.rect().topRight()).x() <= page.width()


def test_a_heading_among_the_tables_cannot_be_chosen(driver, window):
    driver.open_page("people")
    model = window.page.table.model()
    enabled = [bool(model.flags(model.index(row, 0)) & Qt.ItemFlag.ItemIsEnabled) for row in (0, 1)]
    assert enabled == [False, True]
