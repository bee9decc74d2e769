"""A class's codes, dropped on the window, make a gallery."""

import shutil
from zipfile import ZipFile

import numpy as np
import pytest
from PySide6.QtCore import Qt

from mentalbm.charts import panels_of
from mentalbm.code_files import write_code
from mentalbm.jobs.steps import finish
from mentalbm.model.drawn import drawn_code, run_of_units
from ui.export import formats
from ui.export.collection import collector


@pytest.fixture
def hand_in(window, tmp_path, monkeypatch):
    """Makes a folder with these codes, in sheets that are named after their authors."""
    monkeypatch.setattr("mentalbm.analysis.runner._FEW_EPOCHS", 10**6)
    window.workspace.state.change_settings({"max_epochs": 2, "tutor_epochs": 0})

    def make(*matrices):
        folder = tmp_path / "Author's class"
        folder.mkdir()
        for number, matrix in enumerate(matrices):
            path = folder / f"Author {number}.{'xlsx' if number == 1 else 'csv'}"
            write_code(path, drawn_code("Mine", matrix))
        return folder

    return make


def tiles(window):
    return list(panels_of(window.page.figures()[0].content))


def test_each_code_has_its_own_result_beside_numerosity(window, driver, hand_in):
    folder = hand_in(np.tri(18)[:, ::-1], run_of_units(1), np.ones((18, 2)))
    window.workspace.state.change_settings({"max_epochs": 300})
    window.files.take([folder])
    driver.wait_until_idle()
    yardstick, *others = tiles(window)
    twins, place, amount = sorted(
        others, key=lambda tile: (tile.patterns.shape, tile.patterns.sum())
    )
    assert (amount.result, amount.learning) == (yardstick.result, "learnt by reading")
    assert "share too few units" in place.reason and "same pattern" in twins.readout
    assert window.page.headline.finding.text() == "Of 3 codes, 1 slows down and 1 learns by reading"
    assert not window.workspace.codes.own


def test_more_codes_than_can_be_kept_open_in_explore_one_after_another(window, driver, hand_in):
    codes = window.workspace.codes
    window.files.take(sorted(hand_in(*map(run_of_units, range(1, 11))).iterdir()))
    driver.wait_until_idle()
    driver.press(Qt.Key.Key_Right)
    for tile in tiles(window)[1:]:
        window.workspace.state.show_page("compare")
        driver.press(Qt.Key.Key_Right)
        driver.press(Qt.Key.Key_Return)
        assert (window.workspace.state.page, window.workspace.state.code) == ("explore", tile.title)
        assert np.array_equal(codes.matrix, tile.patterns) and len(codes.own) == 1
    codes.mirror()
    codes.try_out(window.workspace.compare.class_codes.plan.codes[1])
    assert len(codes.own) == 2


def test_every_file_of_a_zip_is_accounted_for_but_only_at_the_desk(
    window, driver, hand_in, tmp_path
):
    workspace, folder = window.workspace, hand_in(np.tri(18), run_of_units(3))
    (folder / "Author 2.csv").write_text("0,1\n" * 17 + "0,Author\n")
    (folder / "Author 3.pdf").write_text("a code")
    window.files.take([tmp_path / shutil.make_archive(tmp_path / "all", "zip", folder)])
    driver.wait_until_idle()
    gallery = window.page.gallery
    assert "4 handed in, 2 read" in window.page.headline.lead.text()
    assert not gallery.names.isVisible()
    driver.click("File names")
    listed = gallery.names.toPlainText()
    assert gallery.names.isVisible() and all(f"Author {n}." in listed for n in range(4))
    window.appearance.set_projector(True)
    driver.wait_until_idle()
    assert not (gallery.names.isVisible() or gallery.names_button.isVisible())

    (figure,) = (f for f in finish(collector(workspace)) if f.name == "class-codes")
    for export in (formats.svg, formats.csv):
        written = export(figure, formats.ExportOptions())
        assert b"Code 2" in written and b"Author" not in written
    gallery.open(1)
    workspace.document.save(tmp_path / "class.mbm")
    driver.wait_until_idle()
    with ZipFile(tmp_path / "class.mbm") as saved:
        assert not any(b"Author" in saved.read(name) for name in saved.namelist())
