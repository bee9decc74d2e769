"""The first minute, by real clicks and keys."""

import csv

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from ui.export.dialog import ExportDialog


def click(widget):
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)


def click_on(view, pick):
    """Click whatever part of a figure reports this pick."""
    size = view.canvas.size()
    points = (QPointF(x, y) for y in range(0, size.height(), 5) for x in range(0, size.width(), 5))
    point = next(p for p in points if (hit := view.drawing.probe(p)) and hit.pick == pick)
    QTest.mouseClick(view.canvas, Qt.MouseButton.LeftButton, pos=point.toPoint())


def test_the_whole_demonstration(driver, window, answers, tmp_path):
    workspace = window.workspace
    workspace.state.change_settings({"tutor_epochs": 0})
    driver.click("Watch it learn")
    driver.wait_until(lambda: workspace.training.network.epoch >= 1, "an epoch")
    QTest.keyClick(window.page.speed, Qt.Key.Key_End)
    driver.wait_until_idle()
    assert (
        workspace.training.history.mastered_at and workspace.training.network.recall().accuracy == 1
    )

    click(driver.button("Ask it"))
    QTest.keyClick(window.focusWidget(), "9")
    QTest.keyClicks(window.focusWidget(), "+1")
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    driver.wait_until_idle()
    assert window.page.player.clock.playing
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_End)
    assert "9 + 1 = 10 ✓ settled in 22 steps" in window.page.views.main.accessibleDescription()
    click_on(window.page.views.table, 0)
    assert workspace.settling.question.problem == (1, 1, None)

    workspace.studies.selection.set_networks(1)
    click(driver.button("Compare"))
    click(driver.button("Run"))
    driver.wait_until_idle()
    assert "Numerosity r = +0.9" in window.page.figure.accessibleDescription()

    QTest.keyClick(window, Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier)
    dialog = window.findChild(ExportDialog)
    QTest.keyClick(dialog.format, Qt.Key.Key_End)
    answers.append(tmp_path / "curves.csv")
    click(dialog.save_button)
    with (tmp_path / "curves.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["series"] == "Numerosity"]
    times = workspace.studies.study.groups["numerosity"].times
    assert [row["x"] for row in rows] == [str(total) for total in range(3, 18)]
    assert float(rows[0]["y"]) == times.rows[:, [1, 9]].mean()

    live = workspace.training.network
    menu = driver.button("Show").menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "Fact by fact").trigger()
    driver.wait_until_idle()
    click_on(window.page.figure, ("log", 2, 3))
    driver.wait_until_idle()
    assert workspace.settling.settled[0].network.code == "log"
    assert "Study 1, log, network 0" in window.page.banner.message.text()
    assert workspace.training.network is live
