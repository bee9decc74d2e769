"""Sketching the curve before a study, with real mouse and key events."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from mentalbm.analysis.curves import size_curve
from mentalbm.errors import InputError
from tests.ui.driver import Driver


def drag(window, *shares):
    """Through points that are given as shares of the figure's width and height."""
    canvas = window.page.figure.canvas
    points = [QPoint(round(x * canvas.width()), round(y * canvas.height())) for x, y in shares]
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=points[0])
    for point in points[1:]:
        QTest.mouseMove(canvas, point)
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=points[-1])


@pytest.fixture
def predictions(window, driver):
    """With the empty axes on show, and a tiny study ready to run."""
    studies, compare = window.workspace.studies, window.workspace.compare
    window.workspace.state.change_settings({"max_epochs": 60, "tutor_epochs": 0})
    studies.entrants.choose_codes(["numerosity"])
    studies.entrants.set_networks(1)
    driver.open_page("compare")
    compare.predictions.begin()
    driver.wait_until_idle()
    return compare.predictions


def test_a_sketch_is_locked_judged_and_saved(window, driver, predictions, open_window, tmp_path):
    drag(window, (0.05, 0.7), (0.98, 0.3))
    sketch = predictions.current.sketch
    assert (np.diff(sketch) > 0).all()
    driver.click("Run")
    drag(window, (0.2, 0.2), (0.8, 0.2))
    with pytest.raises(InputError, match="locked"):
        predictions.clear()
    driver.wait_until_idle()
    curve = size_curve(window.workspace.studies.study.groups["numerosity"].times).means
    figure = window.page.figure.figure
    np.testing.assert_array_equal([series.y for series in figure.content.series], [sketch, curve])
    assert f"{np.nanmean(np.abs(sketch - curve)):.1f} steps off" in figure.description

    window.workspace.state.change_settings({"max_epochs": 10})
    window.workspace.studies.run()  # a later study leaves the result alone
    driver.wait_until_idle()
    window.workspace.document.save(tmp_path / "work.mbm")
    driver.wait_until_idle()
    later = open_window()
    later.workspace.document.open(tmp_path / "work.mbm")
    Driver(later, tmp_path).wait_until_idle()
    reopened = later.workspace.compare.predictions
    assert reopened.current.locked
    assert [kept.description for kept in reopened.figures()] == [figure.description]


def test_the_arrow_keys_draw_too(driver, predictions):
    for key in ("Down", "Right", "Up", "Up", "Right"):
        driver.press(Qt.Key[f"Key_{key}"])
    np.testing.assert_array_equal(predictions.current.sketch[:4], [19, 21, 21, np.nan])


def test_with_nothing_drawn_the_study_shows_as_usual(window, driver, predictions):
    driver.click("Run")
    driver.wait_until_idle()
    assert (window.page.figure.figure.name, predictions.figures()) == ("rt-curves", [])


def test_a_study_that_has_already_run_locks_the_sketch_that_it_answers(driver, predictions):
    studies = driver.workspace.studies
    studies.run()
    driver.wait_until_idle()
    predictions.begin("A lesson, step 2")
    predictions.draw((2, 10), (18, 30))
    studies.ensure()
    assert (len(studies.kept), predictions.current.final, driver.workspace.compare.tab) == (
        1,
        True,
        "prediction",
    )


def test_a_damaged_sketch_is_left_out_with_a_message(window, predictions, notices):
    predictions.draw((2, 10), (18, 30))
    saved = window.workspace.gather()
    saved.view["extras"]["predictions"]["kept"][0]["sketch"].pop()
    window.workspace.restore(saved)
    assert not predictions.kept
    assert "needs 17 numbers" in notices[0]


def test_undo_brings_back_a_cleared_sketch_but_unlocks_none(window, driver, predictions):
    predictions.draw((2, 10), (18, 30))
    driver.click("Clear the sketch")
    driver.wait_until_idle()
    window.commands["undo"].trigger()
    assert predictions.current.sketch[0] == 10
    driver.click("Clear the sketch")
    driver.wait_until_idle()
    predictions.draw((2, 20), (18, 20))
    driver.click("Run")
    driver.wait_until_idle()
    window.commands["undo"].trigger()
    assert (predictions.current.locked, predictions.current.sketch[0]) == (True, 20)
