"""The processor time of a window that nobody touches, on every page."""

from collections.abc import Iterator
from time import process_time

import psutil
from PySide6.QtCore import QEventLoop, QTimer

from benchmarks import Row
from benchmarks._window import open_window, train
from ui.selftest.driver import Driver
from ui.workspace.state import PAGES

SECONDS = 0.5
NONE = 0.1  # percent of a core; starting and ending the measurement takes up to half of this


def _rest(seconds: float) -> float:
    """The percentage of a core that the app used meanwhile."""
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    start = process_time()
    loop.exec()
    return 100 * (process_time() - start) / seconds


def _row(driver: Driver, state: str) -> Row:
    driver.workspace.document.save(
        driver.folder / "idle.mbm"
    )  # or its copy for recovery would be due
    driver.wait_until_idle()
    driver.window.notice.hide()
    used = {}
    for name, title in PAGES.items():
        driver.open_page(name)
        if name == "settle":
            driver.window.page.player.seek(0)
        _rest(0.1)
        used[title] = _rest(SECONDS)
        if used[title] > NONE:  # once more, since a late paint is not idling
            used[title] = _rest(SECONDS)
    busiest = max(used, key=used.__getitem__)
    return Row(
        f"an idle window, {state}",
        f"the busiest of {len(used)} pages, {busiest}",
        f"{len(psutil.Process().children())} child processes",
        round(used[busiest], 2),
        "% of a core",
        at_most=NONE,
    )


def measure() -> Iterator[Row]:
    with open_window() as driver:
        yield _row(driver, "just opened")
        train(driver)
        driver.open_page("compare")
        driver.workspace.studies.entrants.set_networks(2)
        driver.click("Compare")
        driver.wait_until_idle()
        yield _row(driver, "after training and a study")
        driver.workspace.studies.entrants.set_networks(20)
        driver.open_page("compare")
        driver.click("Compare")
        driver.wait_until(lambda: driver.workspace.studies.fraction, "the study to start")
        driver.click("Pause")
        _rest(1)
        yield Row("a paused study", "the window's process", "", round(_rest(1), 2), "% of a core")
