"""Figures for slides: a panel enlarged, and the dialogs of exports."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QProgressDialog, QPushButton, QWidget

from mentalbm.charts import Axis, Figure, Plot, Series, alone, panels_of, row
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Progress
from mentalbm.model.codes import CODES
from tests.ui.driver import finish, wait_until
from ui.export.animation import Animation
from ui.export.animation_dialog import AnimationDialog
from ui.export.choices import READY, last_options
from ui.export.commands import Exports
from ui.export.dialog import ExportDialog
from ui.export.handout_dialog import _picked
from ui.export.progress_dialog import run_with_progress
from ui.export.ranges import with_range
from ui.figures.numbers import cards_figure
from ui.figures.size_effect import BAND_KEY, FIT_KEY, TIES_KEY


def plot(title, y):
    line = Series("bar", np.arange(3), np.array([0.2, 0.5, 0.4]), "bar", marker="filled")
    return Plot(title, Axis("sum"), y, [line])


PLOTS = plot("Left", Axis("right", percent=True)), plot("Right", Axis("steps"))
FIGURE = Figure("two/plots", "Both", "", row(*PLOTS), credit="Data: X", study="Week 3")


@pytest.fixture
def host(bare_workspace, answers, qtbot, tmp_path):
    """Of the window, a dialog needs only the preferences."""
    widget = QWidget()
    qtbot.addWidget(widget)
    QSettings(str(tmp_path / "preferences"), QSettings.Format.IniFormat, widget)
    return widget


@pytest.fixture
def dialog_for(host, bare_workspace):
    return lambda figure=FIGURE: ExportDialog(figure, host, bare_workspace.state)


@pytest.fixture
def finish_saving(host, bare_workspace):
    def wait():
        finish(bare_workspace)
        wait_until(lambda: not host.findChild(QProgressDialog), "the drawing to end")
        finish(bare_workspace)

    return wait


def test_one_click_enlarges_a_panel_which_follows_its_figure_and_exports_alone(window, driver):
    window.workspace.exploring.show_view("details")
    driver.open_page("explore")
    page, view = window.page, window.page.patterns
    QTest.mouseMove(view.canvas, view.drawing.panel_areas[1].center().toPoint())
    QTest.mouseClick(driver.button("Enlarge (Z)"), Qt.MouseButton.LeftButton)
    assert page.enlarged.geometry() == page.rect()
    driver.press(Qt.Key.Key_Right)
    driver.wait_until_idle()
    (figure,) = page.figures()
    assert figure.content is view.figure.content.parts[1] and figure.content.selected == [(7, None)]
    driver.press(Qt.Key.Key_Escape)
    assert page.enlarged.isHidden() and len(page.figures()) == 2


def test_keys_reach_every_panel_and_a_warning_stays_in_sight(trained_window, driver):
    driver.open_page("train")
    page, commands, titles = trained_window.page, trained_window.commands, []
    every = [panel.title for figure in page.figures() for panel in panels_of(figure.content)]
    for _ in every:
        commands["enlarge_next"].trigger()
        titles.append(page.figures()[0].content.title)
    assert titles == every
    trained_window.workspace.training.restart()
    trained_window.workspace.training.step()
    driver.wait_until_idle()
    trained_window.workspace.state.change_settings({"hidden_units": 8})
    driver.wait_until_idle()
    assert page.enlarged.isVisible() and page.enlarged.y() > page.banner.geometry().bottom()
    driver.open_page("explore")
    assert page.enlarged.source is None


def test_the_title_names_the_study_and_a_panel_keeps_its_credit(dialog_for, tmp_path):
    dialog, path = dialog_for(), tmp_path / "a.svg"
    assert dialog.title.text() == "Week 3: Both"
    QTest.keyClick(dialog.panel, Qt.Key.Key_End)
    dialog.save_to(path)
    texts = {text.text for text in ElementTree.parse(path).findall(".//{*}text")}
    assert {"Week 3: Right", "Data: X"} <= texts and "Left" not in texts


def test_choices_are_kept_once_saved_but_a_title_stays_with_its_figure(dialog_for, tmp_path):
    dialog = dialog_for()
    dialog.open()
    for button in (dialog.ready.buttons()[-1], *map(dialog.switches.get, ("grey", "transparent"))):
        button.click()
    dialog.title.setText("<b>Mine")
    dialog.ends["y"][0].setText("0")
    options = dialog.options
    dialog.save_to(tmp_path / "nowhere" / "a.png")
    assert dialog.isVisible() and "does not exist" in dialog.problem.text()
    dialog.save_to(tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as picture:
        pixels = np.asarray(picture)
        assert (picture.size, round(picture.info["dpi"][0])) == ((1050, 900), 300)
    assert (pixels[2, 2, 3], pixels[..., 3].max()) == (0, 255) and not dialog.isVisible()
    assert (pixels[..., :2] == pixels[..., 1:3]).all()

    again, other = dialog_for(), dialog_for(cards_figure(7, CODES["bar"]))
    assert (again.options, again.ends["y"][0].text()) == (options, "0")
    assert [it.ends["y"][0].isVisibleTo(it) for it in (again, other)] == [True, False]
    assert other.options.grey and other.options.title == "The number 7 in five codes"


def test_damaged_choices_give_the_usual_ones(host):
    for kept in ("[", "7", '{"width": 1}', '{"theme": []}', '{"theme": "pink"}', '{"colour": 1}'):
        host.findChild(QSettings).setValue("export/sheet", kept)
        assert last_options(host) == READY["Slide"]


def test_the_dialog_warns_of_labels_too_small_to_print(dialog_for):
    dialog = dialog_for(replace(FIGURE, content=row(*PLOTS * 3)))
    dialog.ready.buttons()[-1].click()
    assert "4.5 pt" in dialog.advice.text()
    dialog.panel.activated.emit(1)
    assert dialog.advice.text() == ""


def test_a_panel_alone_keeps_only_the_key_to_its_own_marks():
    dots = Series("", np.arange(2), np.arange(2), marker="hollow")
    plots = [Plot("", Axis("x"), Axis("y"), [s]) for s in (dots, replace(dots, marker="none"))]
    figure = Figure("name", "title", "description", row(*plots), key=[BAND_KEY, FIT_KEY, TIES_KEY])
    assert [alone(figure, i).key for i in (0, 1)] == [[BAND_KEY, TIES_KEY], [BAND_KEY]]


def test_a_range_is_typed_in_the_axis_s_own_units_and_spares_other_measures():
    left, right = panels_of(with_range(FIGURE, "y", "", "80%").content)
    assert (left.y.span, right.y.span) == ((0.2, 0.8), None)
    for low, high, span in [("0,5", "", (0.5, 2)), ("−1", "1,000", (-1, 1000))]:
        changed = with_range(FIGURE, "x", low, high)
        assert {panel.x.span for panel in panels_of(changed.content)} == {span}
    for low, high in [("nan", ""), ("3", "3"), ("", "1e300"), ("a", "2")]:
        with pytest.raises(InputError):
            with_range(FIGURE, "x", low, high)


def test_a_gif_s_size_and_pace_are_chosen_and_remembered(
    host, bare_workspace, answers, monkeypatch
):
    moving, asked = Animation([lambda: FIGURE] * 3, 100), []
    monkeypatch.setattr("ui.export.animation_dialog.save_animation", lambda *a: asked.append(a))
    monkeypatch.setattr("ui.export.animation_dialog.run_with_progress", lambda *_: None)
    for keys, size in (([Qt.Key.Key_Home], "usual"), ([], "small")):
        dialog = AnimationDialog("a", moving, host, bare_workspace)
        assert dialog.sizes.value == size
        for key in keys:
            QTest.keyClick(dialog.sizes, key)
            QTest.keyClick(dialog.pace, key)
        answers.append(Path(host.findChild(QSettings).fileName() + ".gif"))
        dialog.save()
    assert [(paced.milliseconds, size.most_bytes) for paced, *_, size in asked] == [(200, 1e6)] * 2


def test_nothing_to_animate_is_explained(host, bare_workspace):
    exports = Exports(host, bare_workspace)
    for animate, cause in ((exports.training, "no training"), (exports.settling, "no settling")):
        with pytest.raises(InputError, match=cause):
            animate()


def test_all_figures_go_into_a_new_folder(host, bare_workspace, answers, finish_saving, tmp_path):
    (tmp_path / "MentalBM figures 1").mkdir()
    answers.append(tmp_path)
    Exports(host, bare_workspace).everything("svg")
    finish_saving()
    names = sorted(path.name for path in (tmp_path / "MentalBM figures 2").iterdir())
    assert names == ["01-codes.svg", "02-numerosity-patterns.svg"]


def test_cancelling_ends_the_steps(host, bare_workspace, finish_saving):
    endless = (Progress(0.5) for _ in count())
    run_with_progress("", endless, host, bare_workspace.state)
    dialog = host.findChild(QProgressDialog)
    wait_until(lambda: dialog.value() == 500, "some progress")
    dialog.findChild(QPushButton).click()
    finish_saving()
    assert next(endless, None) is None


def test_a_figure_stays_picked_for_the_handout_when_its_finding_changes():
    curve, first, second = (Figure(name, title, "", row()) for name, title in ("ax", "by", "bz"))
    assert _picked([curve, first, second], ["a: an earlier finding", "b: z"]) == [curve, second]
