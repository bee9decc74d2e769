"""Sketching the curve before a study, with real mouse and key events."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from mentalbm.analysis.curves import size_curve
from mentalbm.errors import InputError
from mentalbm.storage import load, save
from tests.ui.driver import finish


def drag(window, *shares):
    """Through points that are given as shares of the figure's width and height."""
    canvas = window.page.figure.canvas
    points = [QPoint(round(x * canvas.width()), round(y * canvas.height())) for x, y in shares]
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=points[0])
    for point in points[1:]:
        QTest.mouseMove(canvas, point)
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=points[-1])


def begin(app):
    """The empty axes, with a tiny study ready to run."""
    app.state.change_settings({"max_epochs": 60, "tutor_epochs": 0})
    app.studies.selection.choose_codes(["numerosity"])
    app.studies.selection.set_networks(1)
    app.compare.predictions.begin()
    finish(app)
    return app.compare.predictions


def test_a_sketch_is_locked_judged_and_saved(window, driver, bare_workspace, tmp_path):
    app, predictions = window.workspace, begin(window.workspace)
    for key in ("Down", "Right", "Up", "Up", "Right"):
        driver.press(Qt.Key[f"Key_{key}"])
    np.testing.assert_array_equal(predictions.current.sketch[:4], [19, 21, 21, np.nan])
    drag(window, (0.05, 0.7), (0.98, 0.3))
    sketch = predictions.current.sketch
    assert (np.diff(sketch) > 0).all()
    driver.click("Run")
    drag(window, (0.2, 0.2), (0.8, 0.2))
    with pytest.raises(InputError, match="locked"):
        predictions.clear()
    driver.wait_until_idle()
    curve = size_curve(app.studies.study.groups["numerosity"].times).means
    figure = window.page.figure.figure
    np.testing.assert_array_equal([series.y for series in figure.content.series], [sketch, curve])
    assert f"{np.nanmean(np.abs(sketch - curve)):.1f} steps off" in figure.description

    app.state.change_settings({"max_epochs": 10})
    app.studies.run()  # a later study leaves the result alone
    finish(app)
    save(tmp_path / "work.mbm", app.gather())
    bare_workspace.restore(load(tmp_path / "work.mbm"))
    reopened = bare_workspace.compare.predictions
    assert reopened.current.locked
    assert [kept.description for kept in reopened.figures()] == [figure.description]


def test_only_a_sketch_keeps_the_page_and_a_kept_study_locks_it_too(bare_workspace):
    app, predictions = bare_workspace, begin(bare_workspace)
    app.studies.run()
    finish(app)
    assert (app.compare.tab, predictions.figures()) == ("curves", [])
    predictions.begin("A lesson, step 2")
    predictions.draw((2, 10), (18, 30))
    app.studies.ensure()
    assert len(app.studies.kept) == 1
    assert (app.compare.tab, predictions.current.final) == ("prediction", True)


def test_undo_brings_back_a_cleared_sketch_but_unlocks_none(bare_workspace):
    app, predictions = bare_workspace, begin(bare_workspace)
    predictions.draw((2, 10), (18, 30))
    predictions.clear()
    app.undo.undo()
    assert predictions.current.sketch[0] == 10
    predictions.clear()
    predictions.draw((2, 20), (18, 20))
    app.studies.run()
    app.undo.undo()
    assert (predictions.current.locked, predictions.current.sketch[0]) == (True, 20)


def test_a_sketch_that_has_lost_its_tab_is_not_cleared(bare_workspace):
    predictions = begin(bare_workspace)
    predictions.draw((2, 10), (18, 30))
    predictions.close()
    predictions.clear()
    assert predictions.kept["Prediction 1"].sketch[0] == 10


def test_a_damaged_sketch_is_left_out_with_a_message(bare_workspace):
    app, predictions, notices = bare_workspace, begin(bare_workspace), []
    app.state.noticed.connect(lambda message, kind: notices.append(message))
    predictions.draw((2, 10), (18, 30))
    saved = app.gather()
    saved.view["extras"]["predictions"]["kept"][0]["sketch"].pop()
    app.restore(saved)
    assert not predictions.kept and "needs 17 numbers" in notices[0]
