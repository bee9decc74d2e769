import csv
import io
import json
import re
import shutil
import subprocess
from dataclasses import replace
from itertools import islice
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QFont

from mentalbm import __version__
from mentalbm.charts import Axis, Edge, Figure, Grid, Pattern, Plot, Scale, Series, column, row
from mentalbm.errors import InputError
from mentalbm.jobs.steps import finish
from ui.drawing import painter
from ui.export import animation, formats
from ui.export.choices import READY
from ui.export.collection import collector
from ui.export.formats import ExportOptions
from ui.export.numbers import figure_rows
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
    rows = csv.DictReader(formats.csv(figure, ExportOptions()).decode("utf-8-sig").splitlines())
    assert [(r["series"], r["y"]) for r in rows] == [("'" + HOSTILE, y) for y in ("1", "", "4")]
    assert "a b" in svg_texts(line_figure("a\x01b"))  # an SVG cannot hold a control character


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


def test_a_plot_in_pdf_is_text_and_vectors_and_a_journal_s_column_is_89_mm_wide(qapp):
    content = formats.pdf(line_figure(), READY["Journal column"])
    assert b"/ToUnicode" in content and b"/Subtype /Image" not in content
    points = float(re.search(rb"MediaBox \[0 0 ([\d.]+)", content)[1])
    assert points / 72 * 25.4 == pytest.approx(89, abs=1)


def test_sizes_past_the_limit_and_unknown_endings_are_refused(qapp, tmp_path):
    with pytest.raises(InputError, match="200 to 8000"):
        ExportOptions(100_000, 500)
    with pytest.raises(InputError, match="file ending 'jpg'"):
        formats.save_figure(line_figure(), tmp_path / "a.jpg", ExportOptions())


def test_every_figure_exports_in_every_format(studied_window):
    figures = finish(collector(studied_window.workspace))
    assert {"codes", "numerosity-network", "numerosity-network-details"} <= {
        f.name for f in figures
    }
    small = ExportOptions(560, 315, text=200)
    for figure in figures:
        assert ElementTree.fromstring(formats.svg(figure, small)).get("width") == "560"
        assert formats.pdf(figure, small).startswith(b"%PDF")
        assert len(list(islice(figure_rows(figure), 3))) == 3


def test_a_settling_gif_moves_and_ends_on_a_pause(trained_window, driver, tmp_path):
    driver.open_page("settle")
    workspace, path = trained_window.workspace, tmp_path / "a.gif"
    moving = animation.settling_animation(workspace.settling.settled)
    moving = replace(moving, pictures=moving.pictures[::40])
    size = animation.GifSize("", ExportOptions(356, 200))
    finish(animation.save_animation(moving, path, workspace, size))
    driver.wait_until_idle()
    with Image.open(path) as gif:
        assert gif.n_frames == len(moving.pictures) > 2
        assert gif.convert("RGB").getpixel((2, 2)) == (255, 255, 255)
        gif.seek(gif.n_frames - 1)
        assert gif.info["duration"] == 2500


def test_a_gif_that_is_too_large_loses_pictures_but_not_time():
    noise = np.random.default_rng(0).integers(0, 255, (9, 20, 20, 3), np.uint8)
    content = animation.gif(list(map(Image.fromarray, noise)), [100] * 9, "", 5000)
    with Image.open(io.BytesIO(content)) as gif:
        durations = [gif.seek(i) or gif.info["duration"] for i in range(gif.n_frames)]
    assert len(content) < 5000 and len(durations) < 9 and sum(durations) == 900
