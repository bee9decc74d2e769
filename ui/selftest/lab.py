"""The Lab, and damage by hand."""

from PySide6.QtCore import Qt

from ..export.formats import ExportOptions, save_figure
from .driver import Driver, expect


def experiment(driver: Driver) -> None:
    """A Lab experiment runs, exports, and is marked when it is outdated"""
    lab = driver.workspace.lab
    driver.open_page("lab")
    lab.select("damage")
    driver.screenshot("lab-empty")
    lab.set_options({"networks": 2, "lesions": 1})
    driver.click("Run")
    driver.screenshot("lab")
    expect(lab.current(), "a current result")
    path = driver.folder / "lab.svg"
    save_figure(lab.figures()[0], path, ExportOptions())
    expect("Cut links" in path.read_text(encoding="utf-8"), "the legend in the export")
    driver.click("Table")
    lab.set_options({"severity": 0.5})
    driver.screenshot("lab-outdated")
    expect(driver.button("Run again"), "an offer to run it again")
    lab.reset_options()


def signatures(driver: Driver) -> None:
    """The card of human signs is computed, drawn and exported"""
    lab = driver.workspace.lab
    lab.select("signatures")
    lab.set_options({"networks": 1, "trials": 10})
    driver.click("Run")
    driver.screenshot("lab-signatures")
    path = driver.folder / "signatures.svg"
    save_figure(lab.figures()[0], path, ExportOptions())
    expect("Ties are faster" in path.read_text(encoding="utf-8"), "the signs in the export")
    lab.reset_options()


def earlier_model(driver: Driver) -> None:
    """An earlier model is trained and settles"""
    lab, settling = driver.workspace.lab, driver.workspace.settling
    lab.select("earlier-models")
    lab.watch("bsb")
    driver.wait_until_idle()
    driver.press(Qt.Key.Key_End)
    driver.screenshot("settle-earlier-model")
    expect(settling.settled[0].network is settling.external_network, "the model on the Settle page")
    driver.click("Back to the live network")


def lesion(driver: Driver) -> None:
    """A network is damaged by hand, and healed"""
    settling = driver.workspace.settling
    settling.train_untrained()
    driver.wait_until_idle()
    whole = settling.settled[0].recall.accuracy
    driver.click("Damage")
    settling.damage(silence=0.25)
    driver.wait_until_idle()
    driver.press(Qt.Key.Key_H)
    driver.wait_until_idle()
    expect(settling.settled[0].recall.accuracy == whole, "the network as it was")
    settling.damage(silence=0.25)
    driver.screenshot("settle-damaged")
    expect(settling.settled[0].recall.accuracy < whole, "fewer facts right")
    driver.click("Heal")
    driver.click("Damage")


CHECKS = [experiment, signatures, earlier_model, lesion]
