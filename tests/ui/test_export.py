import csv
import io
import json
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QDialog, QProgressDialog, QPushButton

from mentalbm import __version__
from mentalbm.charts import Axis, Edge, Figure, Grid, Pattern, Plot, Scale, Series, column, row
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Progress
from ui.drawing import painter
from ui.export import animation, formats
from ui.export.collection import collector
from ui.export.dialog import ExportDialog
from ui.export.formats import ExportOptions
from ui.export.handout_dialog import _picked
from ui.export.progress_dialog import run_with_progress
from ui.style.theme import LIGHT

SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = '=SUM(A1) <b>&amp;</b> "größer" </text>'


def line_figure(label="a line"):
    series = Series(label, np.arange(3), np.array([1, np.nan, 4.0]), "bar", marker="filled")
    plot = Plot(label, Axis("x"), Axis("y"), [series], end_labels=True)
    return Figure("line", label, label, plot, "the caption", label, settings={"threshold": 0.03})


def svg_root(figure, **options):
    return ElementTree.fromstring(formats.svg(figure, ExportOptions(**options)))


def svg_texts(figure, **options):
    return [text.text for text in svg_root(figure, **options).iter(f"{SVG}text")]


def finish_exports(driver):
    driver.wait_until_idle()
    driver.wait_until(lambda: not driver.window.findChildren(QDialog), "the chore to end")
    driver.wait_until_idle()


def test_png_has_its_size_a_white_ground_and_a_record(qapp):
    picture = Image.open(io.BytesIO(formats.png(line_figure(), ExportOptions(900, 400))))
    assert (picture.size, picture.getpixel((2, 2))) == ((900, 400), (255, 255, 255))
    record = json.loads(picture.text["Comment"])
    assert (record["software"], record["threshold"]) == (f"MentalBM {__version__}", 0.03)


def test_a_heat_map_has_row_0_at_the_top_in_the_scale_s_colours(qapp):
    grid = Grid("", np.array([[1.0, 0], [0, 0]]), Edge(""), Edge(""), Scale("", 0, 1))
    picture = formats.image(Figure("grid", "", "", grid), ExportOptions(400, 400))
    assert picture.pixelColor(100, 100).name() == LIGHT.sequential[-1]
    assert picture.pixelColor(100, 300).name() == LIGHT.sequential[0]


def test_users_text_stays_text_in_svg_and_csv(qapp):
    figure = line_figure(HOSTILE)
    assert HOSTILE in svg_texts(figure) and svg_root(figure).findtext(f"{SVG}title") == HOSTILE
    rows = list(
        csv.DictReader(formats.csv(figure, ExportOptions()).decode("utf-8-sig").splitlines())
    )
    assert [(row["series"], row["y"]) for row in rows] == [
        ("'" + HOSTILE, y) for y in ("1", "", "4")
    ]


def test_control_characters_do_not_break_an_svg(qapp):
    assert "a b" in svg_texts(line_figure("a\x01b"))


def test_the_caption_gives_way_but_the_caveat_and_the_credit_do_not(qapp):
    figure = replace(
        line_figure(), caption="seed " * 200, caveat="Fitted.", credit="Data: X", details="r = .6"
    )
    for caption, lines in ((True, 2), (False, 0)):
        texts = svg_texts(figure, caption=caption)
        assert "Fitted. Data: X" in texts and "r = .6" not in texts
        assert sum("seed" in text for text in texts) == lines
    record = json.loads(svg_root(figure).findtext(f"{SVG}metadata"))
    assert (record["run"], record["details"]) == (figure.caption, "r = .6")


def test_an_export_has_no_tick_and_no_invitation(qapp):
    card = Pattern("Bar", "tag", "note", np.ones(3), "bar", selected=True)
    plot = Plot("Sketch", Axis(""), Axis(""), hint="Drag")
    content = column(card, plot)
    texts = svg_texts(Figure("name", "Finding", "", content))
    assert texts == ["Finding", "Bar", "tag", "note", "Sketch"]


def test_an_svg_quotes_its_font_and_falls_back_on_one_without_serifs(qapp, monkeypatch):
    font = QFont(".AppleSystemUIFont")
    monkeypatch.setattr(painter, "_set_line", lambda text, *_: (text, font, 10, 10))
    texts = svg_root(line_figure()).iter(f"{SVG}text")
    assert {text.get("font-family") for text in texts} == {'".AppleSystemUIFont", sans-serif'}


