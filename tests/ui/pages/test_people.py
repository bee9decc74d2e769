"""Tables of people on the page, beside the networks."""

import csv
from dataclasses import replace
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QWidget

from mentalbm.errors import InputError
from mentalbm.human.builtin import COURSE, builtin_tables
from mentalbm.human.reading.importing import import_tables
from tests.ui.driver import finish
from tests.ui.pages.people_steps import choose, from_menu, preview, write
from ui.export.dialog import ExportDialog

BRIEF = {"max_epochs": 20, "tutor_epochs": 0}


def keep(workspace, *paths, into=None):
    workspace.people.import_files(paths, into)
    finish(workspace)
    workspace.people.importing.accept()
    finish(workspace)
    return workspace.tables.current


def run_study(workspace, networks):
    workspace.state.change_settings(BRIEF)
    workspace.studies.selection.choose_codes(["numerosity"])
    workspace.studies.selection.set_networks(networks)
    workspace.studies.run()


def test_it_opens_on_the_adults_and_steps_through_the_tables(driver):
    driver.open_page("people")
    page, w = driver.window.page, driver.workspace
    assert (w.tables.current.name, set(w.tables.offered())) == (COURSE, set(builtin_tables()))
    both, only = page.figure.figure.title.splitlines()
    assert both.startswith("Both slowed") and only.startswith("Only people answered ties")
    model = page.table.model()
    enabled = [bool(model.flags(model.index(row, 0)) & Qt.ItemFlag.ItemIsEnabled) for row in (0, 1)]
    assert enabled == [False, True]  # a heading cannot be chosen
    w.worker.hold_all(True)
    driver.press(Qt.Key.Key_Down)
    page.catch_up()
    assert page.figure.busy
    w.worker.hold_all(False)
    driver.wait_until_idle()
    assert page.figure.figure.content.parts[0].title == w.tables.offered()[1].title
    assert not page.figure.busy


def test_the_networks_are_a_studys_the_live_one_or_the_tables_own(driver):
    w = driver.workspace
    run_study(w, 2)
    driver.open_page("people")
    page, view = driver.window.page, driver.window.page.figure
    for code, origin in (("symbolic", "network 0; round 20"), ("numerosity", "Study 1;")):
        choose(driver, page.against, f"{code.title()} network")
        assert w.state.code == code and origin in view.figure.caption
    before = view.accessibleDescription()
    w.state.change_settings({"settle_rate": 0.25})
    driver.wait_until_idle(paint=False)
    assert view.accessibleDescription() != before and "networks 0-1" in view.figure.caption
    w.state.change_settings({"max_epochs": 10})  # the live network is now the more up to date
    driver.wait_until_idle(paint=False)
    assert view.figure.settings["max_epochs"] == 10 and not page.banner.isVisible()
    w.tables.choose("multiplication_soh")
    driver.wait_until_idle(paint=False)
    assert view.figure.settings["operation"] == "multiplication" != w.state.settings.operation
    assert "knows only part" in view.figure.content.parts[1].title
    w.tables.choose(COURSE)
    w.codes.add("numerosity", "text")
    driver.wait_until_idle()
    networks = view.figure.content.parts[1]
    assert (networks.title.split()[0], networks.swatch) == ("text", "drawn0")


def test_the_same_test_of_a_class_and_of_one_student(driver, tmp_path):
    rows = [
        f"{who},{a} + 9 = {a + 9 + miss},{base + 30 * a + 100 * miss},1"
        for who, base in (("ann", 500), ("ben", 900))
        for a, miss in product(range(2, 10), (0, 1, 2))
    ]
    (tmp_path / "class.csv").write_text("\n".join(["subject,problem,rt,correct", *rows]))
    keep(driver.workspace, tmp_path / "class.csv")
    driver.click("Same test")
    driver.wait_until_idle()
    page = driver.window.page

    def plot(side, measure):
        return page.figure.figure.content.parts[side].parts[measure].series[0].y

    assert "3 equations proposing 19 or 20" in page.figure.figure.credit
    assert plot(0, 0)[0] == pytest.approx(0.76) and plot(0, 2)[:2].tolist() == [100, 200]
    assert plot(1, 1)[0] == 0
    driver.click("Add noise")
    choose(driver, page.who, "ben")
    assert plot(0, 0)[0] == pytest.approx(0.96) and plot(1, 1)[0] > 0
    assert "Hard for both" in page.figure.figure.credit
    assert driver.workspace.state.settings.input_noise == 0


