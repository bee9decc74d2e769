"""The Lab, and damage by hand."""

from PySide6.QtCore import Qt

from ..export.formats import Sheet, save_figure
from .driver import Driver, Tour, expect


def experiment(d: Driver) -> None:
    """A Lab experiment runs, exports, and is marked when it is outdated"""
    lab = d.workspace.lab
    d.open_page("lab")
    lab.select("damage")
    d.screenshot("lab-empty")
    lab.set_options({"networks": 2, "lesions": 1})
    d.click("Run")
    d.screenshot("lab")
    expect(lab.current(), "a current result")
    path = d.folder / "lab.svg"
    save_figure(lab.figures()[0], path, Sheet())
    expect("Cut links" in path.read_text(encoding="utf-8"), "the legend in the export")
    d.click("Table")
    lab.set_options({"severity": 0.5})
    d.screenshot("lab-outdated")
    expect(d.button("Run again"), "an offer to run it again")
    lab.reset_options()


def earlier_model(d: Driver) -> None:
    """An earlier model is trained and settles"""
    lab, settling = d.workspace.lab, d.workspace.settling
    lab.select("earlier-models")
    lab.watch("bsb")
    d.wait_until_idle()
    d.press(Qt.Key.Key_End)
    d.screenshot("settle-earlier-model")
    expect(settling.runners[0].network.kind == "bsb", "the model on the Settle page")
    d.click("Back to the live network")


def lesion(d: Driver) -> None:
    """A network is damaged by hand, and healed"""
    settling = d.workspace.settling
    settling.train_untrained()
    d.wait_until_idle()
    whole = settling.runners[0].recall.accuracy
    d.click("Damage")
    settling.damage(silence=0.25)
    d.wait_until_idle()
    d.press(Qt.Key.Key_H)
    d.wait_until_idle()
    expect(settling.runners[0].recall.accuracy == whole, "the network as it was")
    settling.damage(silence=0.25)
    d.screenshot("settle-damaged")
    expect(settling.runners[0].recall.accuracy < whole, "fewer facts right")
    d.click("Heal")
    d.click("Damage")


TOUR = Tour(6, [experiment, earlier_model, lesion])
