"""Figures for slides: a panel enlarged, the export dialog's choices, and a GIF's size."""

import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QRectF, Qt
from PySide6.QtTest import QTest

from mentalbm.charts import Axis, Figure, Plot, Series, alone, panels_of, row
from mentalbm.errors import InputError
from mentalbm.model.codes import CODES
from ui.drawing.figure import FigureDrawing
from ui.export import animation, formats
from ui.export.animation_dialog import AnimationDialog
from ui.export.choices import READY, SavedChoices
from ui.export.dialog import ExportDialog, open_export
from ui.export.ranges import with_range
from ui.figures.numbers import cards_figure
from ui.figures.size_effect import BAND_KEY, FIT_KEY, TIES_KEY
from ui.style.theme import LIGHT


def plot(title, y):
    line = Series("bar", np.arange(3), np.array([0.2, 0.5, 0.4]), "bar", marker="filled")
    return Plot(title, Axis("sum"), y, [line])


FIGURE = Figure(
    "two/plots",
    "Both",
    "",
    row(plot("Left", Axis("right", percent=True)), plot("Right", Axis("steps"))),
    credit="Data: X",
    study="Week 3",
)


def svg_texts(path):
    return [text.text for text in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def dialog_for(window, figure=FIGURE):
    open_export(figure, window, window.workspace.state)
    return window.findChildren(ExportDialog)[-1]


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
    assert (figure.content.title, figure.content.selected) == (
        "How alike are two numbers?",
        [(7, None)],
    )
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


def test_the_title_names_the_study_and_a_panel_keeps_its_credit(window, tmp_path):
    dialog = dialog_for(window)
    assert dialog.title.text() == "Week 3: Both"
    QTest.keyClick(dialog.panel, Qt.Key.Key_End)
    dialog.save_to(tmp_path / "a.svg")
    texts = svg_texts(tmp_path / "a.svg")
    assert {"Week 3: Right", "Data: X"} <= set(texts) and "Left" not in texts


def test_choices_outlast_the_window_but_a_title_stays_with_its_figure(
    open_window, driver, tmp_path
):
    dialog = dialog_for(driver.window)
    driver.click("Journal column", dialog)
    for box in (dialog.grey, dialog.transparent):
        box.click()
    dialog.title.setText("<b>Mine")
    dialog.ends["y"][0].setText("0")
    options = dialog.options
    dialog.save_to(tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as picture:
        pixels = np.asarray(picture)
        assert (picture.size, round(picture.info["dpi"][0])) == ((1050, 900), 300)
    assert (pixels[2, 2, 3], pixels[..., 3].max()) == (0, 255)
    assert not np.ptp(pixels[..., :3], axis=2).any()

    later = open_window()
    again = dialog_for(later)
    assert (again.options, again.ends["y"][0].text()) == (options, "0")
    other = dialog_for(later, cards_figure(7, CODES["bar"]))
    assert again.ends["y"][0].isVisible() and not other.ends["y"][0].isVisible()
    assert other.options.grey and other.options.title == "The number 7 in five codes"


@pytest.mark.parametrize("kept", ["[", "7", '{"theme": "light", "width": 1}', '{"theme": []}'])
def test_damaged_choices_give_the_usual_ones(window, kept):
    choices = SavedChoices(window)
    choices._preferences.setValue("export/sheet", kept)
    assert choices.options == READY["Slide"]


def test_plots_on_one_scale_stand_at_one_height_whatever_the_width(qapp):
    line = plot("One", Axis("steps", (0, 1), shared=True))
    figure = replace(FIGURE, content=row(*[replace(line, note="a\nb\nc\nd")] * 4))
    for width in range(860, 1040, 20):
        drawing = FigureDrawing(figure, QRectF(0, 0, width, 500), LIGHT)
        heights = {drawing.values_at(area.center())[1] for area in drawing.panel_areas}
        assert len(heights) == 1


def test_a_journal_column_s_pdf_is_89_mm_wide(qapp):
    width = re.search(rb"MediaBox \[0 0 ([\d.]+)", formats.pdf(FIGURE, READY["Journal column"]))
    assert float(width[1]) / 72 * 25.4 == pytest.approx(89, abs=1)


def test_the_dialog_warns_of_labels_too_small_to_print(window):
    plot = Plot("One", Axis("x"), Axis("y"), [Series("", np.arange(2), np.arange(2))])
    crowded = Figure("name", "title", "description", row(*[plot] * 5))
    dialog = ExportDialog(crowded, "pdf", window, window.workspace.state)
    dialog.ready.buttons()[-1].click()
    assert "will print at 4.5 pt" in dialog.advice.text()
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


def test_a_gif_that_is_too_large_loses_pictures_but_not_time():
    noise = np.random.default_rng(0).integers(0, 255, (9, 60, 60, 3), np.uint8)
    content = animation.gif(list(map(Image.fromarray, noise)), [100] * 9, "", 20_000)
    with Image.open(io.BytesIO(content)) as gif:
        durations = [gif.seek(i) or gif.info["duration"] for i in range(gif.n_frames)]
    assert len(content) < 20_000 and len(durations) < 9 and sum(durations) == 900


def test_a_gif_s_size_and_pace_are_chosen_and_remembered(window):
    moving, asked = animation.Animation([lambda: FIGURE] * 3, 100), []
    for keys in ([Qt.Key.Key_Home], []):
        dialog = AnimationDialog(moving, window, lambda *given: asked.append(given) or True)
        for key in keys:
            assert animation.SIZES[dialog.sizes.value].most_bytes == 2e6
            QTest.keyClick(dialog.sizes, key)
            QTest.keyClick(dialog.pace, key)
        dialog._go()
    assert [(paced.milliseconds, size.options.width) for paced, size in asked] == [(200, 640)] * 2
