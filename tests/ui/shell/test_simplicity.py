"""Every page and view, at rest, has few controls, few figures and a first-year student's words."""

import re
from operator import attrgetter

import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QSlider,
    QWidget,
)

from mentalbm.lab.registry import experiments
from ui.drawing.painter import Painter
from ui.figures.compare import VIEWS as COMPARE_VIEWS
from ui.pages.explore.break_card import BreakCard
from ui.pages.explore.paint_grid import PaintGrid
from ui.pages.settle.player import Player
from ui.workspace import exploring, people, settling, training

JARGON = re.compile(
    r"clamp|\bepoch|\bseed|\d_|\br ?=|interval|result codes?|(paste|copy) (the |your )?codes?", re.I
)
CONTROLS = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QSlider, PaintGrid)
TRAINS_PLAYER = ("One round", "Restart", "Training speed", "Rewind training")  # beside its Play
COUNT_AS_ONE = (Player, BreakCard)  # the second is a set of sliders that opens on request


def controls(widget):
    """The outermost visible ones. A row of tabs is one, and so is a player."""
    found, groups = [], set()
    for child in widget.children():
        if not (isinstance(child, QWidget) and child.isVisible()):
            continue
        if child.accessibleName() in TRAINS_PLAYER:
            continue
        if child.property("role") == "tab":
            groups.add(f"tabs at {child.y()}")
        elif isinstance(child, CONTROLS + COUNT_AS_ONE):
            found.append(child.accessibleName() or type(child).__name__)
        else:
            found += controls(child)
    return found + sorted(groups)


@pytest.fixture
def faults(studied_window, driver, monkeypatch):
    """Gives what is wrong with the page on show."""
    window, drawn, draw_text = studied_window, [], Painter.text

    def noting(painter, x, y, text, *style, **more):
        drawn.append(text)
        draw_text(painter, x, y, text, *style, **more)

    monkeypatch.setattr(Painter, "text", noting)

    def look():
        driver.wait_until_idle()
        page, image = window.page, QImage(8, 8, QImage.Format.Format_RGB32)
        drawn.clear()
        with QPainter(image) as painter:
            for view in page.shown_views():
                if not view.details_open:
                    view.drawing.paint(painter)
        widgets = [widget for widget in window.findChildren(QWidget) if widget.isVisible()]
        words = [w.text() for w in widgets if isinstance(w, QLabel | QAbstractButton)]
        words += [w.currentText() for w in widgets if isinstance(w, QComboBox)]
        words += [w.placeholderText() for w in widgets if isinstance(w, QLineEdit)]
        found = sorted(set(filter(JARGON.search, words + drawn)))
        counted = {8: controls(page), 3: [view.accessibleName() for view in page.shown_views()]}
        return found + [things for most, things in counted.items() if len(things) > most]

    return look


def test_nine_controls_are_always_there(window):
    assert 0 < len(controls(window)) - len(controls(window.page)) <= 9


VIEWS = {
    "explore": ("exploring.show_view", set(exploring.VIEWS) - {"details"}),
    "train": ("training.show_view", training.VIEWS),
    "settle": ("settling.show_view", settling.VIEWS),
    "compare": ("", COMPARE_VIEWS),
    "people": ("people.show_view", set(people.VIEWS) - {"import", "roster"}),
    "lab": ("lab.select", experiments()),
}


@pytest.mark.parametrize("page", VIEWS)
def test_every_view_is_simple(page, studied_window, faults):
    workspace, (command, views) = studied_window.workspace, VIEWS[page]
    if page == "settle":
        workspace.state.change_settings({"input_noise": 0.05})  # for asking many times
    workspace.state.show_page(page)
    show = attrgetter(command)(workspace) if command else lambda v: workspace.compare.show(view=v)
    found = {"": faults()}
    for view in sorted(views):
        show(view)
        found[view] = faults()
    assert not any(found.values()), str(found)


def test_the_lab_s_results_are_simple(studied_window, driver, faults):
    lab = studied_window.workspace.lab
    studied_window.workspace.state.change_settings({"max_epochs": 20, "tutor_epochs": 0})
    lab.select("signatures")
    lab.set_options({"networks": 1, "trials": 10})
    lab.run()
    driver.open_page("lab")
    for view in ("first", "second", "table"):
        lab.show(view)
        assert not faults()
