"""A view keeps what has not changed, so it must always look like one that starts afresh."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtTest import QTest

from mentalbm.charts import (
    DRAWN,
    Axis,
    Edge,
    Figure,
    Grid,
    Pattern,
    Plot,
    Rule,
    Scale,
    Series,
    Table,
    Wiring,
    row,
)
from mentalbm.model.families import create_network
from mentalbm.model.settings import Settings
from ui.drawing.figure import FigureDrawing
from ui.drawing.labels import spread
from ui.drawing.links import draw_links
from ui.drawing.margins import header
from ui.drawing.painter import Painter, inks_on
from ui.drawing.plot import PlotDrawing, series_pen
from ui.pages.figure_view import FigureView
from ui.style.theme import LIGHT, THEMES

X = np.linspace(0, 1, 100)
STILL = Series("still", X, X**2, "bar")
MOVING = Series("moving", X[::10], X[::10], "log", marker="filled")
PLOT = Plot("Title", Axis("x", (0, 1)), Axis("y", (0, 1)), [STILL, MOVING])
GRID = Grid(
    "Title", np.eye(2), Edge("a", "12"), Edge("b", "12"), Scale("z", 0, 1), texts=["ab", "cd"]
)
NETWORK = create_network("bar", Settings(), 0)
WIRING = Wiring("", NETWORK.layout, NETWORK.links(), X[: NETWORK.layout.size], X[:9], "bar")


def figure_of(content, title="title", **more):
    return Figure("name", title, "description", content, **more)


@pytest.fixture
def new_view(bare_workspace, qtbot):
    def make(width=500, height=260):
        view = FigureView("Test", bare_workspace.state)
        qtbot.addWidget(view)
        view.resize(width, height)
        view.show()
        return view

    return make


def picture(view, panel):
    view.display(figure_of(panel))
    return view.canvas.grab().toImage()


def test_a_view_that_changes_looks_like_a_new_one(new_view):
    kept, last = new_view(), None
    for panel in [
        PLOT,
        replace(PLOT, series=[STILL, replace(MOVING, y=1 - MOVING.y)]),
        replace(PLOT, rules=[Rule("y", 0.5)]),
        replace(PLOT, rules=[Rule("y", 0.7)]),
        row(PLOT, GRID),
        row(PLOT, replace(GRID, values=1 - np.eye(2))),
        row(PLOT, GRID, weights=(1, 2)),
        WIRING,
        replace(WIRING, visible=1 - WIRING.visible),
        replace(WIRING, numbers="789"),
        replace(WIRING, numbers="789", changes=True),
        GRID,
    ]:
        shown = picture(kept, panel)
        assert last != shown == picture(new_view(), panel)
        last = shown


def luminance(channels):
    red, green, blue = (c / 12.92 if c < 0.04 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(*colours):
    dark, light = sorted(luminance(QColor(colour).getRgbF()[:3]) for colour in colours)
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_a_faint_line_has_the_contrast_of_a_mark_and_a_bar_s_number_that_of_text(qapp, theme):
    for role in ("numerosity", "symbolic", "bar", "linear", "log", "text", "muted", *DRAWN):
        faint = series_pen(theme, replace(STILL, colour=role, line="faint")).color()
        assert contrast(faint, theme["surface"]) >= 3
        assert contrast(theme[role], *inks_on(np.array(QColor(theme[role]).getRgb()[:3]))) >= 4.5


@pytest.mark.parametrize("wanted", [[50] * 5, [0, 1, 2, 99, 100], [-40, 30, 31, 32, 500]])
def test_the_names_of_lines_never_collide_or_leave_the_plot(wanted):
    heights = spread(np.array(wanted, float), 10, 0, 100)
    assert np.diff(heights).min() >= 10 - 1e-9
    assert heights[0] >= 0 and heights[-1] <= 100


def test_a_title_of_two_lines_is_broken_evenly_at_any_width(qapp):
    headers = (header("o o o o o o", QRectF(0, 0, width, 99), LIGHT) for width in range(1, 200))
    titles = {tuple(line.text for line in margin.spec[0]) for margin in headers}
    assert {title for title in titles if len(title) == 2} == {("o o o", "o o o")}


@pytest.mark.parametrize("width", [860, 960, 1400])
def test_plots_that_share_an_axis_give_their_curves_the_same_scale_and_height(qapp, width):
    """Or the first, which has the ticks, would have the steepest curve."""
    plot = replace(PLOT, y=Axis("y", (10, 30), shared=True), note="a\nb")
    drawing = FigureDrawing(figure_of(row(*[plot] * 4)), QRectF(0, 0, width, 400), LIGHT)
    middles, at = [area.center() for area in drawing.panel_areas], drawing.values_at
    first, *others = (np.subtract(at(point + QPointF(9, 9)), at(point)) for point in middles)
    np.testing.assert_allclose(others, [first] * 3, rtol=0.03)
    assert len({at(point)[1] for point in middles}) == 1


def test_a_long_table_has_no_smaller_text_for_being_a_little_too_wide(qapp, monkeypatch):
    """Intervals on second lines would halve its size."""
    table, sizes = Table("", [["name", "r"], *[["name", "0.5 [0.4, 0.6]"]] * 30]), []
    monkeypatch.setattr(Painter, "lines", lambda painter, *_: sizes.append(painter.em))

    def text_size(width):
        drawing = FigureDrawing(figure_of(table, ""), QRectF(0, 0, width, 300), LIGHT.sized(10))
        image = QImage(width, 300, QImage.Format.Format_RGB32)
        sizes.clear()
        with QPainter(image) as painter:
            drawing.paint(painter)
        return min(sizes)

    assert text_size(100) == text_size(900) > 7


def test_details_open_under_the_figure_with_their_panels(new_view):
    view, figure = new_view(), figure_of(PLOT, caption="Seed 3.")
    view.display(figure)
    assert view.details_button.isHidden()
    view.display(replace(figure, details="<b>r = .6", detail_panels=GRID))
    assert view.details.isHidden() and len(view.drawing.panel_areas) == 1
    view.details_button.click()
    assert view.details.isVisible() and view.details.toPlainText() == "<b>r = .6\nSeed 3."
    assert view.drawing.panel_areas[1].bottom() < view.details.y()


def test_a_panel_that_stands_still_is_not_painted_again(new_view, monkeypatch):
    view, painted = new_view(), []
    monkeypatch.setattr(PlotDrawing, "draw", lambda drawing, _: painted.append(drawing.spec.title))
    for title in "ab":
        picture(
            view, row(replace(PLOT, series=[replace(STILL, y=X / 2)]), replace(PLOT, title=title))
        )
    assert painted == ["Title", "a", "b"]


@pytest.mark.parametrize("title", ["", "A long finding " * 9])
def test_the_zoom_button_covers_nothing(new_view, title):
    view, card = new_view(900, 400), Pattern("Card", "a tag", "note", X[:9], "bar")
    panels = row(replace(PLOT, title="A long title " * 9), card, card)
    view.display(figure_of(panels, title, details="More"))
    for area in view.drawing.panel_areas:
        QTest.mouseMove(view.canvas, area.center().toPoint())
        assert view.zoom_button.isVisible()
        place = view.zoom_button.geometry()
        assert not place.intersects(view.details_button.parent().geometry())
        icon = place.translated(-view.canvas.pos()).adjusted(2, 4, -4, -2)
        under = view.canvas.grab(icon).toImage()
        assert len(set(np.frombuffer(under.constBits(), np.uint32))) == 1


def test_a_view_with_no_room_for_its_panels_still_paints(new_view):
    assert not picture(new_view(70, 70), row(*[PLOT, GRID] * 4)).isNull()


def test_a_link_that_leaves_a_cramped_area_is_cut_off(qapp):
    image = QImage(100, 100, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as qt:
        draw_links(Painter(qt, LIGHT), QRectF(0, 40, 99, 9), [(50, 50, 50 + 99j, 50 + 99j)], X[-1:])
    assert [image.pixelColor(50, y).alpha() > 0 for y in (20, 45, 80)] == [False, True, False]
