"""The processor time of a window that nobody touches, on every page."""

from collections.abc import Iterator
from time import process_time

import psutil
from PySide6.QtCore import QEventLoop, QTimer

from benchmarks import Row
from benchmarks._window import open_window, train
from ui.pages import PAGES
from ui.selftest.driver import Driver

SECONDS = 0.5
NONE = 0.1  # percent of a core; starting and ending the measurement takes up to half of this


def _rest(seconds: float) -> float:
    """The percentage of a core that the app used meanwhile."""
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    start = process_time()
    loop.exec()
    return 100 * (process_time() - start) / seconds


def _row(d: Driver, state: str) -> Row:
    d.workspace.document.save(d.folder / "idle.mbm")  # or its copy for recovery would be due
    d.wait_until_idle()
    d.window.notice.hide()
    used = {}
    for name, title in PAGES.items():
        d.open_page(name)
        if name == "settle":
            d.window.page.player.seek(0)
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
    with open_window() as d:
        yield _row(d, "just opened")
        train(d)
        d.open_page("compare")
        d.workspace.studies.set_networks(2)
        d.click("Compare")
        d.wait_until_idle()
        yield _row(d, "after training and a study")
        d.workspace.studies.set_networks(20)
        d.open_page("compare")
        d.click("Compare")
        d.wait_until(lambda: d.workspace.studies.fraction, "the study to start")
        d.click("Pause")
        _rest(1)
        yield Row("a paused study", "the window's process", "", round(_rest(1), 2), "% of a core")