def test_names_stay_unique(bare_workspace, tmp_path):
    w, tables, path = bare_workspace, bare_workspace.tables, write(tmp_path / "Children.csv")
    w.state.change_settings(BRIEF)
    assert [keep(w, path).name for _ in range(2)] == ["Imported", "Imported (2)"]
    assert len({figure.title for figure in w.people.figure_maker()()}) == 2
    tables.remove()
    for _ in range(2):
        tables.add(replace(tables.current, title="Adults"))
    with pytest.raises(InputError, match="already a table"):
        tables.rename("Adults (2)")
    assert [table.name for table in tables.own] == ["Imported", "Adults (2)", "Adults (3)"]
    w.restore(replace(w.gather(), tables=(replace(tables.own[0], name="multiplication_soh"),)))
    assert len({table.name for table in tables.offered()}) == len(tables.offered())
    tables.choose("multiplication_soh")
    with pytest.raises(InputError, match="of your own"):
        tables.remove()


def test_a_saved_table_can_be_added_to(bare_workspace, tmp_path):
    w, first = bare_workspace, write(tmp_path / "ann.csv")
    w.state.change_settings(BRIEF)
    keep(w, first)
    for step in (w.document.save, w.document.open):
        step(tmp_path / "work.mbm")
        finish(w)
    assert keep(w, first, write(tmp_path / "ben.csv", 801), into="Imported").people == 2


def test_a_name_stays_text_in_exports(driver, window, answers, tmp_path):
    w, name = driver.workspace, "=1+1 <b>&amp;"
    w.state.change_settings(BRIEF)
    original = keep(w, write(tmp_path / "ann.csv"))
    answers += [name, tmp_path / "means.csv"]
    from_menu(driver, window.page.more, "Rename…")
    assert w.tables.current.title == w.tables.chosen == name
    for ending in ("svg", "csv"):
        window.commands["export"].trigger()
        window.findChildren(ExportDialog)[-1].save_to(tmp_path / f"out.{ending}")
    assert name in "".join(ElementTree.parse(tmp_path / "out.svg").getroot().itertext())
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.startswith("=")]
    from_menu(driver, window.page.more, "Save its means")
    np.testing.assert_array_equal(import_tables([tmp_path / "means.csv"])[0].rt_ms, original.rt_ms)
    from_menu(driver, window.page.more, "Remove")
    assert not w.tables.own


def test_compare_takes_tables_that_hardly_meet_the_networks(driver, tmp_path):
    run_study(driver.workspace, 1)
    driver.open_page("compare")
    for operands in (range(20, 24), range(7, 12), range(3, 4)):
        (table,) = import_tables([write(tmp_path / "odd.csv", 300, operands=operands)])
        driver.workspace.tables.add(table)
        for view in ("curves", "overlay", "verdict"):
            driver.workspace.compare.show(view=view)
            driver.wait_until_idle()
            assert "Data: 1 file" in driver.window.page.figure.figure.credit


def test_controls_are_named_and_fit_a_small_window(driver, window, tmp_path):
    driver.workspace.state.change_settings(BRIEF)
    keep(driver.workspace, write(tmp_path / f"{'long name ' * 7}.csv"))
    preview(driver, write(tmp_path / "b.csv", header="problem,first_rt,correct,late_rt"))
    driver.click("Change how it is read")
    page, kinds = window.page, (QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit)
    for projector in (False, True):
        window.appearance.set_projector(projector)
        window.showNormal()
        window.resize(1024, 768)
        window.side.display("settings")
        for view in ("data", "same", "test", "import"):
            driver.workspace.people.show_view(view)
            driver.wait_until_idle(paint=False)
            for control in page.findChildren(QWidget):
                inner = isinstance(control.parent(), QAbstractSpinBox)
                if isinstance(control, kinds) and control.isVisible() and not inner:
                    assert control.accessibleName()
                    assert control.mapTo(page, control.rect().topRight()).x() <= page.width()
