"""What the Lab page does with drawn codes, its card, stale controls and exports."""

import csv
import io
import shlex
from functools import cache

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mentalbm.charts import code_colour, panels_of
from mentalbm.code_files import write_code
from mentalbm.files import csv_text
from mentalbm.jobs.steps import finish
from mentalbm.lab.registry import get_experiment
from mentalbm.model.drawn import drawn_code
from mentalbm.model.settings import resolve
from mentalbm.storage.lab_results import result_to_json
from ui.export import formats
from ui.export.numbers import figure_rows
from ui.figures.lab import result_figures
from ui.figures.lab_words import typed_cell
from ui.figures.repeat import sheet_name

BRIEF = {"max_epochs": 20}


@cache
def run(name, *options, drawn=()):
    experiment = get_experiment(name)
    setup = experiment.setup(resolve(changes=BRIEF), 3, dict(options), drawn)
    return finish(experiment.reports(setup))


def signatures():
    return run("signatures", ("networks", 1), ("trials", 10))


@pytest.fixture
def lab(driver):
    driver.workspace.state.change_settings(BRIEF)
    driver.open_page("lab")
    return driver.workspace.lab


def test_a_drawn_code_is_chosen_run_edited_renamed_and_removed(driver, window, lab):
    codes = driver.workspace.codes
    lab.select("unseen")
    lab.set_options({"networks": 1, "codes": "bar"})
    driver.click("Options")
    codes.add("numerosity", "Ann, B")
    menu = window.page.options.controls["codes"].menu()
    menu.aboutToShow.emit()
    menu.actions()[-1].trigger()
    lab.run()
    driver.wait_until_idle()
    mine = code_colour(codes.own[0])

    def drawn():
        return [(s.label, s.colour) for s in next(panels_of(lab.figures()[0].content)).series]

    assert lab.current() and drawn() == [("Bar", "bar"), ("Ann, B", mine)]
    codes.mirror()
    driver.wait_until_idle()
    assert window.page.banner.message.text() == "Outdated: the code “Ann, B” was edited."
    codes.mirror()
    assert lab.current()
    codes.rename("Cleo")
    assert lab.options()["codes"] == "bar,Cleo"
    codes.remove()
    driver.wait_until_idle()
    assert lab.outdated() and lab.options()["codes"] == "bar"
    lab.restore(lab.saved())
    assert drawn() == [("Bar", "bar"), ("Ann, B", mine)]


def test_a_single_drawn_code_falls_back_when_it_is_removed(driver, window, lab):
    lab.select("damage")
    driver.click("Options")
    driver.workspace.codes.add("numerosity", "Mine")
    driver.wait_until_idle()
    choice = window.page.options.controls["code"]
    choice.activated.emit(choice.findText("Mine"))
    assert choice.currentText() == lab.setup().drawn[0].name == "Mine"
    driver.workspace.codes.remove()
    choice.activated.emit(choice.findText("Mine"))  # before the redraw
    driver.wait_until_idle()
    assert choice.currentText() == "Numerosity" and not lab.obstacle()


def test_controls_of_the_last_experiment_act_on_that_one_until_they_are_hidden(driver, window, lab):
    lab.select("earlier-models")
    lab.set_options({"networks": 2})
    driver.click("Options")
    card = window.page.options
    lab.select("damage")
    lab.set_options({"lesions": 1})
    menu = card.controls["models"].menu()
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    assert "boltzmann" not in lab.options("earlier-models")["models"]
    for button in card.stops[-2:]:  # New seeds, Reset
        button.click()
    assert lab.saved() == {"options": {"damage": {"lesions": 1}}}


def test_mathnet_is_found_under_earlier_models(driver, window, lab):
    assert not [each for each in window.page.list.buttons() if "MATHNET" in each.text()]
    driver.click("Earlier models")
    driver.wait_until_idle()
    driver.click("MATHNET's practice")
    driver.wait_until_idle()
    assert lab.selected == "mathnet" and driver.button("Earlier models").isChecked()


def test_a_row_of_the_card_opens_by_a_click_or_a_key(driver, window, lab):
    lab.restore({"results": {"signatures": result_to_json(signatures())}})
    driver.wait_until_idle()
    view = window.page.result.chart
    QTest.mouseClick(view.canvas.viewport(), Qt.MouseButton.LeftButton)
    driver.wait_until_idle()
    titles = [chart.title for chart in signatures().findings.charts]
    place = titles.index(view.figure.title)
    assert place in (3, 4)
    driver.press(Qt.Key.Key_Period)
    driver.wait_until_idle()
    assert view.figure.title == titles[place + 1]


def test_the_cards_exports_hold_its_marks_credits_and_numbers(qapp):
    card = result_figures(signatures())[0]
    svg = formats.svg(card, formats.Sheet()).decode()
    assert all(text in svg for text in ("not shown", "no data", "Faulkenberry", "ds001486"))
    header, *rows = figure_rows(card)
    plotted = [row[6] for row in signatures().rows()][1:]
    assert np.array_equal([row[header.index("y")] for row in rows], plotted, equal_nan=True)
    for sign in range(8):
        assert formats.svg(result_figures(signatures(), sign=sign)[1], formats.Sheet())


def test_a_tables_intervals_export_as_two_numbers(qapp):
    result = run("unseen", ("networks", 2), ("codes", "numerosity"))
    (row,) = csv.DictReader(io.StringIO(csv_text(figure_rows(result_figures(result)[-1]))))
    series = result.findings.charts[0].panels[1].series[0]
    exported = [100 * float(row[f"unseen right{end}"]) for end in ("", ", low", ", high")]
    assert exported == pytest.approx([*series.y, *series.low, *series.high], abs=0.5)
    cell = typed_cell("-0.52 [-0.60, +0.41]")
    assert (cell.value, cell.low, cell.high) == (-0.52, -0.6, 0.41)
    assert typed_cell("1,317").value == 1317 and typed_cell("5 of 5") == "5 of 5"


def test_the_copied_command_repeats_the_result(command, tmp_path):
    code = drawn_code("A/B, c", np.tri(18)[::-1])
    options = (("setting", "hidden_bias"), ("values", "-2,0"), ("codes", (code.name, "bar")))
    result = run("sweep", *options, ("networks", 1), drawn=(code,))
    repeat = result_figures(result)[0].repeat()
    write_code(tmp_path / sheet_name(code), *repeat.sheets)
    done = command(*shlex.split(repeat.command)[1:], "--csv", "out.csv")
    assert done.returncode == 0, done.stderr
    expected = csv_text(result.rows()).replace(code.name, sheet_name(code).removesuffix(".csv"))
    assert (tmp_path / "out.csv").read_text().splitlines() == expected.splitlines()
