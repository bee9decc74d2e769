import csv
import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QDialog

from mentalbm import __version__
from mentalbm.charts import Axis, Edge, Figure, Grid, Plot, Scale, Series
from mentalbm.errors import InputError
from ui.export import animation, formats
from ui.export.collection import collector
from ui.export.dialog import ExportDialog
from ui.export.formats import Sheet
from ui.export.progress_dialog import ProgressDialog
from ui.style.theme import LIGHT

HOSTILE = '=SUM(A1) <b>&amp;</b> "größer" </text>'


def line_figure(label="a line"):
    series = Series(label, np.arange(3), np.array([1, np.nan, 4.0]), "bar", marker="filled")
    plot = Plot(label, Axis("x"), Axis("y"), [series], legend=True)
    return Figure("line", label, label, plot, "the caption", label, settings={"threshold": 0.03})


def finish_exports(driver):
    driver.wait_until_idle()
    driver.wait_until(lambda: not driver.window.findChildren(QDialog), "the chore to end")
    driver.wait_until_idle()


def test_png_has_its_size_a_white_ground_and_a_record(qapp):
    picture = Image.open(io.BytesIO(formats.png(line_figure(), Sheet(900, 400))))
    assert (picture.size, picture.getpixel((2, 2))) == ((900, 400), (255, 255, 255))
    record = json.loads(picture.text["Comment"])
    assert (record["software"], record["threshold"]) == (f"MentalBM {__version__}", 0.03)


def test_a_heat_map_has_row_0_at_the_top_in_the_scale_s_colours(qapp):
    grid = Grid("", np.array([[1.0, 0], [0, 0]]), Edge(""), Edge(""), Scale("", 0, 1))
    picture = formats.image(Figure("grid", "", "", grid), Sheet(400, 400))
    assert picture.pixelColor(100, 100).name() == LIGHT.sequential[-1]
    assert picture.pixelColor(100, 300).name() == LIGHT.sequential[0]


def test_users_text_stays_text_in_svg_and_csv(qapp):
    figure = line_figure(HOSTILE)
    root = ElementTree.fromstring(formats.svg(figure, Sheet()))
    assert HOSTILE in [each.text for each in root.iter("{http://www.w3.org/2000/svg}text")]
    assert not list(root.iter("{http://www.w3.org/2000/svg}b"))
    rows = list(csv.DictReader(formats.csv(figure, Sheet()).decode("utf-8-sig").splitlines()))
    assert [(row["series"], row["y"]) for row in rows] == [
        ("'" + HOSTILE, y) for y in ("1", "", "4")
    ]


def test_control_characters_do_not_break_an_svg(qapp):
    assert ElementTree.fromstring(formats.svg(line_figure("a\x01b"), Sheet())) is not None


def test_the_caption_is_optional_but_the_credit_is_not(qapp):
    def texts(caption):
        root = ElementTree.fromstring(
            formats.svg(replace(line_figure(), credit="Data: X"), Sheet(caption=caption))
        )
        return " ".join(each.text for each in root.iter("{http://www.w3.org/2000/svg}text"))

    assert "the caption Data: X" in texts(True)
    assert "the caption" not in texts(False) and "Data: X" in texts(False)


def test_a_plot_in_pdf_is_text_and_vectors(qapp):
    content = formats.pdf(line_figure(), Sheet())
    assert b"/ToUnicode" in content and b"/Subtype /Image" not in content


def test_sizes_past_the_limit_and_unknown_endings_are_refused(qapp, tmp_path):
    with pytest.raises(InputError, match="200 to 8000"):
        Sheet(100_000, 500)
    with pytest.raises(InputError, match="file ending 'jpg'"):
        formats.save_figure(line_figure(), tmp_path / "a.jpg", Sheet())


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
    assert len(figures) == 18
    for figure in figures:
        assert ElementTree.fromstring(formats.svg(figure, Sheet())).get("width") == "1920"
        assert formats.pdf(figure, Sheet()).startswith(b"%PDF")
        assert formats.csv(figure, Sheet()).count(b"\n") > 2


def test_all_figures_go_into_a_new_folder(window, driver, answers, tmp_path):
    for _ in range(2):
        answers.append(tmp_path)
        window.exports.everything("png")
        finish_exports(driver)
    names = sorted(path.name for path in (tmp_path / "MentalBM figures 2").iterdir())
    assert names == ["01-codes.png", "02-numerosity-patterns.png"]


def test_a_settling_gif_moves_and_ends_on_a_pause(trained_window, driver, tmp_path):
    driver.open_page("settle")
    workspace, path = trained_window.workspace, tmp_path / "a.gif"
    film = animation.settling_film(workspace.settling.settled)
    assert "settled in 19" in film.pictures[-1]().description
    film = replace(film, pictures=film.pictures[::30])
    ProgressDialog(
        "",
        animation.save_film(film, path, workspace, animation.SIZES["small"]),
        trained_window,
        workspace.state,
    )
    finish_exports(driver)
    with Image.open(path) as gif:
        assert gif.n_frames == len(film.pictures) == 4
        assert gif.convert("RGB").getpixel((2, 2)) == (255, 255, 255)
        gif.seek(3)
        assert gif.info["duration"] == 2500


def test_nothing_to_film_is_explained(window, notices):
    window.commands["film_training"].trigger()
    window.commands["film_settling"].trigger()
    assert ["Train a network first" in notices[0], "Ask a problem" in notices[1]] == [True, True]
