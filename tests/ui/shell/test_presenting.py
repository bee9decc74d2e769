"""Contrast, accessible names, text size, projector mode, and fitting small screens."""

import sys

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollArea,
    QScrollBar,
    QTableView,
    QWidget,
)

from ui.commands import attempt
from ui.drawing.painter import Painter
from ui.shell.failures import FailureReporter
from ui.style.theme import THEMES
from ui.widgets.reader import Reader
from ui.workspace.state import PAGES

CONTROLS = QAbstractButton | QAbstractSlider | QAbstractSpinBox | QComboBox | QLineEdit
SCREENS = [  # with the side panel that is open, and whether in projector mode
    ((1280, 720), None, False),
    ((960, 480), None, False),
    ((1024, 768), "settings", False),
    ((1024, 768), "lessons", True),
]


def contrast(first, second):
    """As WCAG 2 defines it."""

    def luminance(name):
        linear = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
            for c in QColor(name).getRgbF()[:3]
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


def test_the_measure_of_contrast():
    assert contrast("black", "white") == pytest.approx(21)
    assert contrast("#777777", "white") == pytest.approx(4.48, abs=0.01)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_text_and_marks_stand_out(theme):
    grounds = ("window", "surface", "sunken", "tint")
    inks = ("text", "muted", "accent", "good", "bad", "warning")
    pairs = [(ink, ground) for ink in inks for ground in grounds] + [("on_accent", "accent")]
    pairs += [("text", fill) for fill in ("good_fill", "bad_fill", "warning_fill", "grid")]
    least = 7 if theme.name == "projector" else 4.5
    assert [pair for pair in pairs if contrast(theme[pair[0]], theme[pair[1]]) < least] == []
    marks = [*theme.series, theme["outline"], theme["positive"], theme["negative"]]
    for ground in ("surface", "grid"):
        assert [mark for mark in marks if contrast(mark, theme[ground]) < 3] == []


def controls_of(window):
    for widget in window.findChildren(QWidget):
        inner = isinstance(widget, QScrollBar) or isinstance(widget.parent(), CONTROLS | QTableView)
        if isinstance(widget, CONTROLS) and not inner:
            yield widget


def scrolls(widget):
    return widget is not None and (isinstance(widget, QScrollArea) or scrolls(widget.parent()))


def cut_off_or_covered(window):
    shown = [w for w in controls_of(window) if w.isVisible() and not scrolls(w)]
    places = {
        w: QRect(w.mapTo(window, QPoint()), w.size()) for w in [*shown, window.notice.message]
    }
    for widget, place in places.items():
        covers = any(place.intersects(p) for w, p in places.items() if w is not widget)
        has_text = isinstance(widget, QAbstractButton) and widget.text()
        squeezed = has_text and widget.width() < widget.sizeHint().width()
        if covers or squeezed or not window.rect().contains(place):
            yield widget.accessibleName()


def test_every_control_is_named_reachable_and_whole_on_small_screens(studied_window, driver):
    window, described = studied_window, 0
    for size, side, projector in SCREENS:
        window.appearance.set_projector(projector)
        window.showNormal()
        window.resize(*size)
        window.side.display(side)
        for name in PAGES:
            window.workspace.state.show_page(name)
            window.workspace.state.show_error("A message must not cover a control. " * 3)
            driver.wait_until_idle()
            assert window.size().toTuple() == size and window.notice.isVisible()
            assert list(cut_off_or_covered(window)) == [], (name, size, side)
            for view in window.page.shown_views():
                assert view.accessibleDescription() == view.figure.description != ""
                described += 1
    assert described >= 9 * len(SCREENS)
    assert [widget for widget in controls_of(window) if not widget.accessibleName()] == []
    unreachable = [w for w in controls_of(window) if not w.focusPolicy() & Qt.FocusPolicy.TabFocus]
    assert [widget.accessibleName() for widget in unreachable] == []


def test_one_key_enters_projector_mode_and_escape_leaves_it(window, driver):
    at_desk = window.appearance.theme
    QTest.keyClick(window, Qt.Key.Key_F5)
    assert window.isFullScreen()
    projected = window.appearance.theme
    assert projected.em > at_desk.em and projected.weight > at_desk.weight
    driver.press(Qt.Key.Key_Escape)
    assert not window.isFullScreen() and window.appearance.theme == at_desk


def test_text_size_and_theme_are_remembered(window, open_window):
    for name in ("larger", "larger", "dark"):
        window.commands[name].trigger()
    assert window.rail.menu.fontInfo().pixelSize() == 18
    assert open_window("help").appearance.theme == window.appearance.theme


def test_a_question_mark_lists_the_keys(window):
    QTest.keyClick(window, Qt.Key.Key_Question)
    text = QApplication.activeModalWidget().findChild(Reader).toPlainText()
    assert all(meaning in text for _, meaning in window.page.key_help)
    assert all(action.shortcut().toString() in text for action in window.actions())


def test_a_changed_setting_is_a_chip_even_in_a_projected_lesson(window, driver):
    state = window.workspace.state

    def chips():
        return [chip.accessibleName() for chip in window.chips.buttons if chip.isVisible()]

    assert chips() == []
    window.side.guide.open(window.side.guide.offered()[0])
    window.appearance.set_projector(True)
    state.choose_preset("standard")
    state.change_settings({"start_activity": 1, "rule": "sampled-cd"})
    assert chips() == ["Fewer links", "Learning rule: with noise", "Starting activity: 1"]
    driver.click("Starting activity: 1")
    assert state.settings.describe() == "standard, rule=sampled-cd"
    state.change_settings({"threshold": 0.1, "momentum": 0, "max_steps": 9})
    driver.click("2 more")
    assert window.side.shown == "settings"
    driver.click("Fewer links")
    assert (state.settings.describe(), chips()) == ("connected", [])


def test_a_complaint_stays_until_the_next_command(window, driver):
    attempt(window.workspace.state.set_seed, "seven")
    window.workspace.training.step()  # work in the background does not take it away
    driver.wait_until_idle()
    assert window.notice.isVisible()
    driver.click("One round")
    assert not window.notice.isVisible()


def test_an_unexpected_error_is_shown_and_logged_and_the_app_goes_on(
    window, driver, tmp_path, monkeypatch
):
    reporter = FailureReporter(window, tmp_path / "logs" / "errors.log")
    monkeypatch.setattr(sys, "excepthook", reporter)
    window.workspace.worker.compute("doomed", lambda: 1 / 0, print)
    driver.wait_until_idle()
    assert reporter.dialog.isVisible() and "ZeroDivisionError" in reporter.dialog.text()
    assert "1 / 0" in (tmp_path / "logs" / "errors.log").read_text()
    reporter.dialog.accept()
    window.workspace.training.step()
    driver.wait_until_idle()
    assert window.workspace.training.network.epoch == 1


def test_larger_text_does_not_shrink_the_digits_of_the_table(trained_window, driver, monkeypatch):
    drawn, text = [], Painter.text

    def noting(painter, x, y, words, *look, **more):
        if words == "17" and len(look) == 3:  # in a cell: with alignment, shade and size
            drawn.append(painter.theme.px(look[2]))
        return text(painter, x, y, words, *look, **more)

    monkeypatch.setattr(Painter, "text", noting)
    trained_window.resize(1366, 768)
    driver.open_page("train")
    sizes = []
    for percent in (100, 125, 160):
        trained_window.appearance.set_text_size(percent)
        driver.wait_until_idle()
        trained_window.grab()
        sizes.append(drawn[-1])
    assert sizes == sorted(sizes) and sizes[0] < sizes[-1]
