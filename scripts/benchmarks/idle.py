"""The processor time of a window that nobody touches, on every page."""

from collections.abc import Iterator
from time import process_time

from PySide6.QtCore import QEventLoop, QTimer

from scripts.benchmarks import Row
from scripts.benchmarks._window import open_window, train
from ui.workspace.state import PAGES


def _percent_of_a_core(seconds: float) -> float:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    start = process_time()
    loop.exec()
    return 100 * (process_time() - start) / seconds


def measure() -> Iterator[Row]:
    with open_window() as driver:
        train(driver)
        driver.workspace.studies.entrants.set_networks(2)
        driver.workspace.studies.run()
        driver.wait_until_idle()
        driver.workspace.document.save(driver.folder / "idle.mbm")  # or a recovery copy is due
        driver.wait_until_idle()
        driver.window.notice.hide()
        used = {}
        for name in PAGES:
            driver.open_page(name)
            if name == "settle":
                driver.window.page.player.seek(0)
            used[name] = min(_percent_of_a_core(0.5) for _ in range(2))  # a late paint is no idling
    busiest = max(used, key=used.__getitem__)
    what, measured = "an idle window, after training and a study", f"the busiest page, {busiest}"
    yield Row(what, measured, "", used[busiest], "% of a core", at_most=0.1)
