"""A view keeps what has not changed, so it must always look like one that starts afresh."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from mentalbm.charts import DRAWN, Axis, Edge, Figure, Grid, Pattern, Plot, Rule, Scale, Series, row
from ui.drawing.labels import spread
from ui.drawing.painter import inks_on
from ui.drawing.plot import PlotDrawing, series_pen
from ui.pages.figure_view import FigureView
from ui.style.theme import THEMES

X = np.linspace(0, 1, 100)
STILL = Series("still", X, X**2, "bar")
MOVING = Series("moving", X[::10], X[::10], "log", marker="filled")
PLOT = Plot("Title", Axis("x", (0, 1)), Axis("y", (0, 1)), [STILL, MOVING])
GRID = Grid(
    "Title", np.eye(2), Edge("a", "12"), Edge("b", "12"), Scale("z", 0, 1), texts=["ab", "cd"]
)


def moved(**changes):
    return replace(PLOT, series=[STILL, replace(MOVING, **changes)])


CHANGES = {
    "plot": [
        PLOT,
        replace(PLOT, title="Another"),
        moved(y=1 - MOVING.y),
        moved(y=MOVING.y / 2),
        moved(y=MOVING.y / 3),
        moved(colour="linear"),
        moved(low=MOVING.y - 0.1, high=MOVING.y + 0.1),
        replace(PLOT, note="A note takes room"),
        replace(PLOT, rules=[Rule("y", 0.5)]),
        replace(PLOT, rules=[Rule("y", 0.7)]),
        replace(PLOT, y=Axis("y", (2, -1))),
        replace(PLOT, end_labels=True),
        replace(PLOT, series=[MOVING]),
        replace(PLOT, series=[MOVING], hint="Drag"),
        row(PLOT, GRID),
        PLOT,
    ],
    "grid": [
        GRID,
        replace(GRID, title="Another"),
        replace(GRID, values=1 - np.eye(2)),
        replace(GRID, rows_rise=True),
        replace(GRID, note="A note takes room", texts=["ef", "gh"]),
        replace(GRID, selected=[(0, 1)]),
        replace(GRID, struck=np.eye(2, dtype=bool)),
    ],
}


@pytest.fixture
def new_view(window):
    def make():
        view = FigureView("Test", window.workspace.state)
        view.setParent(window)
        view.resize(900, 400)
        view.show()
        return view

    return make


def picture(view, panel):
    view.display(Figure("name", "title", "description", panel))
    image = view.canvas.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits(), int)


@pytest.mark.parametrize("kind", CHANGES)
def test_a_view_that_changes_looks_like_a_new_one(new_view, kind):
    kept, last = new_view(), 0
    for panel in CHANGES[kind]:
        shown = picture(kept, panel)
        assert np.abs(shown - picture(new_view(), panel)).max() <= 3  # blending rounds
        assert (shown != last).any()
        last = shown


def luminance(channels):
    red, green, blue = (c / 12.92 if c < 0.04 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_a_faint_line_has_a_contrast_of_three_to_one(qapp, theme):
    ground = np.array(QColor(theme["surface"]).getRgbF()[:3])
    for role in ("numerosity", "symbolic", "bar", "linear", "log", "text", "muted", *DRAWN):
        ink = series_pen(theme, replace(STILL, colour=role, line="faint")).color().getRgbF()[:3]
        dark, light = sorted(map(luminance, (ground, ink)))
        assert (light + 0.05) / (dark + 0.05) >= 3


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_a_number_on_a_bar_has_the_contrast_of_text(qapp, theme):
    for role in ("numerosity", "symbolic", "bar", "linear", "log", "text", "muted", *DRAWN):
        colours = QColor(theme[role]), *inks_on(np.array(QColor(theme[role]).getRgb()[:3]))
        dark, light = sorted(luminance(shade.getRgbF()[:3]) for shade in colours)
        assert (light + 0.05) / (dark + 0.05) >= 4.5


@pytest.mark.parametrize("wanted", [[50] * 5, [0, 1, 2, 99, 100], [-40, 30, 31, 32, 500]])
def test_the_names_of_lines_never_collide_or_leave_the_plot(wanted):
    heights = spread(np.array(wanted, float), 10, 0, 100)
    assert np.diff(heights).min() >= 10 - 1e-9
    assert heights[0] >= 0 and heights[-1] <= 100


def test_plots_that_share_an_axis_give_their_curves_the_same_scale(new_view):
    """Or the first, which has the ticks, would have the steepest curve."""
    plot = replace(PLOT, y=Axis("y", (10, 30), shared=True))
    view = new_view()
    view.display(Figure("name", "title", "description", row(plot, plot, plot, plot)))
    middles = [area.center() for area in view.drawing.panel_areas]
    at = view.drawing.values_at
    first, *others = (np.subtract(at(point + QPointF(9, 9)), at(point)) for point in middles)
    np.testing.assert_allclose(others, [first] * 3, rtol=0.03)


def test_details_open_under_the_figure_with_their_panels(new_view):
    view = new_view()
    figure = Figure("name", "title", "description", PLOT, "Seed 3.")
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
        picture(view, row(moved(y=MOVING.y / 2), replace(PLOT, title=title)))
    assert painted == ["Title", "a", "b"]


@pytest.mark.parametrize("title", ["", "A long finding " * 9])
def test_the_zoom_button_covers_nothing(new_view, title):
    view, card = new_view(), Pattern("Card", "a tag", "note", X[:9], "bar")
    panels = row(replace(PLOT, title="A long title " * 9), card, card)
    view.display(Figure("name", title, "description", panels, details="More"))
    for area in view.drawing.panel_areas:
        QTest.mouseMove(view.canvas, area.center().toPoint())
        assert view.zoom_button.isVisible()
        place = view.zoom_button.geometry()
        assert not place.intersects(view.details_button.geometry() | view.export_button.geometry())
        icon = place.translated(-view.canvas.pos()).adjusted(2, 4, -4, -2)
        under = view.canvas.grab(icon).toImage()
        assert len(set(np.frombuffer(under.constBits(), np.uint32))) == 1


def test_a_view_with_no_room_for_its_panels_still_paints(new_view):
    view = new_view()
    view.resize(70, 70)
    assert picture(view, row(*[PLOT, GRID] * 4)).size