@pytest.mark.skipif(not shutil.which("rsvg-convert"), reason="needs rsvg-convert")
def test_another_program_draws_the_svg_as_the_png(qapp):
    line = Series("", np.arange(4), np.array([0, 3, 1, 9.0]), "bar", marker="filled")
    plot = Plot("", Axis(""), Axis("", (0, 4)), [line])  # so the line leaves the plot
    grid = Grid("", np.eye(3), Edge(""), Edge(""), Scale("", 0, 1))
    figure, options = Figure("name", "", "", row(plot, grid)), ExportOptions(1120, 630)
    drawn = subprocess.check_output(["rsvg-convert"], input=formats.svg(figure, options))
    theirs, ours = (
        np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int)
        for png in (drawn, formats.png(figure, options))
    )
    assert (np.abs(theirs - ours).max(axis=2) > 90).sum() < 0.002 * 1120 * 630


def test_cancelling_ends_the_steps(window, driver):
    ended = []

    def endless():
        try:
            while True:
                yield Progress(0.5)
        finally:
            ended.append(True)

    run_with_progress("", endless(), window, window.workspace.state)
    dialog = window.findChild(QProgressDialog)
    driver.wait_until(lambda: dialog.value() == 500, "some progress")
    dialog.findChild(QPushButton).click()
    finish_exports(driver)
    assert ended


def test_a_figure_stays_picked_for_the_handout_when_its_finding_changes():
    curve, first, second = (Figure(name, title, "", row()) for name, title in ("ax", "by", "bz"))
    assert _picked([curve, first, second], ["a: an earlier finding", "b: z"]) == [curve, second]


def test_a_plot_in_pdf_is_text_and_vectors(qapp):
    content = formats.pdf(line_figure(), ExportOptions())
    assert b"/ToUnicode" in content and b"/Subtype /Image" not in content


def test_sizes_past_the_limit_and_unknown_endings_are_refused(qapp, tmp_path):
    with pytest.raises(InputError, match="200 to 8000"):
        ExportOptions(100_000, 500)
    with pytest.raises(InputError, match="file ending 'jpg'"):
        formats.save_figure(line_figure(), tmp_path / "a.jpg", ExportOptions())


def test_an_unwritable_path_keeps_the_dialog_open(window, driver, tmp_path):
    window.commands["export"].trigger()
    dialog = window.findChild(ExportDialog)
    dialog.save_to(tmp_path / "nowhere" / "a.png")
    assert dialog.isVisible() and "does not exist" in dialog.problem.text()
    dialog.save_to(tmp_path / "a.png")
    assert (tmp_path / "a.png").exists() and not dialog.isVisible()


def test_every_figure_exports_in_every_format(studied_window):
    with pytest.raises(StopIteration) as end:
        next(collector(studied_window.workspace))
    figures = end.value.value.figures
    assert {"codes", "numerosity-network", "numerosity-network-details"} <= {
        f.name for f in figures
    }
    for figure in figures:
        assert ElementTree.fromstring(formats.svg(figure, ExportOptions())).get("width") == "1920"
        assert formats.pdf(figure, ExportOptions()).startswith(b"%PDF")
        assert formats.csv(figure, ExportOptions()).count(b"\n") > 2


def test_all_figures_go_into_a_new_folder(window, driver, answers, tmp_path):
    for _ in range(2):
        answers.append(tmp_path)
        window.commands["all_png"].trigger()
        finish_exports(driver)
    names = sorted(path.name for path in (tmp_path / "MentalBM figures 2").iterdir())
    assert names == ["01-codes.png", "02-numerosity-patterns.png"]


def test_a_settling_gif_moves_and_ends_on_a_pause(trained_window, driver, tmp_path):
    driver.open_page("settle")
    workspace, path = trained_window.workspace, tmp_path / "a.gif"
    moving = animation.settling_animation(workspace.settling.settled)
    moving = replace(moving, pictures=moving.pictures[::30])
    run_with_progress(
        "",
        animation.save_animation(moving, path, workspace, animation.SIZES["small"]),
        trained_window,
        workspace.state,
    )
    finish_exports(driver)
    with Image.open(path) as gif:
        assert gif.n_frames == len(moving.pictures) > 2
        assert gif.convert("RGB").getpixel((2, 2)) == (255, 255, 255)
        gif.seek(gif.n_frames - 1)
        assert gif.info["duration"] == 2500


def test_nothing_to_animate_is_explained(window, notices):
    window.commands["animate_training"].trigger()
    window.commands["animate_settling"].trigger()
    assert ["Train a network first" in notices[0], "Ask a problem" in notices[1]] == [True, True]
