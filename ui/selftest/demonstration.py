"""The main job: pick a code, train, settle, compare and export."""

from typing import cast
from xml.etree import ElementTree

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage

from ..export.dialog import ExportDialog
from ..export.formats import FORMATS
from ..figures.compare import VIEWS
from ..pages.settle.page import SettlePage
from .driver import Driver, Tour, expect


def numbers(d: Driver) -> None:
    """Numbers shows the five codes"""
    d.open_page("numbers")
    d.press(Qt.Key.Key_Right)
    expect(d.workspace.number == 8, "the arrow key to change the number")
    d.press(Qt.Key.Key_Left)
    d.screenshot("numbers")


def train(d: Driver) -> None:
    """Train pauses, goes on, and masters the table"""
    training = d.workspace.training
    d.click("Train a numerosity network")
    d.wait_until(lambda: training.network.epoch >= 1, "the first epoch")
    d.click("Pause")
    paused_at = training.network.epoch
    d.click("One epoch")
    d.wait_until_idle()
    expect(training.network.epoch == paused_at + 1, "exactly one more epoch")
    training.set_speed("fastest")
    d.click("Start")
    d.screenshot("train")
    expect(training.history.mastered_at and training.recall.accuracy == 1, "mastery")


def one_epoch(d: Driver) -> None:
    """One epoch can be followed from inside, on a rewound network"""
    d.workspace.training.rewind(5)
    d.click("Inside one epoch")
    d.click("4 Difference")
    d.screenshot("train-one-epoch")
    expect(d.workspace.training.network.epoch < 10, "an early network")
    d.click("Progress")
    d.workspace.training.rewind(d.workspace.training.history.network.epoch)


def settle(d: Driver) -> None:
    """Settle answers 7 + 8 and 3 + ? = 8"""
    d.open_page("settle")
    page = cast(SettlePage, d.window.page)
    for problem, answer in (("3+?=8", 5), ("7 + 8", 15)):
        d.enter(page.problem, problem)
        d.wait_until_idle()
        expect(page.player.playing, "the settling to play")
        expect(d.workspace.settling.runners[0].trajectory.answer == answer, f"{answer}")
    page.player.seek(8)
    d.screenshot("settle-midway")
    d.press(Qt.Key.Key_End)
    d.screenshot("settle")


def unit(d: Driver) -> None:
    """A unit can be inspected and clamped by hand"""
    d.press(Qt.Key.Key_U)
    d.click("Clamp on")
    d.screenshot("settle-unit")
    expect(d.workspace.settling.runners[0].trajectory.hidden[:, 0].min() == 1, "a clamped unit")
    d.click("Release 1 unit")
    d.click("Close the unit")


def race(d: Driver) -> None:
    """Two problems race"""
    d.press(Qt.Key.Key_R)
    d.wait_until_idle()
    d.press(Qt.Key.Key_End)
    d.screenshot("settle-race")
    expect(len(d.workspace.settling.runners) == 2, "two runners")
    d.press(Qt.Key.Key_R)


def compare(d: Driver) -> None:
    """Compare runs a small study and shows every view of it"""
    studies = d.workspace.studies
    d.open_page("compare")
    d.screenshot("compare-empty")
    studies.set_networks(5)
    d.click("Compare")
    d.wait_until_idle()
    expect(studies.study and studies.study.complete, "a complete study")
    for name, view in reversed(VIEWS.items()):
        d.click(view.title)
        d.screenshot(f"compare-{name}")
    summaries = studies.shown.comparison.summaries if studies.shown else {}
    expect(summaries["numerosity"].size_effect == "strong", "numerosity's size effect")


def export(d: Driver) -> None:
    """The RT curves export as PNG, SVG, PDF and CSV, and to the clipboard"""
    paths = {ending: d.folder / f"export.{ending}" for ending in FORMATS}
    for path in paths.values():
        path.unlink(missing_ok=True)
        d.window.commands["export"].trigger()
        dialog = d.window.findChildren(ExportDialog)[-1]
        d.screenshot("export-dialog", dialog)
        dialog.save_to(path)
    expect(QImage(str(paths["png"])).size().toTuple() == (1920, 1080), "a full-size PNG")
    expect("Numerosity" in "".join(ElementTree.parse(paths["svg"]).getroot().itertext()), "text")
    expect(paths["pdf"].read_bytes().startswith(b"%PDF"), "a PDF")
    expect("time (steps)" in paths["csv"].read_text(encoding="utf-8"), "the plotted numbers")
    d.window.commands["copy"].trigger()
    expect(QGuiApplication.clipboard().image().width() == 1920, "a picture on the clipboard")
    QGuiApplication.clipboard().clear()
    d.window.notice.hide()


def settings(d: Driver) -> None:
    """The dark theme and the settings drawer work"""
    d.window.commands["dark"].trigger()
    d.open_page("train")
    d.click("Settings")
    d.workspace.change_settings({"hidden_units": 16})
    d.screenshot("settings-dark")
    expect(d.button("Retrain"), "an offer to retrain")
    d.click("Reset all")
    d.click("Close the settings")
    d.window.commands["dark"].trigger()


def help_page(d: Driver) -> None:
    """Help opens"""
    d.open_page("help")
    d.screenshot("help")


TOUR = Tour(
    1, [numbers, train, one_epoch, settle, unit, race, compare, export, settings, help_page]
)
