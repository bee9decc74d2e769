"""The main job: pick a code, train, settle, compare and export."""

import math
from typing import cast
from xml.etree import ElementTree

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage

from ..export.dialog import ExportDialog
from ..export.formats import FORMATS
from ..figures.compare import VIEWS
from ..pages.settle.page import SettlePage
from .driver import Driver, expect


def numbers(driver: Driver) -> None:
    """Numbers shows the five codes"""
    driver.open_page("numbers")
    driver.press(Qt.Key.Key_Right)
    expect(driver.workspace.state.number == 8, "the arrow key to change the number")
    driver.press(Qt.Key.Key_Left)
    driver.screenshot("numbers")


def train(driver: Driver) -> None:
    """Train pauses, goes on, and masters the table"""
    training = driver.workspace.training
    driver.click("Train a numerosity network")
    driver.wait_until(lambda: training.network.epoch >= 1, "the first epoch")
    driver.click("Pause")
    paused_at = training.network.epoch
    driver.click("One round")
    driver.wait_until_idle()
    expect(training.network.epoch == paused_at + 1, "exactly one more epoch")
    training.set_speed(math.inf)
    driver.click("Start")
    driver.screenshot("train")
    expect(training.history.mastered_at and training.recall.accuracy == 1, "mastery")
    expect(training.network.settings.describe() == "connected", "the paper's machine")


def one_epoch(driver: Driver) -> None:
    """One epoch can be followed from inside, on a rewound network"""
    driver.workspace.training.rewind(5)
    driver.click("Inside one round")
    driver.click("4 Difference")
    driver.screenshot("train-one-epoch")
    expect(driver.workspace.training.network.epoch < 10, "an early network")
    driver.click("Progress")
    driver.workspace.training.rewind(driver.workspace.training.history.network.epoch)


def settle(driver: Driver) -> None:
    """Settle answers 7 + 8 and 3 + ? = 8"""
    driver.open_page("settle")
    page = cast(SettlePage, driver.window.page)
    for problem, answer in (("3+?=8", 5), ("7 + 8", 15)):
        driver.enter(page.problem, problem)
        driver.wait_until_idle()
        expect(page.player.playing, "the settling to play")
        expect(driver.workspace.settling.settled[0].trajectory.answer == answer, f"{answer}")
    page.player.seek(8)
    driver.screenshot("settle-midway")
    driver.press(Qt.Key.Key_End)
    driver.screenshot("settle")


def why_slower(driver: Driver) -> None:
    """Settle subtracts, and shows why 9 + 8 is slower than 2 + 3"""
    page, settling = cast(SettlePage, driver.window.page), driver.workspace.settling
    driver.enter(page.problem, "15-7")
    driver.wait_until_idle()
    expect(settling.problem == (7, None, 15), "15 − 7")
    driver.enter(page.problem, "9+8")
    driver.click("Why slower?")
    driver.wait_until_idle()
    driver.press(Qt.Key.Key_End)
    driver.screenshot("settle-why")
    expect("9 + 8 is" in page.diagram.accessibleDescription(), "the reason")
    driver.click("Network")
    driver.wait_until_idle()


def unit(driver: Driver) -> None:
    """A unit can be inspected and clamped by hand"""
    driver.press(Qt.Key.Key_U)
    driver.workspace.settling.pin(("hidden", 0), 1)
    driver.screenshot("settle-unit")
    expect(
        driver.workspace.settling.settled[0].trajectory.hidden[:, 0].min() == 1, "a clamped unit"
    )
    driver.click("Release 1 unit")
    driver.click("Close the unit")


def race(driver: Driver) -> None:
    """Two problems race"""
    driver.press(Qt.Key.Key_R)
    driver.wait_until_idle()
    driver.press(Qt.Key.Key_End)
    driver.screenshot("settle-race")
    expect(len(driver.workspace.settling.settled) == 2, "two problems")
    driver.press(Qt.Key.Key_R)


def compare(driver: Driver) -> None:
    """Compare takes a sketched prediction, runs a small study and shows every view of it"""
    studies = driver.workspace.studies
    driver.open_page("compare")
    driver.screenshot("compare-empty")
    studies.entrants.set_networks(2)
    driver.click("Draw your prediction first")
    studies.predictions.draw((2, 10), (18, 30))
    driver.click("Compare")
    driver.wait_until_idle()
    expect(studies.study and studies.study.complete, "a complete study")
    expect((guess := studies.predictions.current) and guess.final, "the result over the sketch")
    driver.screenshot("compare-prediction")
    for name, view in reversed(VIEWS.items()):
        driver.click(view.title)
        driver.screenshot(f"compare-{name}")
    summaries = studies.shown.comparison.summaries if studies.shown else {}
    expect(summaries["numerosity"].size_effect == "strong", "numerosity's size effect")
    expect(all(each.accuracy > 0.9 for each in summaries.values()), "every code to learn")


def export(driver: Driver) -> None:
    """The Time curves export as PNG, SVG, PDF and CSV, and to the clipboard"""
    paths = {ending: driver.folder / f"export.{ending}" for ending in FORMATS}
    for path in paths.values():
        path.unlink(missing_ok=True)
        driver.window.commands["export"].trigger()
        dialog = driver.window.findChildren(ExportDialog)[-1]
        driver.screenshot("export-dialog", dialog)
        dialog.save_to(path)
    expect(QImage(str(paths["png"])).size().toTuple() == (1920, 1080), "a full-size PNG")
    expect("Numerosity" in "".join(ElementTree.parse(paths["svg"]).getroot().itertext()), "text")
    expect(paths["pdf"].read_bytes().startswith(b"%PDF"), "a PDF")
    expect("time (steps)" in paths["csv"].read_text(encoding="utf-8"), "the plotted numbers")
    driver.window.commands["copy"].trigger()
    expect(QGuiApplication.clipboard().image().width() == 1920, "a picture on the clipboard")
    QGuiApplication.clipboard().clear()
    driver.window.notice.hide()


def settings(driver: Driver) -> None:
    """The dark theme and the settings drawer work"""
    driver.window.commands["dark"].trigger()
    driver.open_page("train")
    driver.click("Settings")
    driver.workspace.state.change_settings({"hidden_units": 16})
    driver.screenshot("settings-dark")
    expect(driver.button("Retrain"), "an offer to retrain")
    driver.click("Hidden units: 16")
    expect(not driver.workspace.state.settings.changes(), "the chip to put the setting back")
    driver.click("Close the settings")
    driver.window.commands["dark"].trigger()


def undo(driver: Driver) -> None:
    """Undo brings back the network that a new seed discarded"""
    trained = driver.workspace.training.history
    driver.click("Another network")
    expect(driver.workspace.training.network.epoch == 0, "an untrained network")
    driver.window.commands["undo"].trigger()
    expect(driver.workspace.training.history is trained, "the trained network")
    driver.window.notice.hide()


def help_page(driver: Driver) -> None:
    """Help opens"""
    driver.open_page("help")
    driver.screenshot("help")


CHECKS = [numbers, train, one_epoch, settle, why_slower, unit, race, compare, export]
CHECKS += [settings, undo, help_page]
