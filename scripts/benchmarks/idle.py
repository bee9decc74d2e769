"""The processor time of a window that nobody touches, on every page."""

from collections.abc import Iterator
from time import process_time

from PySide6.QtCore import QEventLoop, QTimer

from scripts.benchmarks import Row
from scripts.benchmarks._window import open_window, train
from ui.workspace.state import PAGES

AT_MOST = 0.1  # percent of a core
PATIENCE_SECONDS = 20  # Explore first trains its slider's other stops


def _percent_of_a_core(seconds: float) -> float:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    start = process_time()
    loop.exec()
    return 100 * (process_time() - start) / seconds


def _at_rest() -> float:
    """The first quiet half second, or the last one if the page never comes to rest."""
    for _ in range(2 * PATIENCE_SECONDS):
        if (used := _percent_of_a_core(0.5)) <= AT_MOST:
            break
    return used


def measure() -> Iterator[Row]:
    with open_window() as driver:
        train(driver)
        driver.workspace.studies.selection.set_networks(2)
        driver.workspace.studies.run()
        driver.wait_until_idle()
        driver.workspace.document.save(driver.folder / "idle.mbm")  # or a recovery copy is due
        driver.wait_until_idle()
        driver.window.notice.hide()
        used = {}
        for name in PAGES:
            driver.open_page(name)
            if name == "settle":
                driver.window.page.player.clock.stop_at(0)
            used[name] = _at_rest()
    busiest = max(used, key=used.__getitem__)
    what, measured = "an idle window, after training and a study", f"the busiest page, {busiest}"
    yield Row(what, measured, "", used[busiest], "% of a core", at_most=AT_MOST)
